package plan

import (
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// indicators returns, for each value of a discrete parameter, the formula that is 1 at it and 0 at the others.
func indicators(g *expr.Graph, axes []problem.Axis, axis int) []*expr.Node {
	numbers := axes[axis].Values.Numbers
	formulas := make([]*expr.Node, len(numbers))
	below := g.Const(0)
	for i, number := range numbers {
		upTo := g.Const(1)
		if i+1 < len(numbers) {
			upTo = g.Less(g.Axis(axis), g.Const((number+numbers[i+1])/2))
		}
		formulas[i], below = g.Sub(upTo, below), upTo
	}
	return formulas
}

// tableInputs returns an indicator for each combination of an unknown's discrete axes.
func (f *formulator) tableInputs(u problem.Unknown) (inputs []*expr.Node) {
	for _, combination := range problem.Combinations(f.Axes, u.Of) {
		var factors []*expr.Node
		for i, axis := range u.Of {
			factors = append(factors, indicators(f.g, f.Axes, axis)[combination[i]])
		}
		inputs = append(inputs, f.g.Product(factors...))
	}
	return inputs
}
