package kernel

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/num"
)

// SweepRows is the most rows in a strip of a Sweep, and so the size of its Scratch operands.
const SweepRows = 12

// A Sweep is straight-line pointwise code for tensors of any length. It holds the
// steps of one strip and moves them along, so it serves one goroutine at a time.
//
// Its tensors may start at any element, which lets an argument be the neighbours of another.
type Sweep[T Float] struct {
	formula *Formula[T]
	// moving points at each offset of a tensor in the steps.
	moving []*int
	// The steps are set for so many rows from row first on.
	first, rows int
	// The furthest tensor starts at farthest, and the other operands end at fixedEnd.
	farthest, fixedEnd int
}

// NewSweep prepares code. It panics if an instruction is malformed.
func (s *Set[T]) NewSweep(code []Instruction) *Sweep[T] {
	aligned := slices.Clone(code)
	for i := range aligned {
		in := &aligned[i]
		in.Args = slices.Clone(in.Args)
		for _, operand := range in.operands() {
			if operand.Storage == Tensor {
				require(operand.Offset >= 0)
				operand.Offset = 0
			}
		}
	}
	w := &Sweep[T]{formula: s.Compile(aligned, StripRows), rows: StripRows}
	w.fixedEnd = w.formula.extent + (SweepRows-StripRows)*Lanes[T]()
	for i := range code {
		for k, operand := range code[i].operands() {
			if operand.Storage == Tensor {
				offset := w.formula.steps[i].offsetOf(k)
				*offset, w.farthest = operand.Offset, max(w.farthest, operand.Offset)
				w.moving = append(w.moving, offset)
			}
		}
	}
	return w
}

// operands returns the destination, then the arguments.
func (in *Instruction) operands() []*Operand {
	list := []*Operand{&in.Dst}
	for i := range in.Args {
		list = append(list, &in.Args[i])
	}
	return list
}

// offsetOf points at the offset of the k-th of the instruction's operands.
func (s *step) offsetOf(k int) *int {
	switch {
	case k == 0:
		return &s.dst
	case s.op == Call:
		return &s.call.args[k-1].offset
	}
	return &s.args[k-1]
}

// Run applies the code to the rows from first up to end.
func (w *Sweep[T]) Run(arena []T, first, end int) {
	lanes := Lanes[T]()
	require(first >= 0 && w.fixedEnd <= len(arena) && w.farthest+end*lanes <= len(arena))
	if first >= end {
		return
	}
	// Strips of one length keep the interpreter's loops predictable.
	strip := num.CeilDiv(end-first, num.CeilDiv(end-first, SweepRows))
	for ; first < end; first += strip {
		if shift := (first - w.first) * lanes; shift != 0 {
			for _, offset := range w.moving {
				*offset += shift
			}
			w.first = first
		}
		if rows := min(strip, end-first); rows != w.rows {
			for i := range w.formula.steps {
				w.formula.steps[i].rows = uint8(rows)
			}
			w.rows = rows
		}
		w.formula.Run(arena)
	}
}
