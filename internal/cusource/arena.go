package cusource

import (
	"maps"
	"slices"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/num"
)

// GroupPoints is the number of points in a group. A tile is one or more groups.
const GroupPoints = 8

// place is where a tensor lies: near in shared memory, or far in the device's. It counts numbers for each group.
type place struct {
	far bool
	at  int
}

func (p place) space() string {
	if p.far {
		return "far"
	}
	return "near"
}

// arena gives a place to each tensor that a stage hands to a later one.
type arena struct {
	*schedule
	places    map[compile.Tensor]place
	lastRead  map[compile.Tensor]int // a stage
	near, far int
}

// newArena keeps as much in shared memory as leaves room for a tile of the given groups. What waits for the
// reverse steps is the first to go far. If even one group does not fit, so does whatever comes last.
func newArena(p *compile.Program, precision Precision, sharedBytes, groups int) *arena {
	size := int(precision)
	if a := newSchedule(p).allocate(size, sharedBytes/groups, true); a.far == 0 {
		return a
	}
	a := newSchedule(withNearFactors(p, true)).allocate(size, sharedBytes, false)
	if without := newSchedule(withNearFactors(p, false)).allocate(size, sharedBytes, false); without.tiles(size, sharedBytes, groups) < a.tiles(size, sharedBytes, groups) {
		return without
	}
	return a
}

// tiles returns how many it takes for some groups.
func (a *arena) tiles(numberBytes, sharedBytes, groups int) int {
	return num.CeilDiv(groups, sharedBytes/max(1, a.near*numberBytes))
}

// withNearFactors gives products, and sums if asked, short-lived copies of the factors that wait for the reverse
// steps. Many warps read each factor, so it must be near.
func withNearFactors(original *compile.Program, forSums bool) *compile.Program {
	p := *original
	p.Tensors, p.Forward, p.Reverse = slices.Clone(p.Tensors), slices.Clone(p.Forward), slices.Clone(p.Reverse)
	waits := map[compile.Tensor]bool{}
	for _, step := range p.Reverse {
		if f, ok := step.(*compile.Formula); ok {
			for _, in := range f.Inputs {
				waits[in.Tensor] = true
			}
		}
	}
	// A copy is one more output of the last formula, if that has the tensor at hand.
	var last *compile.Formula
	copyOf := func(t compile.Tensor) compile.Tensor {
		if last == nil || !waits[t] || p.Tensors[t] != p.Tensors[last.Outputs[0].Tensor] {
			return t
		}
		for _, b := range slices.Concat(last.Inputs, last.Outputs) {
			if b.Tensor == t {
				p.Tensors = append(p.Tensors, p.Tensors[t])
				last.Outputs = append(slices.Clip(last.Outputs), compile.Binding{Node: b.Node, Tensor: compile.Tensor(len(p.Tensors) - 1)})
				return compile.Tensor(len(p.Tensors) - 1)
			}
		}
		return t
	}
	for _, steps := range [][]compile.Step{p.Forward, p.Reverse} {
		for i, step := range steps {
			switch step := step.(type) {
			case *compile.Formula:
				last = new(*step)
				steps[i] = last
			case *compile.Product:
				product := *step
				product.From, steps[i] = copyOf(step.From), &product
			case *compile.Sum:
				sum := compile.Sum{Weights: step.Weights, Left: step.Left, Right: slices.Clone(step.Right)}
				for k := 0; forSums && k < len(sum.Right); k++ {
					sum.Right[k] = copyOf(sum.Right[k])
				}
				steps[i] = &sum
			}
		}
	}
	return &p
}

func (s *schedule) allocate(numberBytes, room int, keepNear bool) *arena {
	lastRead := map[compile.Tensor]int{}
	for i, stage := range s.stages {
		for _, t := range stage.reads {
			lastRead[t] = i
		}
	}
	sizeOf := func(t compile.Tensor) int {
		if s.Tensors[t].Wide {
			return GroupPoints * 8 / numberBytes
		}
		return GroupPoints * s.Tensors[t].Rows
	}
	type class struct {
		far  bool
		size int
	}
	a, free := &arena{schedule: s, places: map[compile.Tensor]place{}, lastRead: maps.Clone(lastRead)}, map[class][]int{}
	take := func(c class, end *int) place {
		if last := len(free[c]) - 1; last >= 0 {
			at := free[c][last]
			free[c] = free[c][:last]
			return place{c.far, at}
		}
		*end += c.size
		return place{c.far, *end - c.size}
	}
	head := slices.IndexFunc(s.stages, func(s *stage) bool { return s.last })
	for i, stage := range s.stages {
		for _, t := range stage.writes {
			if _, placed := a.places[t]; placed || lastRead[t] <= i {
				continue
			}
			size, waits := sizeOf(t), 0 < i && i < head && lastRead[t] > head
			if near := (class{false, size}); (keepNear || !waits) && (len(free[near]) > 0 || (a.near+size)*numberBytes <= room) {
				a.places[t] = take(near, &a.near)
			} else {
				a.places[t] = take(class{true, size}, &a.far)
			}
		}
		for _, t := range stage.reads {
			if p, placed := a.places[t]; placed && lastRead[t] == i {
				c := class{p.far, sizeOf(t)}
				free[c], lastRead[t] = append(free[c], p.at), -1 // a stage may read it twice
			}
		}
	}
	return a
}
