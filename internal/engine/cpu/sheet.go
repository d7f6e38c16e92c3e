package cpu

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/kernel"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/team"
)

// Sheet holds columns of float64, all of one length, and runs pointwise formulas down them.
//
// A column is an expr.Input leaf and a number is an expr.Slot leaf, whose Index is its place
// in the sheet's memory. Declare these and compile the passes, then call Allocate.
type Sheet struct {
	g       *expr.Graph
	kernels *kernel.Set[float64]
	workers *team.Team
	rows    int
	size    int
	memory  []float64
	// Each worker's temporaries are shared by all passes, so that they stay in its cache.
	scratch  [][]int
	literals map[float64]int
}

const sheetLanes = kernel.RowBytes / 8

// NewSheet returns a sheet whose columns have the given length, and a margin of at least one more element at each end.
func NewSheet(g *expr.Graph, length int, isa kernel.ISA, workers *team.Team) *Sheet {
	return &Sheet{
		g: g, kernels: kernel.For[float64](isa), workers: workers, rows: num.CeilDiv(length, sheetLanes),
		scratch: make([][]int, workers.Size()), literals: map[float64]int{},
	}
}

func (s *Sheet) reserve(rows int) int {
	s.size += rows * sheetLanes
	return s.size - rows*sheetLanes
}

// Column declares a column.
func (s *Sheet) Column() *expr.Node {
	// An odd number of rows keeps columns out of each other's cache sets.
	return s.g.Input(s.reserve((s.rows+2)|1) + sheetLanes)
}

// Number declares a number that serves every element.
func (s *Sheet) Number() *expr.Node { return s.g.Slot(s.reserve(1)) }

// Shift returns the formulas as they are at the next element (by is 1) or the one before (-1).
func (s *Sheet) Shift(formulas []*expr.Node, by int) []*expr.Node {
	return s.g.Rewrite(formulas, func(n *expr.Node) *expr.Node {
		if n.Kind == expr.Input {
			return s.g.Input(n.Index + by)
		}
		return nil
	})
}

// Bytes returns the memory that Allocate takes.
func (s *Sheet) Bytes() int { return 8 * s.size }

// Allocate makes the memory, with zeros in all columns and numbers.
func (s *Sheet) Allocate() {
	s.memory = kernel.Aligned[float64](s.size + kernel.SweepRows*sheetLanes)
	for value, offset := range s.literals {
		s.fill(offset, value)
	}
}

func (s *Sheet) fill(offset int, value float64) {
	row := (*[sheetLanes]float64)(s.memory[offset:])
	for i := range row {
		row[i] = value
	}
}

// Set gives a number its value.
func (s *Sheet) Set(number *expr.Node, value float64) { s.fill(number.Index, value) }

// At points at an element of a column, or of its margin.
func (s *Sheet) At(column *expr.Node, i int) *float64 { return &s.memory[column.Index+i] }

// Values returns the first elements of a column.
func (s *Sheet) Values(column *expr.Node, count int) []float64 {
	return s.memory[column.Index:][:count]
}

// Pass sets columns from formulas, an element at a time.
type Pass struct {
	sheet  *Sheet
	sweeps []*kernel.Sweep[float64] // one for each worker
	share  func(worker, task int)
}

// Compile returns the pass that stores each formula in its column. Every formula sees the values
// from before the pass. It may read a column that the pass writes, but not a shift of one.
func (s *Sheet) Compile(columns, formulas []*expr.Node) *Pass {
	var f compile.Formula
	var operands []kernel.Operand // by tensor
	tensor := func(storage kernel.Storage, offset int) compile.Tensor {
		operands = append(operands, kernel.Operand{Storage: storage, Offset: offset})
		return compile.Tensor(len(operands) - 1)
	}
	for _, leaf := range expr.Leaves(expr.Input, formulas...) {
		f.Inputs = append(f.Inputs, compile.Binding{Node: leaf, Tensor: tensor(kernel.Tensor, leaf.Index)})
	}
	for _, leaf := range expr.Leaves(expr.Slot, formulas...) {
		f.Inputs = append(f.Inputs, compile.Binding{Node: leaf, Tensor: tensor(kernel.Broadcast, leaf.Index)})
	}
	for i, column := range columns {
		f.Outputs = append(f.Outputs, compile.Binding{Node: formulas[i], Tensor: tensor(kernel.Tensor, column.Index)})
	}
	code := selectInstructions(&f, func() compile.Tensor { return tensor(kernel.Scratch, 0) })
	code = slices.DeleteFunc(code, func(in instruction) bool {
		literal := in.op == kernel.Fill && operands[in.to].Storage == kernel.Scratch
		if literal {
			operands[in.to] = s.literal(in.beta)
		}
		return literal
	})
	// A result whose column is still to be read waits in a temporary.
	for i, in := range code {
		column := operands[in.to]
		readsOld := func(later instruction) bool {
			return slices.ContainsFunc(later.args, func(t compile.Tensor) bool { return t != in.to && operands[t] == column })
		}
		if column.Storage == kernel.Tensor && slices.ContainsFunc(code[i+1:], readsOld) {
			operands[in.to] = kernel.Operand{Storage: kernel.Scratch}
			code = append(code, instruction{op: kernel.Affine, to: tensor(kernel.Tensor, column.Offset), args: []compile.Tensor{in.to}, alpha: 1})
		}
	}

	p := &Pass{sheet: s}
	for worker := range s.scratch {
		p.sweeps = append(p.sweeps, s.kernels.NewSweep(s.place(code, operands, worker)))
	}
	rows := num.CeilDiv(s.rows, len(p.sweeps))
	p.share = func(worker, task int) { p.sweeps[worker].Run(s.memory, task*rows, min((task+1)*rows, s.rows)) }
	return p
}

func (s *Sheet) literal(value float64) kernel.Operand {
	offset, ok := s.literals[value]
	if !ok {
		offset = s.reserve(1)
		s.literals[value] = offset
	}
	return kernel.Operand{Storage: kernel.Broadcast, Offset: offset}
}

// place gives each temporary a part of a worker's scratch memory, which is reused as soon as it is dead.
func (s *Sheet) place(code []instruction, operands []kernel.Operand, worker int) []kernel.Instruction {
	lastUse := make([]int, len(operands))
	for i, in := range code {
		for _, t := range in.args {
			lastUse[t] = i
		}
	}
	free := slices.Clone(s.scratch[worker])
	slices.Reverse(free)
	placed := make([]kernel.Instruction, len(code))
	for i, in := range code {
		placed[i] = kernel.Instruction{Op: in.op, Alpha: in.alpha, Beta: in.beta, Func: in.call}
		for _, t := range in.args {
			if placed[i].Args = append(placed[i].Args, operands[t]); operands[t].Storage == kernel.Scratch && lastUse[t] == i {
				free, lastUse[t] = append(free, operands[t].Offset), len(code) // an instruction may read it twice
			}
		}
		if to := &operands[in.to]; to.Storage == kernel.Scratch && !slices.Contains(in.args, in.to) {
			if len(free) == 0 {
				free = append(free, s.reserve(kernel.SweepRows))
				s.scratch[worker] = append(s.scratch[worker], free[0])
			}
			to.Offset, free = free[len(free)-1], free[:len(free)-1]
		}
		placed[i].Dst = operands[in.to]
	}
	return placed
}

// Run does the pass. It also overwrites the margins behind its columns.
func (p *Pass) Run() { p.sheet.workers.Run(len(p.sweeps), p.share) }
