package main

// A multiplier holds the registers of a product of a matrix and a tensor.
type multiplier struct {
	*assembler
	dst, w, src, m, k    string
	rowStride, colStride string // in bytes
	// Within a block: the weights of rows 0 and 3, and the row of src.
	weights       [2]string
	source, count string
	column        string // the bytes of each row that are done
}

func newMultiplier(a *assembler, rowStride string) *multiplier {
	return &multiplier{
		assembler: a,
		dst:       a.fetch("dst_base"), w: a.fetch("w_base"), src: a.fetch("src_base"), m: a.fetch("m"), k: a.fetch("k"),
		rowStride: rowStride, colStride: a.fetchScaled("colStride", a.size),
		weights: [2]string{a.integer(), a.integer()},
		source:  a.integer(), count: a.integer(), column: a.integer(),
	}
}

func product(a *assembler) {
	p := newMultiplier(a, a.fetchScaled("rowStride", a.size))
	start, how := a.fetch("start_base"), a.fetch("how")
	a.inBlocks(p.m, downFrom(a.productRows), func(rows int) {
		// What the block touches last has the whole of it to arrive in.
		for offset := 0; offset < rows*rowBytes; offset += cacheLine {
			a.emit("prefetch", a.at(p.dst, offset))
		}
		p.block(rows, func(sums [][]string, spare []string) { p.combine(sums, spare[0], start, how) })
		biased, done := a.newLabel("biased"), a.newLabel("advanced")
		a.emit("ifEqual", how, literal("const_addToBias"), biased)
		a.emit("advance", start, literal(rows*rowBytes))
		a.emit("jump", done)
		a.place(biased)
		a.emit("advance", start, literal(rows*a.size))
		a.place(done)
	})
	a.emit("leave")
}

// combine joins a block of sums to the starting values, as the register how says.
func (p *multiplier) combine(sums [][]string, temporary, start, how string) {
	done := p.newLabel("combined")
	when := func(combination string, body func(i, v int, sum string)) {
		other := p.newLabel("other")
		p.emit("ifNotEqual", how, literal("const_"+combination), other)
		eachSum(sums, body)
		p.emit("jump", done)
		p.place(other)
	}
	when("addToBias", func(i, v int, sum string) {
		if v == 0 {
			p.emit("broadcast", temporary, p.at(start, i*p.size))
		}
		p.emit("add", sum, sum, temporary)
	})
	when("addToTensor", func(i, v int, sum string) { p.emit("add", sum, sum, p.element(start, i, v)) })
	when("subtractFromTensor", func(i, v int, sum string) { p.subtractFrom(sum, p.element(start, i, v), temporary) })
	p.place(done)
}

// substitute is a product in which each block of rows, once solved against its
// own small triangle, becomes part of src for the next.
func substitute(a *assembler) {
	rowStride := a.integer()
	a.emit("set", rowStride, literal(a.size))
	p := newMultiplier(a, rowStride)
	a.inBlocks(p.m, downFrom(a.productRows), func(rows int) {
		p.block(rows, func(sums [][]string, spare []string) {
			factor := spare[0]
			eachSum(sums, func(i, v int, sum string) { p.subtractFrom(sum, p.element(p.dst, i, v), factor) })
			for pivot, solved := range sums {
				eachSum(sums[pivot:], func(below, v int, sum string) {
					if v == 0 {
						a.emit("broadcast", factor, a.at(p.weights[0], (pivot+below)*a.size))
					}
					if below == 0 {
						a.emit("mul", sum, sum, factor)
					} else {
						a.emit("mulSub", sum, solved[v], factor)
					}
				})
				a.emit("advance", p.weights[0], p.colStride)
			}
		})
		a.emit("advance", p.k, literal(rows))
	})
	a.emit("leave")
}

// block forms some rows of the product, as many vectors at a time as fit in
// registers. It lets finish alter the sums before it stores them.
func (p *multiplier) block(rows int, finish func(sums [][]string, spare []string)) {
	p.emit("set", p.column, literal(0))
	pass := p.here("pass")
	sums, spare := p.zeroed(rows, p.productVectors)
	p.accumulate(sums, spare)
	finish(sums, spare)
	eachSum(sums, func(i, v int, sum string) { p.emit("store", p.element(p.dst, i, v), sum) })
	if width := p.productVectors * p.vectorBytes; width < rowBytes {
		p.emit("advance", p.column, literal(width))
		p.emit("ifLess", p.column, literal(rowBytes), pass)
	}
	p.emit("advance", p.dst, literal(rows*rowBytes))
	for range rows {
		p.emit("advance", p.w, p.rowStride)
	}
}

// accumulate is the inner loop, over the k rows of src. There may be none.
func (p *multiplier) accumulate(sums [][]string, spare []string) {
	const rowsPerPointer = 3 // an address can scale its index by 0, 1 or 2
	pointers := p.weights[:(len(sums)+rowsPerPointer-1)/rowsPerPointer]
	inputs, weight := spare[:p.productVectors], spare[p.productVectors]
	done := p.newLabel("summed")

	p.emit("set", pointers[0], p.w)
	if len(pointers) > 1 {
		p.emit("setAddress", pointers[1], p.indexed(p.w, p.rowStride, 2, 0))
		p.emit("advance", pointers[1], p.rowStride)
	}
	p.emit("setAddress", p.source, p.indexed(p.src, p.column, 1, 0))
	p.emit("set", p.count, p.k)
	p.emit("ifEqual", p.count, literal(0), done)
	p.repeat(p.count, func() {
		for v, input := range inputs {
			p.emit("load", input, p.at(p.source, v*p.vectorBytes))
		}
		// A transposed matrix needs a new cache line for every row of src.
		p.emit("prefetch", p.indexed(pointers[0], p.colStride, 8, (len(sums)-1)*p.size))
		eachSum(sums, func(i, v int, sum string) {
			if v == 0 {
				p.emit("broadcast", weight, p.indexed(pointers[i/rowsPerPointer], p.rowStride, i%rowsPerPointer, 0))
			}
			p.emit("mulAdd", sum, weight, inputs[v])
		})
		for _, pointer := range pointers {
			p.emit("advance", pointer, p.colStride)
		}
		p.emit("advance", p.source, literal(rowBytes))
	})
	p.place(done)
}

// element returns the address of vector v of the current pass over row i of a tensor.
func (p *multiplier) element(tensor string, i, v int) string {
	return p.indexed(tensor, p.column, 1, i*rowBytes+v*p.vectorBytes)
}

func (p *multiplier) subtractFrom(sum, address, temporary string) {
	p.emit("load", temporary, address)
	p.emit("sub", sum, temporary, sum)
}

func eachSum(sums [][]string, visit func(i, j int, sum string)) {
	for i, row := range sums {
		for j, sum := range row {
			visit(i, j, sum)
		}
	}
}
