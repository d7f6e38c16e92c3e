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
	if t < 0 || len(s.Axes) > mostBalancedAxes {
		return 0
	}
	nonlinear, speed := false, 0.0
	for _, e := range s.interior() {
		for i, leaf := range e.leaves {
			if leaf.Order.Len() > 1 {
				return 0
			}
			nonlinear = nonlinear || leaf.Order.Len() == 1 && leaf.Order.Count(t) == 0 && e.partials[i].Uses(expr.Field)
		}
		if along, order := s.rates(e, t, sc); order == 1 {
			speed = max(speed, along[1])
		}
	}
	if !nonlinear {
		return 0
	}
	return speed
}

// vanishingViscosity returns the width of a shock to start from and to end at, in half lengths.
// A shock of width w is off by a squared relative error of about 0.4 w.
func (pl *Plan) vanishingViscosity() problem.Annealed {
	return problem.Annealed{Name: "shock width", From: widestJump, Value: min(widestJump, 2.5*pl.Tolerance*pl.Tolerance)}
}

// viscousTerm returns the diffusion of whatever an equation conserves. For
// q(u)_t + f(u)_x = 0 that is q_xx, written as (q'(u) u_x)_x. It picks the physical shock.
func (f *formulator) viscousTerm(e *surveyed) *expr.Node {
	g, t := f.g, timeAxis(f.Axes)
	var terms []*expr.Node
	for a, axis := range f.Axes {
		if axis.Role != problem.Space {
			continue
		}
		var slopes []*expr.Node
		for i, leaf := range e.leaves {
			if leaf.Order == expr.OrderOf(t) {
				slopes = append(slopes, g.Mul(e.partials[i], g.Field(leaf.Index, expr.OrderOf(a))))
			}
		}
		// A shock between states that differ by the speed c has the width 4 viscosity / c.
		size := f.shockSpeed / 4 * halfLength(axis) * halfLength(axis) / halfLength(f.Problem.Axes[t])
		terms = append(terms, g.Scale(size, g.Derivative(g.Sum(slopes...), a)))
	}
	return g.Mul(f.shockWidth, g.Sum(terms...))
}

// easing returns the factor by which a steady nonlinear problem's diffusion is
// raised at first, so that training follows its solution from an easy one. It is 1 for other problems.
func (s *survey) easing(sc Scales) float64 {
	const easyPeclet = 25
	nonlinear := slices.ContainsFunc(s.interior(), func(e *surveyed) bool {
		for i, leaf := range e.leaves {
			if leaf.Order.Len() == 1 && e.partials[i].Uses(expr.Field) {
				return true
			}
		}
		return false
	})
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
