package problem

import (
	"maps"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

// endDraws is how many spots of a side must agree that it needs no condition.
const endDraws = 50

// bareSide is the part of one end of an axis that no condition reaches. The end is a pin.
type bareSide struct {
	end  Bound
	area area
}

// inward returns the step from an end of an axis to its other end.
func (r *reader) inward(end Bound) float64 {
	return r.Axes[end.Axis].Lo + r.Axes[end.Axis].Hi - 2*end.Lo
}

// holdsOn reports whether a test passes all over a side.
func (r *reader) holdsOn(side bareSide, test func(*spot) bool) bool {
	for range endDraws {
		if s := r.draw(side.area); s == nil || r.exhausted() || !test(s) {
			return false
		}
	}
	return true
}

// derivativeAcross returns the highest derivative of an equation along an axis, or nil if it has none.
// Plain is set if all of those are of one unknown, and along that axis alone.
func derivativeAcross(st statement, axis int) (highest *expr.Node, plain bool) {
	plain = !st.Residual.IsNonlocal()
	for _, leaf := range expr.Leaves(expr.Field, st.Residual) {
		count := leaf.Order.Count(axis)
		if count == 0 {
			continue
		}
		plain = plain && count == leaf.Order.Len() && (highest == nil || highest.Index == leaf.Index)
		if highest == nil || count > highest.Order.Count(axis) {
			highest = leaf
		}
	}
	return highest, plain
}

// isSingularAt reports whether an equation goes as u_rr + m/r*u_r with m >= 1 at a distance r from a side.
// One of its two solutions is then infinite there, and being finite takes the place of a condition.
func (r *reader) isSingularAt(st statement, side bareSide) bool {
	axis := side.end.Axis
	highest, plain := derivativeAcross(st, axis)
	if highest == nil || !plain || highest.Order.Len() != 2 {
		return false
	}
	slope := r.g.Derivative(r.g.Field(highest.Index, ""), axis)
	p := r.probe(r.g.Partials(st.Residual, []*expr.Node{slope, highest})...)
	return r.holdsOn(side, func(s *spot) bool {
		m := func(share float64) float64 {
			s.values[r.g.Axis(axis)] = side.end.Lo + share*r.inward(side.end)
			factors := s.eval(p)
			return share * r.inward(side.end) * factors[0] / factors[1]
		}
		// Strong convection also gives a large m, but one that falls with the distance.
		near, nearer := m(1e-6), m(1e-9)
		return nearer > 0.999 && nearer > near/2
	})
}

// singularConditions counts the conditions that ordinary equations are spared by the ends of an axis that have none.
func (r *reader) singularConditions(axis int) (count int) {
	for _, at := range []float64{r.Axes[axis].Lo, r.Axes[axis].Hi} {
		end := Bound{axis, at, at}
		if slices.ContainsFunc(r.terms[1:], func(t *term) bool { return slices.Contains(slices.Concat(t.Place.Bounds, t.Place.Faces), end) }) {
			continue
		}
		for _, st := range r.terms[0].statements {
			if r.isSingularAt(st, bareSide{end, r.area(Place{Bounds: []Bound{end}})}) {
				count++
			}
		}
	}
	return count
}

// flowsOut reports whether an equation is of first order across a side, and carries nothing in through it.
// Sense is the sign of the flow where the equation does not tell it.
func (r *reader) flowsOut(st statement, side bareSide, sense float64) bool {
	slope, plain := derivativeAcross(st, side.end.Axis)
	if !plain || slope.Order.Len() != 1 {
		return false
	}
	// The flow goes forward in time, or else in the direction in which diffusion smooths.
	var rate, diffusion *expr.Node
	for _, leaf := range expr.Leaves(expr.Field, st.Residual) {
		switch axes := leaf.Order.Axes(); {
		case len(axes) == 0 || leaf.Index != slope.Index:
		case len(axes) == 1 && axes[0] == r.timeAxis():
			rate = leaf
		case len(axes) == 2 && axes[0] == axes[1] && axes[0] != r.timeAxis():
			diffusion = leaf
		case len(axes) > 1:
			return false
		}
	}
	factor := func(leaf *expr.Node) *expr.Node { return r.g.Partials(st.Residual, []*expr.Node{leaf})[0] }
	forward := r.g.Const(sense)
	if rate != nil {
		if !r.startsAtFirstInstant() {
			return false
		}
		forward = factor(rate)
	} else if diffusion != nil {
		forward = r.g.Scale(-1, factor(diffusion))
	}
	p := r.probe(r.g.Mul(forward, factor(slope)))
	return r.holdsOn(side, func(s *spot) bool { return s.eval(p)[0]*r.inward(side.end) <= 0 })
}

// startsAtFirstInstant reports whether no condition is given at a later time.
func (r *reader) startsAtFirstInstant() bool {
	time := r.timeAxis()
	return !slices.ContainsFunc(r.terms[1:], func(t *term) bool {
		at, pinned := t.Place.pins()[time]
		return pinned && at != r.Axes[time].Lo
	})
}

// withoutFreeSides leaves out the ends of axes at which every equation that crosses them is singular or flows out.
func (r *reader) withoutFreeSides(bare []clause, orders derivativeOrders) (needy []clause) {
	sides, needs := map[int]bareSide{}, make([]bool, len(bare))
	for i, c := range bare {
		needs[i] = true
		for axis, at := range c.pins {
			if f, share := r.face(c, ""); c.patch == nil && share > 0 && orders.along[axis] > 0 {
				sides[i], needs[i] = bareSide{Bound{axis, at, at}, r.area(f.Place)}, false
			}
		}
	}
	for _, st := range r.terms[0].statements {
		lacking := func(sense float64) (found []int) {
			for _, i := range slices.Sorted(maps.Keys(sides)) {
				if highest, _ := derivativeAcross(st, sides[i].end.Axis); highest != nil && !r.isSingularAt(st, sides[i]) && !r.flowsOut(st, sides[i], sense) {
					found = append(found, i)
				}
			}
			return found
		}
		// A steady flow may be followed either way, so it lacks nothing if one of them will do.
		if along, against := lacking(1), lacking(-1); along != nil && against != nil {
			for _, i := range slices.Concat(along, against) {
				needs[i] = true
			}
		}
	}
	for i, c := range bare {
		if needs[i] {
			needy = append(needy, c)
		}
	}
	return needy
}
