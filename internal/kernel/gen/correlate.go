package main

import "slices"

// spillBytes is the stack that holds a block's totals, with room to align it.
const spillBytes = 4 * cacheLine

// A pairing holds the registers that walk over pairs of tensors, one channel
// after another, for a block of rows of the left and of the right.
type pairing struct {
	*assembler
	left, right string // the block's first rows in a tensor at offset 0
	x, y        string // the same in the current channel
	a, b        string // the ends of the lists of offsets
	channel     string // counts up to zero
}

func newPairing(a *assembler, left string) *pairing {
	p := &pairing{a, a.fetch(left), a.integer(), a.integer(), a.integer(), a.fetch("a_base"), a.fetch("b_base"), a.fetch("a_len")}
	a.emit("setAddress", p.a, a.indexed(p.a, p.channel, 8, 0))
	a.emit("setAddress", p.b, a.indexed(p.b, p.channel, 8, 0))
	return p
}

// eachChannel runs body for each pair of tensors, of which there is at least one.
func (p *pairing) eachChannel(body func()) {
	p.emit("set", p.channel, p.argument("a_len"))
	p.emit("negate", p.channel)
	top := p.here("channel")
	p.emit("set", p.x, p.indexed(p.a, p.channel, 8, 0))
	p.emit("set", p.y, p.indexed(p.b, p.channel, 8, 0))
	p.emit("setAddress", p.x, p.indexed(p.left, p.x, p.size, 0))
	p.emit("setAddress", p.y, p.indexed(p.right, p.y, p.size, 0))
	body()
	p.emit("countUp", p.channel, top)
}

func correlate(a *assembler) {
	p := newPairing(a, "left_base")
	dst, stride, m := a.fetch("dst_base"), a.fetchScaled("stride", a.size), a.fetch("m")
	k, out, spill, ahead := a.integer(), a.integer(), a.integer(), a.integer()
	a.emit("setAddress", spill, a.expand("frame"))
	a.emit("advance", spill, literal(cacheLine-1))
	a.emit("mask", spill, literal(-cacheLine))

	a.inBlocks(m, downFrom(a.correlateRows), func(rows int) {
		a.emit("set", p.right, a.argument("right_base"))
		a.emit("set", k, a.argument("k"))
		a.emit("set", out, dst)
		a.emit("set", ahead, literal(rows*rowBytes))
		a.inBlocks(k, []int{4, 1}, func(columns int) {
			p.eachOutputRow(rows, out, stride, func(_ int, address string) { a.emit("prefetch", address) })
			sums, spare := a.zeroed(rows, columns)
			p.eachChannel(func() {
				// Each block fetches one of the next block's left rows.
				for offset := 0; offset < rowBytes; offset += cacheLine {
					a.emit("prefetch", a.indexed(p.x, ahead, 1, offset))
				}
				p.multiplyRows(sums, spare)
			})
			p.addTotals(sums, out, stride, spill)
			a.emit("advance", out, literal(columns*a.size))
			a.emit("advance", p.right, literal(columns*rowBytes))
			fetched := a.newLabel("fetched")
			a.emit("ifEqual", ahead, literal((rows+a.correlateRows-1)*rowBytes), fetched)
			a.emit("advance", ahead, literal(rowBytes))
			a.place(fetched)
		})
		a.emit("advance", p.left, literal(rows*rowBytes))
		for range rows {
			a.emit("advance", dst, stride)
		}
	})
	a.emit("leave")
}

// multiplyRows adds to sums[i][j] the product of left row i and right row j.
func (p *pairing) multiplyRows(sums [][]string, spare []string) {
	lefts, right := spare[:len(sums)], spare[len(sums)]
	for offset := 0; offset < rowBytes; offset += p.vectorBytes {
		for j := range sums[0] {
			p.emit("load", right, p.at(p.y, j*rowBytes+offset))
			for i, left := range lefts {
				if j == 0 {
					p.emit("load", left, p.at(p.x, i*rowBytes+offset))
				}
				p.emit("mulAdd", sums[i][j], left, right)
			}
		}
	}
}

// addTotals sums across each vector of a block, and adds the totals to the
// matrix at out. Folding vectors in pairs takes one addition for each.
func (p *pairing) addTotals(sums [][]string, out, stride, spill string) {
	vectors := slices.Concat(sums...)
	for _, fold := range p.folds(p.precision) {
		var folded []string
		for pair := range slices.Chunk(vectors, 2) {
			p.emit(fold, pair[0], pair[len(pair)-1])
			folded = append(folded, pair[0])
		}
		vectors = folded
	}
	// Going through memory to split the vectors leaves the vector units free.
	for i, vector := range vectors {
		p.emit("store", p.at(spill, i*p.vectorBytes), vector)
	}
	columns := len(sums[0])
	add := map[int]string{1: "addOne", 4: "addFour"}[columns]
	p.eachOutputRow(len(sums), out, stride, func(i int, address string) {
		p.emit(add, address, p.at(spill, i*columns*p.size))
	})
}

// eachOutputRow visits the rows of the matrix at out. It overwrites x.
func (p *pairing) eachOutputRow(rows int, out, stride string, visit func(i int, address string)) {
	p.emit("set", p.x, out)
	for i := range rows {
		visit(i, p.at(p.x, 0))
		p.emit("advance", p.x, stride)
	}
}

func outer(a *assembler) {
	p := newPairing(a, "arena_base")
	dst, stride, m := a.fetch("dst_base"), a.fetchScaled("stride", rowBytes), a.fetch("m")
	k, out, accumulate := a.integer(), a.integer(), a.integer()
	a.emit("setByte", accumulate, a.argument("accumulate"))
	vectors := rowBytes / a.vectorBytes
	widest := min(4, (len(a.vectors)-1)/vectors)

	a.repeat(m, func() {
		a.emit("set", p.right, a.argument("arena_base"))
		a.emit("set", k, a.argument("k"))
		a.emit("set", out, dst)
		a.inBlocks(k, slices.Compact([]int{widest, 1}), func(columns int) {
			sums, spare := a.zeroed(columns, vectors)
			element := func(tensor string, j, v int) string { return a.at(tensor, j*rowBytes+v*a.vectorBytes) }
			p.eachChannel(func() {
				for v := range vectors {
					a.emit("load", spare[0], element(p.x, 0, v))
					for j := range columns {
						a.emit("mulAdd", sums[j][v], spare[0], element(p.y, j, v))
					}
				}
			})
			store := a.newLabel("store")
			a.emit("ifEqual", accumulate, literal(0), store)
			eachSum(sums, func(j, v int, sum string) { a.emit("add", sum, sum, element(out, j, v)) })
			a.place(store)
			eachSum(sums, func(j, v int, sum string) { a.emit("store", element(out, j, v), sum) })
			a.emit("advance", out, literal(columns*rowBytes))
			a.emit("advance", p.right, literal(columns*rowBytes))
		})
		a.emit("advance", p.left, literal(rowBytes))
		a.emit("advance", dst, stride)
	})
	a.emit("leave")
}
