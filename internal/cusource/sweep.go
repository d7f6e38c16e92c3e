package cusource

import (
	"cmp"
	"embed"
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
)

//go:embed *.cu
var files embed.FS

const (
	// The tensor cores multiply by a left factor of this shape.
	factorRows, factorColumns = 16, 8
	warpThreads               = 32
	mostGroups                = 16
	mostSourceBytes           = 2e6
	// A block's threads share 65,536 registers, and one thread can have at most 255.
	manyThreads, fewThreads = 512, 256
)

// Precision is the size in bytes of the numbers inside the networks.
type Precision int

// The precisions.
const (
	Single Precision = 4
	Double Precision = 8
)

// begin returns a source that starts with the named files.
func (p Precision) begin(threads int, definitions string, names ...string) *text {
	t := &text{}
	t.line("#define THREADS %d\n%s", threads, definitions)
	if p == Single {
		t.line("#define SINGLE 1\ntypedef float T;")
	} else {
		t.line("#define SINGLE 0\ntypedef double T;")
	}
	for _, name := range append([]string{"common.cu"}, names...) {
		contents, _ := files.ReadFile(name) // they are embedded
		t.Write(contents)
	}
	return t
}

// VectorThreads is the size of a block for the kernels of Vectors and Descent.
const VectorThreads = 256

// Vectors returns the source of the kernels pack, reduce, fold, shift, identity and diagonal.
func (p Precision) Vectors() string {
	return p.begin(VectorThreads, "#define BLOCKS 4", "gradient.cu", "vectors.cu").String()
}

// Descent returns the source of the kernel descend, for the formulas of an engine.Rule.
func (p Precision) Descent(rule []*expr.Node) (string, error) {
	t := p.begin(VectorThreads, fmt.Sprint("#define BLOCKS 4\n#define VECTORS ", len(rule)), "gradient.cu", "descend.cu")
	t.line("INLINE void applyRule(double *state, Long pitch, double slope, const double *numbers) {\ntypedef double R;")
	names := map[*expr.Node]string{}
	for _, leaf := range expr.Leaves(expr.Slot, rule...) {
		names[leaf] = fmt.Sprintf("numbers[%d]", leaf.Index)
	}
	for _, leaf := range expr.Leaves(expr.Input, rule...) {
		if names[leaf] = "slope"; leaf.Index < len(rule) {
			names[leaf] = fmt.Sprint("old", leaf.Index)
			t.line("const R %s = state[%d * pitch];", names[leaf], leaf.Index)
		}
	}
	for i, name := range t.formulas(rule, names) {
		t.line("state[%d * pitch] = %s;", i, name)
	}
	t.line("}")
	return t.String(), missingError(t.missing)
}

// Sweep is the source of the kernel sweep for some programs, with what its caller must provide.
type Sweep struct {
	Source  string
	Threads int
	Layouts []Layout
	// Packed holds, for each number that the kernel reads as a weight, its index in the weights, or -1 for a zero.
	Packed []int32
}

// Layout describes one program's use of memory.
type Layout struct {
	// Near and Far count the numbers that each group of a tile needs in shared memory and in the device's.
	Near, Far int
	// MostGroups is the size of the largest tile that fits.
	MostGroups int
	// Partial counts the numbers in a task's part of the gradient, which is made of the shares.
	Partial int
	Shares  []Share
}

// TileGroups returns the size of the equal tiles for a task of some groups.
func (l *Layout) TileGroups(groups int) int {
	return num.CeilDiv(groups, num.CeilDiv(groups, l.MostGroups))
}

// Share says that the slope of weight (i, j) gets the number At + i*Pitch + j of each task's part.
type Share struct {
	Weights   compile.Matrix
	At, Pitch int
}

type sweepPrinter struct {
	Sweep
	precision Precision
	packedAt  map[compile.Matrix]int
	functions map[string]int // the index of each definition
	calls     []int
	order     []string
	missing   string
}

// Sweep prints the programs for a device whose blocks can have the given bytes of
// shared memory. Each program's code is made for tasks of the given number of groups.
func (p Precision) Sweep(programs []*compile.Program, groups []int, sharedBytes int) (*Sweep, error) {
	s := &sweepPrinter{Sweep: Sweep{Threads: manyThreads}, precision: p, packedAt: map[compile.Matrix]int{}, functions: map[string]int{}}
	printers := make([]*programPrinter, len(programs))
	for i, program := range programs {
		a := newArena(program, p, sharedBytes, min(groups[i], mostGroups))
		printers[i] = &programPrinter{sweepPrinter: s, arena: a}
		printers[i].layout = Layout{Near: a.near, Far: a.far, MostGroups: min(mostGroups, sharedBytes/max(1, a.near*int(p)))}
		printers[i].groups = printers[i].layout.TileGroups(groups[i])
		if slices.ContainsFunc(a.stages, printers[i].needsRegisters) {
			s.Threads = fewThreads
		}
	}
	for _, printer := range printers {
		printer.print()
		s.Layouts, s.missing = append(s.Layouts, printer.layout), cmp.Or(s.missing, printer.body.missing)
	}

	t := p.begin(s.Threads, "#define BLOCKS 1", "factors.cu", "tile.cu")
	for i, definition := range s.order {
		linkage := "INLINE"
		if s.calls[i] > 1 {
			linkage = "static __noinline__"
		}
		t.line("%s void stage%d%s", linkage, i, definition)
	}
	// The compiler's time grows faster than a function's size, so only the first program is part of the kernel's own body.
	for i, printer := range printers {
		linkage := "INLINE"
		if i > 0 {
			linkage = "static __noinline__"
		}
		t.line("%s double program%d(const Sweep &job, const Tile tile) {\ndouble squares = 0;\n%sreturn squares;\n}", linkage, i, printer.body.String())
	}
	t.line("INLINE double runProgram(int program, const Sweep &job, const Tile &tile) {")
	for i := range printers {
		t.line("if (program == %[1]d) return program%[1]d(job, tile);", i)
	}
	t.line("return 0;\n}")
	if s.Source = t.String(); len(s.Source) > mostSourceBytes {
		return &s.Sweep, fmt.Errorf("the problem makes %.1f MB of GPU code, and more than %d MB takes too long to compile; use fewer dimensions, or --device cpu", float64(len(s.Source))/1e6, int(mostSourceBytes/1e6))
	}
	return &s.Sweep, missingError(s.missing)
}

// function returns the name of the function that has the given parameters and body.
func (s *sweepPrinter) function(definition string) string {
	index, ok := s.functions[definition]
	if !ok {
		index = len(s.order)
		s.functions[definition], s.order, s.calls = index, append(s.order, definition), append(s.calls, 0)
	}
	s.calls[index]++
	return fmt.Sprint("stage", index)
}

// packMatrix returns where a matrix lies among the packed weights, as left factors.
func (s *sweepPrinter) packMatrix(m compile.Matrix) int {
	const size = factorRows * factorColumns
	steps := num.CeilDiv(m.Columns, factorColumns)
	return s.pack(m, m, num.CeilDiv(m.Rows, factorRows)*steps*size, func(i int) (row, column int) {
		// Each lane of a warp holds four elements of a factor, in the order that the instruction lays down.
		factor, lane, share := i/size, i/4%warpThreads, i%4
		return factor/steps*factorRows + lane/4 + share%2*8, factor%steps*factorColumns + lane%4 + share/2*4
	})
}

func (s *sweepPrinter) packBias(offset, rows int) int {
	bias := compile.Matrix{Offset: offset, Rows: rows, Columns: 1, RowStride: 1}
	return s.pack(compile.Matrix{Offset: offset, Rows: rows}, bias, factorRows*num.CeilDiv(rows, factorRows), func(i int) (row, column int) { return i, 0 })
}

func (s *sweepPrinter) pack(key, m compile.Matrix, size int, element func(i int) (row, column int)) int {
	at, ok := s.packedAt[key]
	if ok {
		return at
	}
	s.packedAt[key] = len(s.Packed)
	for i := range size {
		source := -1
		if row, column := element(i); row < m.Rows && column < m.Columns {
			source = m.Offset + row*m.RowStride + column*m.ColumnStride
		}
		s.Packed = append(s.Packed, int32(source))
	}
	return s.packedAt[key]
}
