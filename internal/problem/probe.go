package problem

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/geometry"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/words"
)

// maxEffort bounds the nodes that the checks of one problem evaluate, to about a second.
const maxEffort = 100_000_000

// probe is a set of formulas, ready to be evaluated at spots.
type probe struct {
	tape *expr.Tape
	cost int
}

func (r *reader) probe(formulas ...*expr.Node) probe {
	const costOfNode, costOfLeaf, costOfTape = 1, 8, 30
	p := probe{tape: expr.NewTape(formulas...)}
	for _, n := range expr.Sorted(formulas, nil) {
		p.cost += costOfNode
		if n.IsLeaf() {
			p.cost += costOfLeaf
		}
		r.effort += costOfTape
	}
	return p
}

// draws returns how many spots a check can afford to try: as many as it wants, unless the formulas are huge.
func (r *reader) draws(p probe, wanted int) int {
	const shareOfCheck, fewest = 30, 4
	return max(min(wanted, (maxEffort-r.effort)/shareOfCheck/p.cost), fewest)
}

// area is a place, ready to draw spots from.
type area struct {
	box       map[int]Bound
	sides     []Bound
	test      *probe
	patch     *geometry.Patch
	fillsSide bool
}

func (r *reader) area(place Place) area {
	a := area{box: map[int]Bound{}, sides: place.Faces, patch: place.Patch, fillsSide: place.FillsSide}
	for _, b := range place.Bounds {
		a.box[b.Axis] = b
	}
	if place.Test != nil {
		test := r.probe(place.Test)
		a.test = &test
	}
	return a
}

// spot gives every leaf a value: a point of an area, and any values of the unknowns and their derivatives.
// Values are drawn when first needed, so that a formula of few axes is cheap in many dimensions.
type spot struct {
	r      *reader
	box    map[int]Bound
	values map[*expr.Node]float64
	// side is the axis that the spot's side of a vector axis pins, or nil.
	side *expr.Node
	// nearEnds favours coordinates just inside the ends of their ranges, and atEnds the ends themselves.
	nearEnds, atEnds bool
	// patch is the one that it was drawn on, if any. Missed is set if no point of that, or of the domain's shape, turned up.
	patch  *geometry.Patch
	missed bool
}

// spot returns one within the bounds of the area, whether or not it passes the test.
func (r *reader) spot(a area) *spot {
	s := &spot{r: r, box: a.box, values: map[*expr.Node]float64{}}
	if len(a.sides) > 0 {
		side := a.sides[r.random.IntN(len(a.sides))]
		s.side = r.g.Axis(side.Axis)
		s.values[s.side] = side.Lo
	}
	s.moveOnto(a)
	return s
}

// draw returns a spot in the area, or nil if none turns up.
func (r *reader) draw(a area) *spot {
	const tries = 500
	for range tries {
		if s := r.spot(a); s.passes(a) {
			return s
		}
		if r.exhausted() {
			break
		}
	}
	return nil
}

// share estimates how much of a place's bounds passes its test and lies in the domain.
func (r *reader) share(place Place) float64 {
	a, passed := r.area(place), 0
	draws := 4000
	if a.test != nil {
		draws = r.draws(*a.test, draws)
	}
	if place.Patch != nil {
		draws = min(draws, 200) // its tests have narrowed it already
	}
	for range draws {
		if r.spot(a).passes(a) {
			passed++
		}
	}
	return float64(passed) / float64(draws)
}

func (s *spot) within(bounds []Bound) bool {
	return !slices.ContainsFunc(bounds, func(b Bound) bool {
		at := s.value(s.r.g.Axis(b.Axis))
		return at < b.Lo || at > b.Hi
	})
}

func (s *spot) passes(a area) bool {
	return s.staysInShape(a) && (a.test == nil || math.Abs(s.eval(*a.test)[0]) > 0)
}

// eval returns the values of a probe's formulas, which its next use overwrites.
func (s *spot) eval(p probe) []float64 {
	s.r.effort += p.cost
	return p.tape.Eval(s.value)
}

func (s *spot) value(leaf *expr.Node) float64 {
	value, drawn := s.values[leaf]
	if !drawn {
		value = s.drawValue(leaf)
		s.values[leaf] = value
	}
	return value
}

func (s *spot) drawValue(leaf *expr.Node) float64 {
	r, fraction := s.r, s.r.random.Float64()
	switch leaf.Kind {
	case expr.Slot:
		return r.Annealed[leaf.Index].Value
	case expr.Axis:
		b := r.extent(s.box, leaf.Index)
		if values := r.Axes[leaf.Index].Values; values != nil {
			return values.Pick(b.Lo, b.Hi, fraction)
		}
		if s.nearEnds {
			const margin = 1e-4
			fraction = []float64{margin, 1 - margin, fraction}[r.random.IntN(3)]
		} else if s.atEnds {
			fraction = []float64{0, 1, fraction}[r.random.IntN(3)]
		}
		if r.Axes[leaf.Index].Log {
			return b.Lo * math.Pow(b.Hi/b.Lo, fraction)
		}
		return b.Lo + fraction*(b.Hi-b.Lo)
	}
	size := math.Pow(10, 4*fraction-2)
	lo, hi := r.limits(s.box, leaf)
	switch {
	case num.Finite(hi - lo):
		return lo + fraction*(hi-lo)
	case num.Finite(lo):
		return lo + size
	case num.Finite(hi):
		return hi - size
	}
	return math.Copysign(size, r.random.Float64()-0.5)
}

// limits returns the range that a leaf can take within a box.
func (r *reader) limits(box map[int]Bound, leaf *expr.Node) (lo, hi float64) {
	switch {
	case leaf.Kind == expr.Axis:
		b := r.extent(box, leaf.Index)
		return b.Lo, b.Hi
	case leaf.Kind == expr.Field && leaf.Order == "" && leaf.Index < len(r.Unknowns):
		return r.Unknowns[leaf.Index].Min, r.Unknowns[leaf.Index].Max
	}
	return math.Inf(-1), math.Inf(1)
}

// describe gives the values of the axes and annealed constants in the formulas, as in "x = 0.3, t = 0".
func (s *spot) describe(formulas ...*expr.Node) string {
	leaves := expr.Leaves(expr.Axis, formulas...)
	slices.SortFunc(leaves, func(a, b *expr.Node) int { return a.Index - b.Index })
	var texts []string
	for _, leaf := range append(leaves, expr.Leaves(expr.Slot, formulas...)...) {
		texts = append(texts, s.r.Print(leaf)+" = "+format(s.value(leaf)))
	}
	return words.List(texts)
}
