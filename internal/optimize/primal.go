package optimize

import (
	"github.com/gridless-pde/gridless/internal/engine"
)

// primal factors JᵀJ itself.
type primal struct{ refined }

// NewPrimal returns the form for a system that has more rows than weights, and few enough weights to factor.
func NewPrimal(e engine.Engine, system engine.System, weights int) Form {
	p := &primal{refined{damped: newDamped(e, weights)}}
	p.conjugate = newConjugate(system, weights, p.matrix.Solve)
	return p
}

func (p *primal) Linearize(weights []float64) float64 {
	p.weights = weights
	p.system.Normal(weights, p.matrix)
	return p.size()
}
