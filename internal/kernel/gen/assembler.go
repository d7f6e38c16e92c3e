package main

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
)

const (
	rowBytes  = 256 // kernel.RowBytes
	cacheLine = 64
)

// A precision describes a floating-point type.
type precision struct {
	goType       string
	size         int // bytes
	mantissaBits int
	exponentBias int
}

var (
	single = precision{"float32", 4, 23, 127}
	double = precision{"float64", 8, 52, 1023}
)

// bits returns the encoding of x after rounding.
func (p precision) bits(x float64) uint64 {
	if p == single {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

// byPrecision returns the value that suits p.
func byPrecision[V any](p precision, forSingle, forDouble V) V {
	if p == single {
		return forSingle
	}
	return forDouble
}

// An instructionSet is everything that the routines know about a CPU.
type instructionSet struct {
	name        string
	vectorBytes int
	// vectors names the vector registers that routines may use. The table may
	// keep others for itself.
	vectors  []string
	integers []string

	// The register blocks: rows by vectors of a product, and rows by four
	// columns of a correlation.
	productRows, productVectors, correlateRows int
	// interleave is the number of vectors that a formula works on at once.
	interleave int

	// table returns the text of each operation. In it, {0} is the first operand,
	// which is the destination if there is one, and ";" separates instructions.
	table func(precision) map[string]string
	// folds returns the names of the operations that, applied in turn to pairs of
	// vectors, leave the sum of each vector's elements, in order.
	folds func(precision) []string
	// lower, unless it is nil, rewrites each instruction of the table for Go's assembler.
	lower func(instruction string) []string
}

// An assembler writes the file of one instruction set and precision.
type assembler struct {
	*instructionSet
	precision
	operations map[string]string
	text       bytes.Buffer
	constants  []uint64
	labels     int

	// Of the current routine:
	offsets      map[string]int
	usedIntegers int
}

func newAssembler(set *instructionSet, p precision) *assembler {
	return &assembler{instructionSet: set, precision: p, operations: set.table(p)}
}

func (a *assembler) printf(format string, args ...any) { fmt.Fprintf(&a.text, format, args...) }

func (a *assembler) symbol(name string) string {
	return fmt.Sprintf("%s%sFloat%d", name, strings.ToUpper(a.name), 8*a.size)
}

// expand returns an entry of the table with its operands filled in.
func (a *assembler) expand(operation string, operands ...any) string {
	text, ok := a.operations[operation]
	if !ok {
		panic(a.name + " has no operation " + operation)
	}
	for i, operand := range operands {
		text = strings.ReplaceAll(text, fmt.Sprintf("{%d}", i), fmt.Sprint(operand))
	}
	return text
}

// emit writes an operation.
func (a *assembler) emit(operation string, operands ...any) {
	for instruction := range strings.SplitSeq(a.expand(operation, operands...), ";") {
		lines := []string{strings.TrimSpace(instruction)}
		if a.lower != nil {
			lines = a.lower(lines[0])
		}
		for _, line := range lines {
			a.printf("\t%s\n", line)
		}
	}
}

// spelled fills in what depends on the precision, in place.
func spelled(table map[string]string, spell *strings.Replacer) map[string]string {
	for name, text := range table {
		table[name] = spell.Replace(text)
	}
	return table
}

// begin opens a routine, and lays out its arguments as Go's ABI0 does.
func (a *assembler) begin(r routine) {
	a.offsets, a.usedIntegers = map[string]int{}, 0
	size := 0
	for parameter := range strings.SplitSeq(r.parameters, ", ") {
		name, kind, _ := strings.Cut(parameter, " ")
		switch {
		case strings.HasPrefix(kind, "[]"):
			a.offsets[name+"_base"], a.offsets[name+"_len"] = size, size+8
			size += 24
		case kind == "bool": // only ever last, so that it needs no padding
			a.offsets[name] = size
			size++
		default:
			a.offsets[name] = size
			size += 8
		}
	}
	if r.result != "" {
		a.offsets["ret"] = size
		size += 8
	}
	a.printf("\nTEXT ·%s(SB), NOSPLIT, $%d-%d\n", a.symbol(r.name), r.frame, size)
}

// argument returns the address of a parameter, such as "m" or "dst_base".
func (a *assembler) argument(name string) string {
	offset, ok := a.offsets[name]
	if !ok {
		panic("no argument " + name)
	}
	return fmt.Sprintf("%s+%d(FP)", name, offset)
}

// integer reserves an integer register for the rest of the routine.
func (a *assembler) integer() string {
	a.usedIntegers++
	return a.integers[a.usedIntegers-1]
}

// fetch returns a new register that holds a parameter.
func (a *assembler) fetch(name string) string {
	register := a.integer()
	a.emit("set", register, a.argument(name))
	return register
}

// fetchScaled returns a new register that holds a multiple of a parameter.
func (a *assembler) fetchScaled(name string, factor int) string {
	register := a.fetch(name)
	a.emit("scale", register, literal(factor))
	return register
}

func literal(value any) string { return fmt.Sprint("$", value) }

// at returns the address base + offset.
func (a *assembler) at(base string, offset any) string { return a.expand("at", base, offset) }

// indexed returns the address base + index*scale + offset.
func (a *assembler) indexed(base, index string, scale, offset int) string {
	if scale == 0 {
		return a.at(base, offset)
	}
	return a.expand("indexed", base, index, scale, offset)
}

func (a *assembler) newLabel(purpose string) string {
	a.labels++
	return fmt.Sprint(purpose, a.labels)
}

func (a *assembler) place(label string) { a.printf("%s:\n", label) }

// here places a new label and returns it.
func (a *assembler) here(purpose string) string {
	label := a.newLabel(purpose)
	a.place(label)
	return label
}

// repeat runs body as many times as the register count says, which is at least one.
func (a *assembler) repeat(count string, body func()) {
	top := a.here("repeat")
	body()
	a.emit("countDown", count, top)
}

// inBlocks consumes the register count in blocks of the given sizes, which
// descend to 1, and emits body once for each size.
func (a *assembler) inBlocks(count string, sizes []int, body func(size int)) {
	for _, size := range sizes {
		top, next := a.here("block"), a.newLabel("smaller")
		a.emit("ifLess", count, literal(size), next)
		// Two blocks of four keep more sums in flight than one of six and one of two.
		if size > 4 {
			a.emit("ifEqual", count, literal(7), next)
			a.emit("ifEqual", count, literal(8), next)
		}
		body(size)
		a.emit("advance", count, literal(-size))
		a.emit("jump", top)
		a.place(next)
	}
}

// downFrom returns n, n-1, ..., 1.
func downFrom(n int) []int {
	var sizes []int
	for ; n > 0; n-- {
		sizes = append(sizes, n)
	}
	return sizes
}

// zeroed clears the first rows*columns vector registers, and returns them by
// row, with the registers that remain.
func (a *assembler) zeroed(rows, columns int) (block [][]string, spare []string) {
	for _, register := range a.vectors[:rows*columns] {
		a.emit("zero", register)
	}
	return slices.Collect(slices.Chunk(a.vectors[:rows*columns], columns)), a.vectors[rows*columns:]
}

// constant returns the address of an element with the given encoding.
func (a *assembler) constant(bits uint64) string {
	if !slices.Contains(a.constants, bits) {
		a.constants = append(a.constants, bits)
	}
	return fmt.Sprintf("constants<>+%d(SB)", slices.Index(a.constants, bits)*a.size)
}

func (a *assembler) writeConstants() {
	a.printf("\n")
	for _, bits := range a.constants {
		a.printf("DATA %s/%d, $%#x\n", a.constant(bits), a.size, bits)
	}
	a.printf("GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", len(a.constants)*a.size)
}
