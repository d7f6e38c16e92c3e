package plan

import (
	"math"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// easing returns the factor by which a steady nonlinear problem's diffusion is
// raised at first, so that training follows its solution from an easy one. It is 1 for other problems.
func (s *survey) easing(sc Scales) float64 {
	const easyPeclet = 25
	nonlinear := s.convectsItself()
	factor := 1.0
	for a, axis := range s.Axes {
		if nonlinear && problem.TimeAxis(s.Axes) < 0 && len(s.Annealed) == 0 {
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
	return f.g.Substitute(residual, expr.Field, func(leaf *expr.Node) *expr.Node {
		if leaf.Order.Len() == 2 {
			return f.g.Mul(f.easingFactor, leaf)
		}
		return nil
	})
}
