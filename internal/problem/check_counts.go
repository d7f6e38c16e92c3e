package problem

import (
	"fmt"
	"maps"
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
		axis = slices.Collect(maps.Keys(along))[0]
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
	needed, allowed, constrained := r.conditionsNeeded(axis, orders)
	given := r.conditionsAlong(axis)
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
	if len(given.most) > allowed {
		cause := fmt.Sprintf("the problem has %s, but its order in %s allows %d", words.Count(len(given.most), noun), name, allowed)
		report(given.most[allowed].Position, cause, "remove one, or check the derivatives in the equations")
	}
	if ordinary && len(given.fewest) < needed {
		needed -= r.singularConditions(axis)
	}
	if len(given.fewest) >= needed {
		if ordinary && !given.extra {
			r.checkFittedCount(len(given.fewest) - needed)
		}
		return
	}
	if given.extra || constrained && len(given.fewest) > 0 {
		unless("a constraint already fixes it")
	}
	counts := make([]int, len(orders))
	for _, st := range given.fewest {
		counts[expr.Leaves(expr.Field, st.Residual)[0].Index]++
	}
	for k, u := range r.Unknowns {
		if counts[k] < orders[k] && u.Form == nil {
			cause := fmt.Sprintf("%s is %s order in %s but has %s%s", u.Name, words.Ordinal(orders[k]), name, words.Count(counts[k], noun), given.gap)
			report(u.Position, cause, r.suggestCondition(k, axis, given.fewest))
		}
	}
}

// conditionsNeeded returns the fewest and the most conditions that the equations take along an axis. Constrained reports
// an equation without derivatives among unknowns that have some, as in a pendulum or incompressible flow, which takes freedom away.
func (r *reader) conditionsNeeded(axis int, orders []int) (needed, allowed int, constrained bool) {
	// An unknown with no derivative may be given a consistent start, and a form may hold conditions.
	byUnknowns, byEquations, builtIn := 0, 0, 0
	for k, order := range orders {
		byUnknowns, allowed = byUnknowns+order, allowed+max(order, 1)
		if r.Unknowns[k].Form != nil {
			builtIn += order
		}
	}
	isAlgebraic := func(leaf *expr.Node) bool { return orders[leaf.Index] == 0 }
	for _, st := range r.terms[0].statements {
		leaves := expr.Leaves(expr.Field, st.Residual)
		order := ordersOf(leaves).along[axis]
		byEquations += order
		constrained = constrained || order == 0 && !slices.ContainsFunc(leaves, isAlgebraic)
	}
	return min(byUnknowns, byEquations) - builtIn, allowed, constrained
}

// suggestCondition words the remedy for an unknown that has too few along an axis.
func (r *reader) suggestCondition(unknown, axis int, given []*statement) string {
	a := r.Axes[axis]
	if r.hasData() {
		return "add one under conditions if you know it"
	}
	if a.Role != Time && len(given) > 0 {
		return fmt.Sprintf("add one under conditions, at %s = %s or at %[1]s = %[3]s", a.Name, format(a.Lo), format(a.Hi))
	}
	missing := r.g.Field(unknown, "")
	holdsIt := func(st *statement) bool { return slices.Contains(expr.Leaves(expr.Field, st.Residual), missing) }
	for slices.ContainsFunc(given, holdsIt) {
		missing = r.g.Derivative(missing, axis)
	}
	return fmt.Sprintf("add one under conditions, such as %s = %s: %s = 0", a.Name, format(a.Lo), r.Print(missing))
}

// givenConditions is those that the file has for one axis.
type givenConditions struct {
	// fewest and most are the distinct equations that pin the axis alone, on the lines along it that meet the fewest and
	// the most of them. If those differ, gap says where the fewest are.
	fewest, most []*statement
	gap          string
	// extra reports an equation that holds over a stretch of the axis in the interior, and so may stand in for a missing one.
	extra bool
}

// pinningTerm is a term that pins one axis alone, ready to test spots against.
type pinningTerm struct {
	*term
	area area
}

func (r *reader) conditionsAlong(axis int) (given givenConditions) {
	pinning, spanning, extra := r.sortTermsAlong(axis)
	lines := 1
	if slices.ContainsFunc(pinning, func(t pinningTerm) bool { return t.Place.Test != nil || len(t.Place.Bounds) > 1 }) {
		lines = 200 // since some cover only a part of their side
	}
	var sparsest *spot
	for line := 0; line == 0 || line < lines && !r.exhausted(); line++ {
		s := r.spot(area{})
		met := s.conditionsOnLine(axis, pinning)
		if line == 0 || len(met) < len(given.fewest) {
			given.fewest, sparsest = met, s
		}
		if len(met) > len(given.most) {
			given.most = met
		}
	}
	if len(given.fewest) < len(given.most) {
		across := slices.DeleteFunc(slices.Collect(maps.Keys(sparsest.values)), func(leaf *expr.Node) bool {
			return leaf.Kind != expr.Axis || leaf.Index == axis
		})
		given.gap = " at " + sparsest.describe(across...)
	}
	given.fewest, given.extra = slices.Concat(given.fewest, spanning), extra
	return given
}

// sortTermsAlong returns the terms that pin an axis alone, and the equations that hold once for a whole
// line, as an integral along it does. Extra is that of givenConditions.
func (r *reader) sortTermsAlong(axis int) (pinning []pinningTerm, spanning []*statement, extra bool) {
	for _, t := range r.terms[1:] {
		switch pins := t.Place.pins(); {
		case len(t.Place.Faces) > 0 && r.Axes[axis].Vector == "":
		case t.Place.Patch != nil:
			extra = extra || t.Place.Spans(axis)
		case len(pins) == 1 && hasKey(pins, axis) || len(pins) == 0 && len(t.Place.Faces) > 0:
			pinning = append(pinning, pinningTerm{t, r.area(t.Place)})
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
	return pinning, spanning, extra
}

// conditionsOnLine returns the distinct equations that the line through the spot meets along an axis.
func (s *spot) conditionsOnLine(axis int, pinning []pinningTerm) (met []*statement) {
	type condition struct {
		at       float64
		residual *expr.Node
	}
	seen := map[condition]bool{}
	for _, t := range pinning {
		for _, end := range slices.Concat(t.Place.Bounds, t.Place.Faces) {
			if end.Axis != axis || !end.pinned() {
				continue
			}
			s.values[s.r.g.Axis(axis)] = end.Lo
			if !s.within(t.Place.Bounds) || !s.passes(t.area) {
				continue
			}
			for k, st := range t.statements {
				if c := (condition{end.Lo, st.Residual}); !st.Inequality && !seen[c] {
					seen[c], met = true, append(met, &t.statements[k])
				}
			}
		}
	}
	return met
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
