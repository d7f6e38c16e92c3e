package optimize

import (
	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/engine"
)

// primal factors JᵀJ itself.
type primal struct {
	damped
	system            engine.System
	weights, gradient []float64
}

// NewPrimal returns the form for a system that has more rows than weights, and few enough weights to factor.
func NewPrimal(e engine.Engine, system engine.System, weights int) Form {
	return &primal{damped: newDamped(e, weights), system: system, gradient: make([]float64, weights)}
}

func (p *primal) Linearize(weights []float64) float64 {
	p.weights = weights
	p.system.Normal(weights, p.matrix)
	return p.size()
}

func (p *primal) Solve(step, rows []float64) float64 {
	p.system.Pullback(p.weights, rows, p.gradient)
	p.matrix.Solve(floats.ScaleTo(step, -1, p.gradient))
	return -floats.Dot(step, p.gradient)
}
