package train

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
)

// switchErrors returns how far the values of formulas move if each test of the solution in them is off by its own error.
// A step of first order flips no test, and so shows none of that. It is nil if there is no such test.
func (o *Outcome) switchErrors(formulas []*expr.Node, points, values []float64) ([]float64, error) {
	const mostPoints = 16
	tests := expr.TestsOfFields(formulas...)
	if len(tests) == 0 {
		return nil, nil
	}
	g, margins, axes := expr.NewGraph(), map[*expr.Node]float64{}, len(o.Model.Names.Axes)
	for _, test := range tests {
		sides := append(g.Rewrite(test.Args, nil), g.Const(0))
		_, errors, err := o.gaugeSmooth(g.AtSomeNodes(g.Sub(sides[0], sides[1])), points[:min(len(points), mostPoints*axes)])
		if err != nil {
			return nil, err
		}
		margins[test] = slices.Max(append(slices.DeleteFunc(errors, num.NotFinite), 0))
	}
	errors := make([]float64, len(values))
	for _, sign := range []float64{-1, 1} {
		var shift func(n *expr.Node) *expr.Node
		shift = func(n *expr.Node) *expr.Node {
			if margins[n] == 0 {
				return nil
			}
			args := g.Rewrite(n.Args, shift)
			args[0] = g.Add(args[0], g.Const(sign*margins[n]))
			return g.Like(n, args...)
		}
		shifted, _, _, err := o.respond(g.Rewrite(formulas, shift), points)
		if err != nil {
			return nil, err
		}
		for i, value := range values {
			errors[i] = max(errors[i], math.Abs(shifted[i]-value))
		}
	}
	return errors, nil
}
