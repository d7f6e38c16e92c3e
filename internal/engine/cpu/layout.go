package cpu

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/kernel"
)

// layout places a program's tensors in two arenas: a narrow one in the engine's
// precision for the networks, and a wide one of float64 for the rest. A
// tensor's place is reused as soon as it is dead, most recent first, so that
// steps write to memory that is still in cache.
type layout struct {
	lanes  int
	shapes []compile.Shape
	code   map[*compile.Formula][]instruction
	// scratch marks the temporaries that hold only a strip of their formula's rows.
	scratch map[compile.Tensor]bool
	offsets []int
	// The results of Draw fill the start of the wide arena, so that one copy saves them.
	drawnSize, narrowSize, wideSize int
}

// access is one read and write of tensors.
type access struct {
	reads   []compile.Tensor
	write   compile.Tensor
	inPlace bool // the write may take the place of a tensor that it reads
}

const noTensor compile.Tensor = -1

const unplaced = -1

func newLayout(p *compile.Program, lanes int) *layout {
	l := &layout{lanes: lanes, shapes: slices.Clone(p.Tensors), code: map[*compile.Formula][]instruction{}, scratch: map[compile.Tensor]bool{}}
	forward := l.accesses(append([]compile.Step{&p.Draw}, p.Forward...))
	all := slices.Concat(forward, l.accesses(p.Reverse))
	l.offsets = slices.Repeat([]int{unplaced}, len(l.shapes))
	lastUse, forever := make([]int, len(l.shapes)), len(all)
	for i, a := range all {
		for _, t := range a.reads {
			lastUse[t] = i
		}
	}
	keep := func(t compile.Tensor) {
		l.offsets[t], lastUse[t] = l.grow(l.shapes[t]), forever
	}
	for _, out := range p.Draw.Outputs {
		keep(out.Tensor)
	}
	l.drawnSize = l.wideSize
	for _, feed := range slices.Concat(p.Coordinates, p.Slots) {
		keep(feed.Tensor)
	}
	for _, t := range slices.Concat(p.Rows, p.Seeds) {
		keep(t)
	}
	// A Jacobian reverses one forward pass many times.
	for _, a := range forward {
		if lastUse[a.write] >= len(forward) {
			lastUse[a.write] = forever
		}
	}
	l.placeInTurn(all, lastUse)
	return l
}

// placeInTurn gives each tensor a place when it is first written, and takes that back at the access which is its last use.
func (l *layout) placeInTurn(accesses []access, lastUse []int) {
	free := map[compile.Shape][]int{}
	place := func(t compile.Tensor) {
		if t == noTensor || l.offsets[t] != unplaced {
			return
		}
		shape := l.shapes[t]
		if last := len(free[shape]) - 1; last >= 0 {
			l.offsets[t], free[shape] = free[shape][last], free[shape][:last]
		} else {
			l.offsets[t] = l.grow(shape)
		}
	}
	for i, a := range accesses {
		if !a.inPlace {
			place(a.write)
		}
		for _, t := range a.reads {
			if lastUse[t] == i && t != a.write {
				free[l.shapes[t]] = append(free[l.shapes[t]], l.offsets[t])
				lastUse[t] = len(accesses) // an instruction may read it twice
			}
		}
		place(a.write)
	}
}

func (l *layout) grow(shape compile.Shape) int {
	if shape.Wide {
		l.wideSize += l.lanes
		return l.wideSize - l.lanes
	}
	offset := l.narrowSize
	l.narrowSize += shape.Rows * l.lanes
	if shape.Rows > kernel.StripRows && shape.Rows%2 == 0 {
		l.narrowSize += l.lanes // keeps the channels of a layer out of each other's cache sets
	}
	return offset
}

func (l *layout) accesses(steps []compile.Step) []access {
	var list []access
	for _, step := range steps {
		switch s := step.(type) {
		case *compile.Product:
			list = append(list, access{reads: []compile.Tensor{s.From}, write: s.To})
		case *compile.Gather:
			list = append(list, access{reads: []compile.Tensor{s.From}, write: s.To})
		case *compile.Sum:
			list = append(list, access{reads: slices.Concat(s.Left, s.Right), write: noTensor})
		case *compile.Integral:
			for _, to := range s.To {
				list = append(list, access{write: to})
			}
		case *compile.Spread:
			list = append(list, access{reads: s.Adjoints, write: noTensor})
		case *compile.Recall:
			list = append(list, access{write: s.To})
		case *compile.Formula:
			l.code[s] = selectInstructions(s, func() compile.Tensor { return l.temporary(l.shapeOf(s)) })
			for _, in := range l.code[s] {
				list = append(list, access{reads: in.args, write: in.to, inPlace: true})
			}
		}
	}
	return list
}

func (l *layout) shapeOf(f *compile.Formula) compile.Shape {
	if len(f.Outputs) == 0 {
		return compile.Shape{Rows: 1, Wide: true}
	}
	return l.shapes[f.Outputs[0].Tensor]
}

func (l *layout) temporary(shape compile.Shape) compile.Tensor {
	t := compile.Tensor(len(l.shapes))
	if shape.Rows > kernel.StripRows {
		shape.Rows, l.scratch[t] = kernel.StripRows, true
	}
	l.shapes = append(l.shapes, shape)
	return t
}

// instructions returns a formula's code with its operands in place.
func (l *layout) instructions(f *compile.Formula) []kernel.Instruction {
	rows := l.shapeOf(f).Rows
	operand := func(t compile.Tensor) kernel.Operand {
		storage := kernel.Tensor
		if l.scratch[t] {
			storage = kernel.Scratch
		} else if l.shapes[t].Rows < rows {
			storage = kernel.Broadcast
		}
		return kernel.Operand{Storage: storage, Offset: l.offsets[t]}
	}
	code := make([]kernel.Instruction, len(l.code[f]))
	for i, in := range l.code[f] {
		code[i] = kernel.Instruction{Op: in.op, Dst: operand(in.to), Alpha: in.alpha, Beta: in.beta, Func: in.call}
		for _, arg := range in.args {
			code[i].Args = append(code[i].Args, operand(arg))
		}
	}
	return code
}

func (l *layout) offsetsOf(tensors []compile.Tensor) []int {
	offsets := make([]int, len(tensors))
	for i, t := range tensors {
		offsets[i] = l.offsets[t]
	}
	return offsets
}
