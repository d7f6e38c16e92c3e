package plan

import (
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// tableInputs returns an indicator for each combination of an unknown's discrete axes.
func (f *formulator) tableInputs(u problem.Unknown) (inputs []*expr.Node) {
	for _, combination := range problem.Combinations(f.Axes, u.Of) {
		var factors []*expr.Node
		for i, axis := range u.Of {
			factors = append(factors, f.Axes[axis].Values.Indicators(f.g, axis)[combination[i]])
		}
		inputs = append(inputs, f.g.Product(factors...))
	}
	return inputs
}
