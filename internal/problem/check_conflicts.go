package problem

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
)

// prescription is a condition that gives an unknown, or one derivative of it, a value.
type prescription struct {
	at          Position
	leaf, value *expr.Node
	area        area
}

// checkConflicts compares the values that conditions give wherever their places meet.
func (r *reader) checkConflicts() {
	earlier := map[*expr.Node][]prescription{}
	reported := map[[2]Position]bool{}
	for _, t := range r.terms[1:] {
		a := r.area(t.Place)
		for _, st := range t.statements {
			leaves := expr.Leaves(expr.Field, st.Residual)
			if st.Inequality || len(leaves) != 1 || st.Residual.IsNonlocal() || r.exhausted() {
				continue
			}
			slope := r.g.Partials(st.Residual, leaves)[0]
			if slope.Uses(expr.Field) || slope.Is(0) {
				continue
			}
			p := prescription{st.Position, leaves[0], r.rootOf(st.Residual, slope), a}
			for _, q := range earlier[p.leaf] {
				r.effort++
				if q.value != p.value && !reported[[2]Position{q.at, p.at}] && !r.exhausted() {
					reported[[2]Position{q.at, p.at}] = r.compareValues(q, p)
				}
			}
			earlier[p.leaf] = append(earlier[p.leaf], p)
		}
	}
}

// rootOf returns the value of its one leaf at which a residual that is linear in it, with the given slope, is zero.
func (r *reader) rootOf(residual, slope *expr.Node) *expr.Node {
	offset := r.substituteIn(residual, expr.Field, func(*expr.Node) *expr.Node { return r.g.Const(0) })
	return r.g.Neg(r.g.Div(offset, slope))
}

// compareValues reports two values of one thing that differ: as a mistake over a stretch, and as a warning at a corner if the tolerance would notice.
func (r *reader) compareValues(first, second prescription) (differ bool) {
	// A gap counts from these shares of the two values there, and of their size elsewhere.
	const ofValues, ofScale = 1e-6, 1e-9
	values := r.probe(first.value, second.value)
	lowest, highest := r.valueRange(values, first.area, second.area, area{})
	scale := max(0, highest, -lowest)
	a, b, oneSurface, meet := r.meetOnPatches(first.area, second.area)
	for try := 0; meet && try < r.draws(values, 64); try++ {
		box, stretch := r.meet(a, b, try%2 == 0)
		stretch = stretch && oneSurface
		if box == nil || !stretch && first.leaf.Order != "" {
			continue
		}
		s := r.spot(area{box: box, patch: a.patch})
		if !s.passes(a) || !s.passes(b) || a.patch != nil && !s.within(slices.Collect(maps.Values(box))) {
			continue
		}
		v := s.eval(values)
		gap, size := math.Abs(v[0]-v[1]), math.Abs(v[0])+math.Abs(v[1])
		if gap > ofValues*size && gap > ofScale*scale && (stretch || gap >= r.Train.Target()*(highest-lowest)) {
			r.reportConflict(first, second, [2]float64(v), s, stretch)
			return true
		}
	}
	return false
}

// valueRange samples a probe of two formulas in each of the areas. Values that are 0
// but for rounding, as sin(pi*x) is at x = 1, are judged by this range.
func (r *reader) valueRange(pair probe, areas ...area) (lowest, highest float64) {
	lowest, highest = math.Inf(1), math.Inf(-1)
	for i := range r.draws(pair, 24) {
		if v := r.spot(areas[i%len(areas)]).eval(pair); num.Finite(v[0] + v[1]) {
			lowest, highest = min(lowest, v[0], v[1]), max(highest, v[0], v[1])
		}
	}
	return lowest, highest
}

func (r *reader) reportConflict(first, second prescription, values [2]float64, s *spot, stretch bool) {
	const rounding = 1e-9
	shown := []*expr.Node{first.value, second.value}
	if s.patch != nil {
		shown = append(shown, r.spaceLeaves()...)
	}
	for axis, b := range s.box {
		if b.pinned() {
			shown = append(shown, r.g.Axis(axis))
		}
	}
	show := func(value float64) string {
		if math.Abs(value) < rounding*math.Abs(values[0]-values[1]) {
			value = 0
		}
		return format(value)
	}
	cause := fmt.Sprintf("%s is %s here but %s on %s", r.Print(first.leaf), show(values[1]), show(values[0]), first.at.Where())
	switch point := s.describe(shown...); {
	case !stretch:
		r.Warn(second.at, fmt.Sprintf("two conditions disagree at the corner %s: %s", point, cause),
			"make them agree, or expect a large error near that corner")
	case point == "":
		r.Fail(second.at, "two conditions disagree: "+cause, "keep one of them")
	default:
		r.Fail(second.at, fmt.Sprintf("two conditions disagree at %s: %s", point, cause),
			"keep one of them; elsewhere is the place for the rest of the boundary")
	}
}

// meet returns a box that two areas share, or nil. It is a stretch if it has as many dimensions as both.
// Of the sides of a vector axis it picks one at random, which if aligned is one that the other area lies on.
func (r *reader) meet(a, b area, aligned bool) (box map[int]Bound, stretch bool) {
	r.effort += 10 * (1 + len(a.box) + len(b.box))
	boxes := [2]map[int]Bound{maps.Clone(a.box), maps.Clone(b.box)}
	for i, sides := range [][]Bound{a.sides, b.sides} {
		if len(sides) == 0 {
			continue
		}
		r.effort += len(sides)
		k := slices.IndexFunc(sides, func(side Bound) bool { other, ok := boxes[1-i][side.Axis]; return ok && other == side })
		if k < 0 || !aligned {
			k = r.random.IntN(len(sides))
		}
		boxes[i][sides[k].Axis] = sides[k]
	}
	box = maps.Clone(boxes[0])
	for axis, other := range boxes[1] {
		own, extent := r.extent(box, axis), r.Axes[axis]
		if extent.Periodic && own.pinned() && other.pinned() && math.Abs(own.Lo-other.Lo) == extent.Hi-extent.Lo {
			continue // the two ends are one point
		}
		own.Lo, own.Hi = max(own.Lo, other.Lo), min(own.Hi, other.Hi)
		if own.Lo > own.Hi {
			return nil, false
		}
		box[axis] = own
	}
	pins := func(box map[int]Bound) int { return len(Place{Bounds: slices.Collect(maps.Values(box))}.pins()) }
	return box, pins(box) == pins(boxes[0]) && pins(box) == pins(boxes[1])
}
