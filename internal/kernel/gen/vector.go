package main

// chunk is kernel's chunk: the lengths given to these routines are multiples of it.
const chunk = 32

// eachWideVector loops over two slices, whose elements have the given sizes, and
// calls body with the address in each of one vector's worth of float64.
func eachWideVector(a *assembler, first, second, length string, firstSize, secondSize int, body func(v int, x, y string)) {
	x, y, n := a.fetch(first+"_base"), a.fetch(second+"_base"), a.fetch(length+"_len")
	lanes := a.vectorBytes / double.size
	top, done := a.here("chunk"), a.newLabel("done")
	a.emit("ifLess", n, literal(chunk), done)
	for v := range chunk / lanes {
		body(v, a.at(x, v*lanes*firstSize), a.at(y, v*lanes*secondSize))
	}
	a.emit("advance", x, literal(chunk*firstSize))
	a.emit("advance", y, literal(chunk*secondSize))
	a.emit("advance", n, literal(-chunk))
	a.emit("jump", top)
	a.place(done)
}

func widen(a *assembler) {
	eachWideVector(a, "dst", "src", "src", double.size, a.size, func(v int, dst, src string) {
		a.emit("loadWide", a.vectors[v], src)
		a.emit("store", dst, a.vectors[v])
	})
	a.emit("leave")
}

func narrow(a *assembler) {
	eachWideVector(a, "dst", "src", "src", a.size, double.size, func(v int, dst, src string) {
		a.emit("load", a.vectors[v], src)
		a.emit("storeNarrow", dst, a.vectors[v])
	})
	a.emit("leave")
}

func addTo(a *assembler) {
	eachWideVector(a, "dst", "src", "src", double.size, a.size, func(v int, dst, src string) {
		a.emit("loadWide", a.vectors[v], src)
		a.emit("addWide", a.vectors[v], a.vectors[v], dst)
		a.emit("store", dst, a.vectors[v])
	})
	a.emit("leave")
}

func dot(a *assembler) {
	block, spare := a.zeroed(1, chunk*double.size/a.vectorBytes)
	sums := block[0]
	eachWideVector(a, "a", "b", "a", a.size, a.size, func(v int, x, y string) {
		a.emit("loadWide", spare[0], x)
		a.emit("loadWide", spare[1], y)
		a.emit("mulAddWide", sums[v], spare[0], spare[1])
	})
	for _, sum := range sums[1:] {
		a.emit("addWide", sums[0], sums[0], sum)
	}
	a.emit("sumWide", a.argument("ret"), sums[0])
	a.emit("leave")
}
