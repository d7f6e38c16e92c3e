package optimize

import (
	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/num"
)

// dual uses (JᵀJ + λI)⁻¹Jᵀ = Jᵀ(JJᵀ + λI)⁻¹, and so factors a matrix of the size of the rows.
type dual struct {
	damped
	system         engine.System
	weights, seeds []float64
	damping        float64
}

// NewDual returns the form for a system that has fewer rows than weights, and few enough rows to factor.
func NewDual(system engine.System) Form { return &dual{system: system} }

// Linearize returns the trace, which bounds the diagonal of JᵀJ. The diagonal of
// JJᵀ would not do: it shrinks as the same loss is spread over more rows.
func (d *dual) Linearize(weights []float64) float64 {
	rows := d.system.Len()
	d.weights, d.shift, d.seeds = weights, num.Resized(d.shift, rows), num.Resized(d.seeds, rows)
	d.matrix = d.system.DualNormal(weights)
	d.matrix.Diagonal(d.shift)
	return floats.Sum(d.shift)
}

func (d *dual) Factor(damping float64) bool {
	d.damping = damping
	return d.damped.Factor(damping)
}

func (d *dual) Solve(step, rows []float64) float64 {
	d.matrix.Solve(floats.ScaleTo(d.seeds, -1, rows))
	d.system.Pullback(d.weights, d.seeds, step)
	// J step is -rows - λ seeds.
	return floats.Dot(rows, rows) + d.damping*floats.Dot(rows, d.seeds)
}
