package cusource

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/compile"
)

type stageKind int

const (
	// A stage of points works on wide tensors, with a thread for each point.
	ofPoints stageKind = iota
	// A stage of a layer has products and then formulas, all of the same rows.
	ofLayer
	// A stage of elements is one formula of too many channels for the registers.
	ofElements
	ofSums
)

// stage is the steps between two barriers. A tensor that no other stage uses stays in registers.
type stage struct {
	index int
	kind  stageKind
	rows  int
	steps []compile.Step
	// reads are the tensors that it takes from earlier stages.
	reads, writes []compile.Tensor
	written       map[compile.Tensor]bool
	fused         bool // a formula has begun
	// last is set on the stage that ends the forward steps, with their number.
	last       bool
	rowsBefore int
}

// schedule groups a program's steps into stages.
type schedule struct {
	*compile.Program
	stages []*stage
}

// A thread's registers hold mostResults of products, and mostInputs of a formula.
const mostResults, mostInputs = 12, 26

func newSchedule(p *compile.Program) *schedule {
	s := &schedule{Program: p}
	first := s.begin(ofPoints, 1)
	for _, feed := range slices.Concat(p.Coordinates, p.Slots) {
		first.write(feed.Tensor)
	}
	s.add(&p.Draw)
	// A gather of a per-draw value would part a layer's products from its formula, so those go first.
	var rest []compile.Step
	for _, step := range p.Forward {
		if gather, ok := step.(*compile.Gather); ok && first.written[gather.From] && !p.Tensors[gather.To].Wide {
			s.add(step)
		} else {
			rest = append(rest, step)
		}
	}
	for _, step := range rest {
		s.add(step)
	}
	head := s.stageFor(ofPoints, 1)
	head.last, head.rowsBefore = true, len(head.steps)
	head.read(p.Rows...)
	head.write(p.Seeds...)
	for _, step := range p.Reverse {
		s.add(step)
	}
	return s
}

func (s *schedule) begin(kind stageKind, rows int) *stage {
	s.stages = append(s.stages, &stage{index: len(s.stages), kind: kind, rows: rows, written: map[compile.Tensor]bool{}})
	return s.stages[len(s.stages)-1]
}

// stageFor returns the last stage if it is of the kind, and else a new one.
func (s *schedule) stageFor(kind stageKind, rows int) *stage {
	if last := s.stages[len(s.stages)-1]; last.kind == kind && last.rows == rows {
		return last
	}
	return s.begin(kind, rows)
}

func (s *schedule) add(step compile.Step) {
	var in *stage
	switch step := step.(type) {
	case *compile.Gather:
		in = s.stageFor(ofPoints, 1)
		in.read(step.From)
		in.write(step.To)
	case *compile.Formula:
		if len(step.Outputs) == 0 {
			return
		}
		if shape := s.Tensors[step.Outputs[0].Tensor]; shape.Wide {
			in = s.stageFor(ofPoints, 1)
		} else if len(step.Inputs) > mostInputs {
			in = s.begin(ofElements, shape.Rows)
		} else {
			in = s.stageFor(ofLayer, shape.Rows)
			in.fused = true
		}
		for _, input := range step.Inputs {
			in.read(input.Tensor)
		}
		for _, output := range step.Outputs {
			in.write(output.Tensor)
		}
	case *compile.Product:
		in = s.stageFor(ofLayer, step.Weights.Rows)
		if in.fused || in.written[step.From] || !in.written[step.To] && len(in.writes) == mostResults {
			in = s.begin(ofLayer, step.Weights.Rows)
		}
		if in.read(step.From); step.Accumulate {
			in.read(step.To)
		}
		in.write(step.To)
	case *compile.Sum:
		in = s.stageFor(ofSums, 0)
		in.read(slices.Concat(step.Left, step.Right)...)
	}
	in.steps = append(in.steps, step)
}

func (s *stage) read(tensors ...compile.Tensor) {
	for _, t := range tensors {
		if !s.written[t] {
			s.reads = append(s.reads, t)
		}
	}
}

func (s *stage) write(tensors ...compile.Tensor) {
	for _, t := range tensors {
		if !s.written[t] {
			s.written[t], s.writes = true, append(s.writes, t)
		}
	}
}

// results counts the tensors that the stage's products make.
func (s *stage) results() int {
	made := map[compile.Tensor]bool{}
	for _, step := range s.steps {
		if product, ok := step.(*compile.Product); ok {
			made[product.To] = true
		}
	}
	return len(made)
}
