package plan

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// shockSpeed returns, for a problem whose waves can break, their speed in half
// lengths of space for a half length of time, and else 0. They can in equations
// of first order whose speeds depend on the solution.
func (s *survey) shockSpeed(sc Scales) float64 {
	t := timeAxis(s.Axes)
	if t < 0 || len(s.Axes) > mostBalancedAxes || !s.convectsItself() {
		return 0
	}
	speed := 0.0
	for _, e := range s.interior() {
		if slices.ContainsFunc(e.leaves, func(leaf *expr.Node) bool { return leaf.Order.Len() > 1 }) {
			return 0
		}
		if along, order := s.rates(e, t, sc); order == 1 {
			speed = max(speed, along[1])
		}
	}
	return speed
}

// convectsItself reports whether the coefficient of some slope in space depends on the solution.
func (s *survey) convectsItself() bool {
	t := timeAxis(s.Axes)
	return slices.ContainsFunc(s.interior(), func(e *surveyed) bool {
		for i, leaf := range e.leaves {
			if leaf.Order.Len() == 1 && leaf.Order.Count(t) == 0 && e.partials[i].Uses(expr.Field) {
				return true
			}
		}
		return false
	})
}

// vanishingViscosity returns the width of a shock to start from and to end at, in half lengths.
// A shock of width w is off by a squared relative error of about 0.4 w.
func (pl *Plan) vanishingViscosity() problem.Annealed {
	return problem.Annealed{Name: "shock width", From: widestJump, Value: min(widestJump, 2.5*pl.Tolerance*pl.Tolerance)}
}

// viscousTerm returns the diffusion of whatever an equation conserves, which picks the physical shock.
func (f *formulator) viscousTerm(e *surveyed) *expr.Node {
	g, t := f.g, timeAxis(f.Axes)
	var terms []*expr.Node
	for a, axis := range f.Axes {
		if axis.Role != problem.Space {
			continue
		}
		// A shock between states that differ by the speed c has the width 4 viscosity / c.
		size := f.shockSpeed / 4 * halfLength(axis) * halfLength(axis) / halfLength(f.Problem.Axes[t])
		terms = append(terms, g.Scale(size, g.Derivative(f.conservedSlope(e, a), a)))
	}
	return g.Mul(f.shockWidth, g.Sum(terms...))
}

// easing returns the factor by which a steady nonlinear problem's diffusion is
// raised at first, so that training follows its solution from an easy one. It is 1 for other problems.
func (s *survey) easing(sc Scales) float64 {
	const easyPeclet = 25
	nonlinear := s.convectsItself()
	factor := 1.0
	for a, axis := range s.Axes {
		if nonlinear && timeAxis(s.Axes) < 0 && len(s.Annealed) == 0 {
			factor = max(factor, sc.Layers[a]*halfLength(axis)/easyPeclet)
		}
	}
	if factor < 2 || math.IsInf(factor, 0) {
		return 1
	}
	return factor
}

// eased multiplies an equation's second derivatives by the present easing.
func (f *formulator) eased(residual *expr.Node) *expr.Node {
	return substitute(f.g, residual, expr.Field, func(leaf *expr.Node) *expr.Node {
		if leaf.Order.Len() == 2 {
			return f.g.Mul(f.easingFactor, leaf)
		}
		return nil
	})
}
