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
			offset := r.substitute(expr.Field, []*expr.Node{st.Residual}, func(*expr.Node) *expr.Node { return r.g.Const(0) })[0]
			p := prescription{st.Position, leaves[0], r.g.Neg(r.g.Div(offset, slope)), a}
			for _, q := range earlier[p.leaf] {
				if r.effort++; q.value != p.value && !reported[[2]Position{q.at, p.at}] && !r.exhausted() {
					reported[[2]Position{q.at, p.at}] = r.compare(q, p)
				}
			}
			earlier[p.leaf] = append(earlier[p.leaf], p)
		}
	}
}

// compare reports two values of one thing that differ: as a mistake over a stretch, and as a warning at a corner.
func (r *reader) compare(first, second prescription) (differ bool) {
	values := r.probe(first.value, second.value)
	// Values that are 0 but for rounding, as sin(pi*x) at x = 1, are judged by their size elsewhere.
	scale := 0.0
	for i := range r.draws(values, 24) {
		if v := r.spot([]area{first.area, second.area, {}}[i%3]).eval(values); num.Finite(v[0] + v[1]) {
			scale = max(scale, math.Abs(v[0]), math.Abs(v[1]))
		}
	}
	a, b, oneSurface, meet := r.meetOnPatches(first.area, second.area)
	for try := 0; meet && try < r.draws(values, 64); try++ {
		box, stretch := r.meet(a, b, try%2 == 0)
		if stretch = stretch && oneSurface; box == nil || !stretch && first.leaf.Order != "" {
			continue
		}
		s := r.spot(area{box: box, patch: a.patch})
		if !s.passes(a) || !s.passes(b) || a.patch != nil && !s.within(slices.Collect(maps.Values(box))) {
			continue
		}
		v := s.eval(values)
		gap, size := math.Abs(v[0]-v[1]), math.Abs(v[0])+math.Abs(v[1])
		if !(gap > 1e-6*size && gap > 1e-9*scale) || !stretch && gap < 1e-4*scale {
			continue
		}
		shown := []*expr.Node{first.value, second.value}
		if a.patch != nil {
			shown = append(shown, r.spaceLeaves()...)
		}
		for axis, b := range box {
			if b.pinned() {
				shown = append(shown, r.g.Axis(axis))
			}
		}
		show := func(value float64) string {
			if math.Abs(value) < 1e-9*gap {
				value = 0
			}
			return format(value)
		}
		cause := fmt.Sprintf("%s is %s here but %s on %s", r.Print(first.leaf), show(v[1]), show(v[0]), first.at.Where())
		if point := s.describe(shown...); !stretch {
			r.Warn(second.at, fmt.Sprintf("two conditions disagree at the corner %s: %s", point, cause), "make them agree, or expect a large error near that corner")
		} else if point == "" {
			r.Fail(second.at, "two conditions disagree: "+cause, "keep one of them")
		} else {
			r.Fail(second.at, fmt.Sprintf("two conditions disagree at %s: %s", point, cause), "keep one of them; elsewhere is the place for the rest of the boundary")
		}
		return true
	}
	return false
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
		if own.Lo, own.Hi = max(own.Lo, other.Lo), min(own.Hi, other.Hi); own.Lo > own.Hi {
			return nil, false
		}
		box[axis] = own
	}
	pins := func(box map[int]Bound) int { return len(Place{Bounds: slices.Collect(maps.Values(box))}.pins()) }
	return box, pins(box) == pins(boxes[0]) && pins(box) == pins(boxes[1])
}
