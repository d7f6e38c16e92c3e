package kernel

import "fmt"

// A Formula is straight-line pointwise code, ready to run. It is immutable, so
// workers that each have their own arena can share it.
type Formula[T Float] struct {
	set      *Set[T]
	segments []segment
	extent   int // the shortest arena that holds every operand
}

// A segment is a stretch of steps for the interpreter, which leaves to Go only
// the call that may follow them.
type segment struct {
	steps []step // ends with a step whose op is Call, which stops the interpreter
	call  *call
}

// A step is one instruction applied to one strip, with every address resolved.
// The assembly reads its fields.
type step struct {
	op          Op
	rows        uint8
	strides     [4]uint16 // elements from a row of each argument to the next
	dst         int
	args        [4]int
	alpha, beta float64
}

// A call is a Call instruction applied to one strip.
type call struct {
	function func([8]float64) float64
	rows     int
	dst      int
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
	var steps []step
	endSegment := func(c *call) {
		f.segments = append(f.segments, segment{append(steps, step{op: Call}), c})
		steps = nil
	}
	for first := 0; first < rows; first += StripRows {
		count := min(StripRows, rows-first)
		for _, in := range code {
			dst := f.locate(in.Dst, first, count).offset
			var args []place
			for _, arg := range in.Args {
				args = append(args, f.locate(arg, first, count))
			}
			if in.Op == Call {
				endSegment(&call{in.Func, count, dst, args})
				continue
			}
			next := step{op: in.Op, rows: uint8(count), dst: dst, alpha: in.Alpha, beta: in.Beta}
			for i, arg := range args {
				next.args[i], next.strides[i] = arg.offset, uint16(arg.stride)
			}
			steps = append(steps, next)
		}
	}
	endSegment(nil)
	return f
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
	for _, segment := range f.segments {
		f.set.interpret(segment.steps, arena)
		if segment.call != nil {
			runCall(segment.call, arena)
		}
	}
}

func runCall[T Float](c *call, arena []T) {
	lanes := Lanes[T]()
	var values [8]float64
	for row := range c.rows {
		for p := range lanes {
			for i, arg := range c.args {
				values[i] = float64(arena[arg.offset+row*arg.stride+p])
			}
			arena[c.dst+row*lanes+p] = T(c.function(values))
		}
	}
}
