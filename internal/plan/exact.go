package plan

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// trialForm builds conditions into an unknown as data + gate*network (Lagaris,
// Likas and Fotiadis, IEEE Trans. Neural Networks 1998): the data meet the
// conditions, and the gate vanishes to the order that they fix.
type trialForm struct {
	data, gate *expr.Node
	built      []*surveyed
	// finish, if not nil, takes the place of adding the data to the gated network.
	finish func(gated *expr.Node) *expr.Node
}

// sideValue is a condition that sets an unknown, or its derivative across a whole side of the box.
type sideValue struct {
	*surveyed
	side  problem.Bound
	order int
	value *expr.Node
}

// refusal says why a condition cannot be built in.
type refusal struct {
	equation *surveyed
	cause    string
}

// wholeSide returns the pin of a place that is one whole side of the box.
func wholeSide(axes []problem.Axis, place problem.Place) (side problem.Bound, ok bool) {
	if len(place.Bounds) != 1 || place.Test != nil || len(place.Faces) > 0 || place.Patch != nil && !place.FillsSide {
		return side, false
	}
	side = place.Bounds[0]
	axis := axes[side.Axis]
	return side, side.Lo == side.Hi && (side.Lo == axis.Lo || side.Lo == axis.Hi) && !axis.Periodic && axis.Role != problem.Parameter
}

// sideValues returns the conditions on an unknown that a trial form can hold,
// lowest order first, and why it cannot hold the unknown's other ones.
func (s *survey) sideValues(unknown int, sc Scales, tolerance float64) (values []sideValue, refusals []refusal) {
	var candidates []sideValue
	for _, e := range s.conditions() {
		if !e.holds(unknown) {
			continue
		}
		side, whole := wholeSide(s.Axes, s.placeOf(e))
		value, order := s.prescribed(e), e.leaves[0].Order
		switch {
		case !whole:
			refusals = append(refusals, refusal{e, "its place is not one whole side of the domain"})
		case s.holdsFitted(e.residual):
			refusals = append(refusals, refusal{e, "it holds a fitted number"})
		case value != nil && (!s.Unknowns[unknown].Varies(side.Axis) || !s.Unknowns[unknown].Admits(s.onSide(value, side))):
			refusals = append(refusals, refusal{e, "it involves an axis along which its unknown does not vary"})
		case value == nil || order.Count(side.Axis) != order.Len():
			refusals = append(refusals, refusal{e, "it does not set one unknown, or its derivative across the side, to a formula"})
		default:
			candidates = append(candidates, sideValue{e, side, order.Len(), s.onSide(value, side)})
		}
	}
	slices.SortStableFunc(candidates, func(a, b sideValue) int { return a.order - b.order })
	for _, c := range candidates {
		if countOn(values, c.side) != c.order {
			refusals = append(refusals,
				refusal{c.surveyed, "a derivative is built in only together with the value and all lower derivatives on that side"})
		} else if cause := s.roughness(c, sc, tolerance); cause != "" {
			refusals = append(refusals, refusal{c.surveyed, cause})
		} else {
			values = append(values, c)
		}
	}
	return values, refusals
}

func countOn(values []sideValue, side problem.Bound) int {
	count := 0
	for _, v := range values {
		if v.side == side {
			count++
		}
	}
	return count
}

// roughness says why a condition's data are not smooth enough to carry into the
// domain, where a jump or kink would have no residual and be wrong.
func (s *survey) roughness(c sideValue, sc Scales, tolerance float64) string {
	const negligible = 1e-3
	switch {
	case !s.isSmooth(c.value, c.term):
		return "its value may have a jump, a kink or an infinite slope"
	case !s.isPeriodic(c.value, sc, negligible*min(tolerance, problem.DefaultTolerance)*sc.of(c.leaves[0])):
		return "its value is not smoothly periodic"
	}
	return ""
}

// buildIn makes the trial form that starts from a guess, by correcting it for
// one condition after another. It refuses conditions that disagree at a corner.
func (s *survey) buildIn(values []sideValue, start *expr.Node, sc Scales) (trialForm, *refusal) {
	g := s.g
	form := trialForm{data: start, gate: g.Const(1)}
	values = slices.Clone(values)
	slices.SortStableFunc(values, func(a, b sideValue) int { return a.side.Axis - b.side.Axis })
	defect := func(v sideValue) *expr.Node {
		return g.Sub(v.value, s.onSide(g.Derivatives(form.data, v.leaves[0].Order), v.side))
	}
	for _, v := range values {
		axis := s.Axes[v.side.Axis]
		opposite := problem.Bound{Axis: v.side.Axis, Lo: axis.Lo, Hi: axis.Lo}
		if v.side == opposite {
			opposite.Lo, opposite.Hi = axis.Hi, axis.Hi
		}
		offset := g.Sub(g.Axis(v.side.Axis), g.Const(v.side.Lo))
		inward := g.Scale(1/(opposite.Lo-v.side.Lo), offset) // from 0 on this side to 1 on the opposite one
		rise, gate := offset, g.Scale(2, inward)
		layer := sc.Layers[v.side.Axis]
		if power := s.edgePower(v.leaves[0].Index, v.side, countOn(values, v.side)); power != nil {
			gate = g.Pow(gate, power)
			if v.order > 0 {
				gate = g.Const(1)
			}
		} else if countOn(values, opposite) == 0 || layer*halfLength(axis)*thinLayer > 1 {
			// A gate that saturates keeps the network's output near 1 however long the domain is.
			rate := max(layer, sc.Waves[v.side.Axis]) * 2 * halfLength(axis)
			gate = g.Sub(g.Const(1), g.Call("exp", g.Scale(-rate, inward)))
			rise = g.Scale((opposite.Lo-v.side.Lo)/rate, gate)
		}
		shape := g.Mul(
			g.Scale(1/math.Gamma(float64(v.order+1)), g.Pow(rise, g.Const(float64(v.order)))),
			g.Pow(g.Sub(g.Const(1), inward), g.Const(float64(countOn(values, opposite)))))
		form.data = g.Add(form.data, g.Mul(shape, defect(v)))
		form.gate, form.built = g.Mul(form.gate, gate), append(form.built, v.surveyed)
	}
	for _, v := range values {
		const rounding = 1e-11
		size := sc.of(v.leaves[0]) + math.Abs(sc.Offsets[v.leaves[0].Index])*sc.gain(v.leaves[0].Order)
		if defects := s.valuesOf(defect(v), s.points[v.term], nil); rms(defects, 0) > rounding*size {
			return trialForm{}, &refusal{v.surveyed, "it disagrees with another condition where they meet"}
		}
	}
	return form, nil
}

// trialForms returns a form for each unknown, and the conditions that they leave to the loss.
func (f *formulator) trialForms() ([]trialForm, []refusal) {
	s, g := f.survey, f.g
	forms := make([]trialForm, len(s.Unknowns))
	// What is built in must not change when training corrects the sizes.
	scales := f.Scales
	scales.Sizes = f.Start.Scales.Sizes
	var refusals []refusal
	for k, u := range s.Unknowns {
		forms[k] = trialForm{data: f.start(k), gate: g.Const(1)}
		if !f.exact {
			continue
		}
		values, refused := s.sideValues(k, scales, f.Tolerance)
		lining, hasWalls := f.linings[k]
		if hasWalls {
			values = slices.DeleteFunc(values, func(v sideValue) bool { return s.isOnWall(v.surveyed) })
			refused = slices.DeleteFunc(refused, func(r refusal) bool { return s.isOnWall(r.equation) })
		}
		refusals = append(refusals, refused...)
		if len(values) == 0 && lining == nil {
			continue
		}
		if u.Form != nil || f.isMapped(k) {
			refusals = append(refusals, refusal{values[0].surveyed, takenByForm(u)})
		} else if form, refused := f.trialForm(k, lining, values, scales); refused != nil {
			refusals = append(refusals, *refused)
		} else {
			forms[k] = form
		}
	}
	return forms, refusals
}

func (f *formulator) trialForm(unknown int, l *lining, values []sideValue, sc Scales) (trialForm, *refusal) {
	if l != nil {
		return f.linedForm(unknown, l, values, sc)
	}
	return f.survey.buildIn(values, f.start(unknown), sc)
}

func takenByForm(u problem.Unknown) string {
	return u.Name + " has a form or a bound, which takes the place of a trial form"
}

// hasSingularCorner reports whether the trial forms leave a residual at an edge
// of the box that no network can change. The solution is not smooth there, and
// is approached sooner if the conditions may give a little.
func (f *formulator) hasSingularCorner() bool {
	s, g := f.survey, f.g
	var sides []problem.Bound
	for e := range f.built {
		if side, whole := wholeSide(s.Axes, s.placeOf(e)); whole {
			sides = append(sides, side)
		}
	}
	for _, e := range s.interior() {
		residual := g.Substitute(e.residual, expr.Field, func(leaf *expr.Node) *expr.Node {
			return g.Derivatives(f.Ansatz.Unknowns[leaf.Index], leaf.Order)
		})
		size := s.residualSize(e, f.Scales)
		for i, a := range sides {
			if f.isStuckOnWalls(residual, a, 1e-6*size) {
				return true
			}
			for _, b := range sides[:i] {
				if a.Axis == b.Axis {
					continue
				}
				at := s.onSide(s.onSide(residual, a), b)
				if !at.Uses(expr.Field) && s.sizeOf(at, s.points[0], nil) > 1e-6*size {
					return true
				}
			}
		}
	}
	return false
}
