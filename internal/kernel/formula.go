package kernel

import "fmt"

// A Formula is straight-line pointwise code, ready to run. It is immutable, so
// workers that each have their own arena can share it.
//
// Subnormal operands stall many x86 CPUs, so in float32 their assembly rounds
// subnormal results to zero.
type Formula[T Float] struct {
	set    *Set[T]
	steps  []step // the last is a Call with no function, which ends the run
	extent int    // the shortest arena that holds every operand
}

// A step is one instruction applied to one strip, with every address resolved.
// The assembly reads its fields.
type step struct {
	op      Op
	rows    uint8
	strides [4]uint16 // elements from a row of each argument to the next
	index   int32     // in the formula's steps
	dst     int
	args    [4]int
	single  [2]float32 // α and β
	double  [2]float64
	call    *call
}

// A call is what a Call step needs besides.
type call struct {
	function func([8]float64) float64
	args     []place
}

// A place is where an operand's rows lie for one strip, in elements.
type place struct{ offset, stride int }

// Compile prepares code to run over tensors of the given number of rows.
// It panics if an instruction is malformed.
func (s *Set[T]) Compile(code []Instruction, rows int) *Formula[T] {
	for i, instruction := range code {
		if !wellFormed(instruction, Lanes[T]()) {
			panic(fmt.Sprintf("kernel: malformed instruction %d: %+v", i, instruction))
		}
	}
	f := &Formula[T]{set: s}
	for first := 0; first < rows; first += StripRows {
		for _, instruction := range code {
			f.appendStep(instruction, first, min(StripRows, rows-first))
		}
	}
	f.steps = append(f.steps, step{op: Call})
	return f
}

// appendStep applies an instruction to count rows, from row first on.
func (f *Formula[T]) appendStep(in Instruction, first, count int) {
	s := step{
		op:     in.Op,
		rows:   uint8(count),
		index:  int32(len(f.steps)),
		dst:    f.locate(in.Dst, first, count).offset,
		single: [2]float32{float32(in.Alpha), float32(in.Beta)},
		double: [2]float64{in.Alpha, in.Beta},
	}
	if in.Op == Call {
		s.call = &call{function: in.Func}
	}
	for i, arg := range in.Args {
		at := f.locate(arg, first, count)
		if in.Op == Call {
			s.call.args = append(s.call.args, at)
		} else {
			s.args[i], s.strides[i] = at.offset, uint16(at.stride)
		}
	}
	f.steps = append(f.steps, s)
}

func wellFormed(in Instruction, lanes int) bool {
	for _, operand := range append([]Operand{in.Dst}, in.Args...) {
		if operand.Storage > Broadcast || operand.Offset < 0 || operand.Offset%lanes != 0 {
			return false
		}
	}
	switch {
	case in.Op > Call || in.Dst.Storage == Broadcast:
		return false
	case in.Op == Call:
		return in.Func != nil && len(in.Args) <= 8
	}
	return len(in.Args) == arity[in.Op]
}

// locate finds count rows of an operand, from row first on, and extends the
// formula's extent to hold them.
func (f *Formula[T]) locate(operand Operand, first, count int) place {
	lanes := Lanes[T]()
	at := place{operand.Offset, lanes}
	switch operand.Storage {
	case Tensor:
		at.offset += first * lanes
	case Broadcast:
		at.stride = 0
	}
	f.extent = max(f.extent, at.offset+(count-1)*at.stride+lanes)
	return at
}

// Run applies the formula to the operands in arena.
func (f *Formula[T]) Run(arena []T) {
	require(f.extent <= len(arena))
	for next := 0; ; {
		s := f.set.interpret(f.steps[next:], arena)
		switch {
		case s.op != Call:
			plainStep(s, arena)
		case s.call != nil:
			callStep(s, arena)
		default:
			return
		}
		next = int(s.index) + 1
	}
}

func callStep[T Float](s *step, arena []T) {
	lanes := Lanes[T]()
	var values [8]float64
	for row := range int(s.rows) {
		for p := range lanes {
			for i, arg := range s.call.args {
				values[i] = float64(arena[arg.offset+row*arg.stride+p])
			}
			arena[s.dst+row*lanes+p] = T(s.call.function(values))
		}
	}
}
