package problem

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/words"
)

// marchingAxis returns the axis along which conditions can be counted, or -1. It is time, or the
// only axis that the equations differentiate along, in which case they are ordinary.
func (r *reader) marchingAxis() (axis int, ordinary bool) {
	along := ordersOf(fields(r.terms[0])).along
	axis, ordinary = r.timeAxis(), len(along) == 1
	if ordinary {
		for axis = range along {
		}
	}
	if along[axis] == 0 || r.Axes[axis].Periodic || r.Axes[axis].IsUnbounded() {
		return -1, false
	}
	return axis, ordinary
}

// checkConditionCount compares the conditions that pin an axis with the order of the equations in it.
// Only totals are compared, since a condition on one unknown can stand in for one on another.
func (r *reader) checkConditionCount(axis int, ordinary bool) {
	orders := r.unknownOrders(axis)
	// An unknown with no derivative may be given a consistent start, and a form may hold conditions.
	needed, allowed, builtIn := 0, 0, 0
	for i, order := range orders {
		if needed, allowed = needed+order, allowed+max(order, 1); r.Unknowns[i].Form != nil {
			builtIn += order
		}
	}
	// A constraint among unknowns that have derivatives, as in a pendulum or incompressible flow, takes freedom away.
	byEquations, constrained := 0, false
	for _, st := range r.terms[0].statements {
		leaves := expr.Leaves(expr.Field, st.Residual)
		order := ordersOf(leaves).along[axis]
		byEquations += order
		constrained = constrained || order == 0 && !slices.ContainsFunc(leaves, func(leaf *expr.Node) bool { return orders[leaf.Index] == 0 })
	}
	needed = min(needed, byEquations) - builtIn

	fewest, most, extra, gap := r.conditionsAlong(axis)
	name, noun := r.Axes[axis].Name, "condition"
	if r.Axes[axis].Role == Time {
		noun = "initial condition"
	}
	report := r.Fail
	unless := func(excuse string) {
		report = func(at Position, cause, remedy string) { r.Warn(at, cause, remedy+"; unless "+excuse) }
	}
	if ordinary && r.singular(axis, orders) {
		unless("a singular end, or a nonlinear highest derivative, accounts for it")
	}
	if len(most) > allowed {
		report(most[allowed].Position, fmt.Sprintf("the problem has %s, but its order in %s allows %d", words.Count(len(most), noun), name, allowed), "remove one, or check the derivatives in the equations")
	}
	if len(fewest) >= needed {
		if ordinary && !extra {
			r.checkFittedCount(len(fewest) - needed)
		}
		return
	}
	if extra || constrained && len(fewest) > 0 {
		unless("a constraint already fixes it")
	}
	given := make([]int, len(orders))
	for _, st := range fewest {
		given[expr.Leaves(expr.Field, st.Residual)[0].Index]++
	}
	for i, u := range r.Unknowns {
		if given[i] < orders[i] && u.Form == nil {
			start, missing := r.Axes[axis].Lo, r.g.Field(i, "")
			for slices.ContainsFunc(fewest, func(st *statement) bool { return slices.Contains(expr.Leaves(expr.Field, st.Residual), missing) }) {
				missing = r.g.Derivative(missing, axis)
			}
			remedy := fmt.Sprintf("add one under conditions, such as %s = %s: %s = 0", name, format(start), r.Print(missing))
			if r.Axes[axis].Role != Time && len(fewest) > 0 {
				remedy = fmt.Sprintf("add one under conditions, at %s = %s or at %[1]s = %[3]s", name, format(start), format(r.Axes[axis].Hi))
			}
			report(u.Position, fmt.Sprintf("%s is %s order in %s but has %s%s", u.Name, words.Ordinal(orders[i]), name, words.Count(given[i], noun), gap), remedy)
		}
	}
}

// conditionsAlong returns the distinct equations that pin the axis alone, on the lines along it that meet the fewest
// and the most of them. If those differ, gap says where the fewest are. Extra reports an equation that holds over
// a stretch of the axis in the interior, and so may stand in for a missing one.
func (r *reader) conditionsAlong(axis int) (fewest, most []*statement, extra bool, gap string) {
	var terms []*term
	var areas []area
	var spanning []*statement // hold once for a whole line, as an integral along it does
	lines := 1
	for _, t := range r.terms[1:] {
		pins := t.Place.pins()
		switch {
		case len(t.Place.Faces) > 0 && r.Axes[axis].Vector == "":
		case t.Place.Patch != nil:
			extra = extra || t.Place.Spans(axis)
		case len(pins) == 1 && hasKey(pins, axis) || len(pins) == 0 && len(t.Place.Faces) > 0:
			terms, areas = append(terms, t), append(areas, r.area(t.Place))
			if t.Place.Test != nil || len(t.Place.Bounds) > 1 {
				lines = 200
			}
		case len(pins) == 0:
			for k, st := range t.statements {
				if !st.Inequality && st.Residual.IsNonlocal() && !r.variesAlong(st.Residual, axis) {
					spanning = append(spanning, &t.statements[k])
				} else {
					extra = extra || !st.Inequality
				}
			}
		}
	}
	var sparsest *spot
	for line := 0; line == 0 || line < lines && !r.exhausted(); line++ {
		type condition struct {
			at       float64
			residual *expr.Node
		}
		var met []*statement
		s, seen := r.spot(area{}), map[condition]bool{}
		for i, t := range terms {
			for _, end := range slices.Concat(t.Place.Bounds, t.Place.Faces) {
				if end.Axis != axis || !end.pinned() {
					continue
				}
				if s.values[r.g.Axis(axis)] = end.Lo; !s.within(t.Place.Bounds) || !s.passes(areas[i]) {
					continue
				}
				for k, st := range t.statements {
					if c := (condition{end.Lo, st.Residual}); !st.Inequality && !seen[c] {
						seen[c], met = true, append(met, &t.statements[k])
					}
				}
			}
		}
		if line == 0 || len(met) < len(fewest) {
			fewest, sparsest = met, s
		}
		if len(met) > len(most) {
			most = met
		}
	}
	if len(fewest) < len(most) {
		var leaves []*expr.Node
		for leaf := range sparsest.values {
			if leaf.Kind == expr.Axis && leaf.Index != axis {
				leaves = append(leaves, leaf)
			}
		}
		gap = " at " + sparsest.describe(leaves...)
	}
	return slices.Concat(fewest, spanning), most, extra, gap
}

// singular reports whether the order of an ordinary system may not be its count of conditions:
// a highest derivative drops out at an end, as in Bessel's equation, or enters nonlinearly, as in the eikonal.
func (r *reader) singular(axis int, orders []int) bool {
	for _, st := range r.terms[0].statements {
		highest := slices.DeleteFunc(expr.Leaves(expr.Field, st.Residual), func(leaf *expr.Node) bool {
			return leaf.Order == "" || leaf.Order.Count(axis) < orders[leaf.Index]
		})
		if len(highest) == 0 {
			continue
		}
		slopes := r.g.Partials(st.Residual, highest)
		if slices.ContainsFunc(expr.Leaves(expr.Field, slopes...), func(leaf *expr.Node) bool { return slices.Contains(highest, leaf) }) {
			return true
		}
		p, s, a := r.probe(append(slopes, st.Residual)...), r.spot(area{}), r.Axes[axis]
		leading := func(at float64) (size float64, isFinite bool) {
			s.values[r.g.Axis(axis)] = at
			values := s.eval(p)
			for _, slope := range values[:len(slopes)] {
				size += math.Abs(slope)
			}
			return size, num.Finite(values[len(slopes)])
		}
		const inward = 1e-3
		for _, end := range []float64{a.Lo, a.Hi} {
			inner, finiteInside := leading(end + inward*(a.Lo+a.Hi-2*end))
			if size, finiteAtEnd := leading(end); finiteInside && !finiteAtEnd || size < 1e-6*inner {
				return true
			}
		}
	}
	return false
}
