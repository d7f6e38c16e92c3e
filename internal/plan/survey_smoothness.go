package plan

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// isSmooth reports whether a formula of the axes is surely smooth on a term's place, up to its edges.
func (s *survey) isSmooth(formula *expr.Node, term int) bool {
	for _, n := range expr.Sorted([]*expr.Node{formula}, nil) {
		if n.Kind != expr.Call || !n.Uses(expr.Axis) || n.Uses(expr.Field) {
			continue
		}
		switch n.Func.Name {
		case "abs", "min", "max", "atan2", "asin", "acos":
			return false
		case "sqrt", "^", "log":
			const nearZero = 0.01
			values := s.values(n.Args[:1], s.points[term], nil)[0]
			if len(values) == 0 || slices.Min(values) < nearZero*slices.Max(values) {
				return false
			}
		}
		if n.Func.Jumps || n.Func.Table != nil || !n.Func.Differentiable(len(n.Args)-1) {
			return false
		}
	}
	return true
}

// gapAcross returns a formula at the upper end of an axis, less that at the lower.
func (s *survey) gapAcross(n *expr.Node, axis int) *expr.Node {
	return s.g.Sub(s.onSide(n, problem.Bound{Axis: axis, Lo: s.Axes[axis].Hi}), s.onSide(n, problem.Bound{Axis: axis, Lo: s.Axes[axis].Lo}))
}

// isPeriodic reports whether a formula of the axes joins across each periodic
// seam to within the gap, and so do the derivatives of it that the equations take.
func (s *survey) isPeriodic(formula *expr.Node, sc Scales, gap float64) bool {
	for _, leaf := range expr.Leaves(expr.Axis, formula) {
		if !s.Axes[leaf.Index].Periodic {
			continue
		}
		slope := formula
		for range s.orderAlong(leaf.Index) + 1 {
			if gaps := s.valuesOf(s.gapAcross(slope, leaf.Index), s.points[0], nil); len(gaps) == 0 || rms(gaps, 0) > gap {
				return false
			}
			slope = s.g.Scale(1/sc.Waves[leaf.Index], s.g.Derivative(slope, leaf.Index))
		}
	}
	return true
}

// checkPeriodicity refuses the user's own parts of the solution if they would
// break its periodicity, which no term of the loss would notice.
func (s *survey) checkPeriodicity(sc Scales) (mistakes problem.Mistakes) {
	check := func(formula *expr.Node, at problem.Position, what string) {
		const rounding = 1e-9
		formula = s.g.Substitute(formula, expr.Input, func(*expr.Node) *expr.Node { return s.g.Const(0.7) })
		if !s.isPeriodic(formula, sc, rounding*s.sizeOf(formula, s.points[0], nil)) {
			mistakes = append(mistakes,
				s.MistakeAt(at, what+" is not smoothly periodic, so the solution would not be", "write it with sin and cos of the periodic axis"))
		}
	}
	if !slices.ContainsFunc(s.Axes, func(a problem.Axis) bool { return a.Periodic }) {
		return nil
	}
	for _, u := range s.Unknowns {
		if u.Guess != nil {
			check(u.Guess, u.Position, "the guess for "+u.Name)
		}
		if u.Form != nil {
			check(u.Form, u.Position, "the form of "+u.Name)
		}
	}
	for _, feature := range s.Network.Features {
		check(feature, s.Network.Keys["features"], "the feature "+s.Print(feature))
	}
	return mistakes
}

// onSide returns a formula at a pinned coordinate.
func (s *survey) onSide(n *expr.Node, side problem.Bound) *expr.Node {
	return s.g.Replace(n, s.g.Axis(side.Axis), s.g.Const(side.Lo))
}

// ordersAlong returns each unknown's highest derivative along an axis in the equations, and orderAlong the highest of all.
func (s *survey) ordersAlong(axis int) []int {
	orders := make([]int, len(s.Unknowns))
	for _, e := range s.interior() {
		for _, leaf := range e.leaves {
			orders[leaf.Index] = max(orders[leaf.Index], leaf.Order.Count(axis))
		}
	}
	return orders
}

func (s *survey) orderAlong(axis int) int { return slices.Max(s.ordersAlong(axis)) }
