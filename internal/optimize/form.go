package optimize

import (
	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/engine"
)

// Form is one way to solve the damped normal equations of a system.
type Form interface {
	// Linearize prepares to solve at the weights, which must not change until the
	// last Solve. It returns the size of JᵀJ: about its largest diagonal element.
	Linearize(weights []float64) float64
	// Factor sets the damping λ, and reports whether it is large enough to solve with.
	Factor(damping float64) bool
	// Solve stores -(JᵀJ + λI)⁻¹ Jᵀ rows, or the form's approximation of it. It
	// returns -step·Jᵀrows, which measures the gain that the step promises.
	Solve(step, rows []float64) float64
}

// primal factors JᵀJ itself.
type primal struct {
	system                   engine.System
	matrix                   engine.Matrix
	weights, shift, gradient []float64
}

// NewPrimal returns the form for a system that has more rows than weights, and few enough weights to factor.
func NewPrimal(e engine.Engine, system engine.System, weights int) Form {
	return &primal{system: system, matrix: e.NewMatrix(weights), shift: make([]float64, weights), gradient: make([]float64, weights)}
}

func (p *primal) Linearize(weights []float64) float64 {
	p.weights = weights
	p.system.Normal(weights, p.matrix)
	p.matrix.Diagonal(p.shift)
	return floats.Max(p.shift)
}

func (p *primal) Factor(damping float64) bool {
	for i := range p.shift {
		p.shift[i] = damping
	}
	return p.matrix.Factor(p.shift)
}

func (p *primal) Solve(step, rows []float64) float64 {
	p.system.Pullback(p.weights, rows, p.gradient)
	p.matrix.Solve(floats.ScaleTo(step, -1, p.gradient))
	return -floats.Dot(step, p.gradient)
}
