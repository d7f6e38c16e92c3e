package optimize

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/engine"
)

// primal factors JᵀJ itself. Where the damping is below the matrix's rounding,
// the factor is more damped, and conjugate gradients make up the difference.
type primal struct {
	damped
	conjugate
	damping    float64
	iterations int
}

// NewPrimal returns the form for a system that has more rows than weights, and few enough weights to factor.
func NewPrimal(e engine.Engine, system engine.System, weights int) Form {
	p := &primal{damped: newDamped(e, weights)}
	p.conjugate = newConjugate(system, weights, p.matrix.Solve)
	return p
}

func (p *primal) Linearize(weights []float64) float64 {
	p.weights = weights
	p.system.Normal(weights, p.matrix)
	return p.size()
}

// Factor shifts each diagonal element by at least its own rounding. That of
// the largest would smother the weights that act weakly.
func (p *primal) Factor(damping float64) bool {
	const mostIterations = 20
	tried := 0.0
	for _, rounding := range [...]float64{2e-15, 2e-14, 2e-13} {
		rounding *= math.Sqrt(float64(len(p.shift)))
		p.matrix.Diagonal(p.shift)
		for i, element := range p.shift {
			p.shift[i] = max(damping, rounding*element)
		}
		most := floats.Max(p.shift)
		if most > tried && p.matrix.Factor(p.shift) {
			p.damping, p.iterations = damping, int(min(mostIterations, math.Sqrt(most/damping)/3))
			return true
		}
		tried = most
	}
	return false
}

func (p *primal) Solve(step, rows []float64) float64 {
	const leftover = 0.2
	return p.solve(step, rows, p.damping, p.iterations, leftover)
}
