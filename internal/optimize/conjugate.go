package optimize

import (
	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/num"
)

// conjugate solves the damped normal equations by conjugate gradients. It takes
// products with J and Jᵀ apart, so the rounding in JᵀJ does not limit it.
type conjugate struct {
	system engine.System
	// precondition multiplies a vector by about (JᵀJ + λI)⁻¹.
	precondition func(vector []float64)

	weights, rows                          []float64
	gradient, residual, direction, product []float64
}

// conjugateVectors counts the vectors of the size of the weights that conjugate and the engine's Pushforward hold.
const conjugateVectors = 8

func newConjugate(system engine.System, weights int, precondition func([]float64)) conjugate {
	vector := func() []float64 { return make([]float64, weights) }
	return conjugate{system: system, precondition: precondition, gradient: vector(), residual: vector(), direction: vector(), product: vector()}
}

// solve is a Form's Solve. It ends early once no more than a share of the rows' sum of squares
// is left over. With one iteration or none, it takes the preconditioner for exact.
func (c *conjugate) solve(step, rows []float64, damping float64, iterations int, leftover float64) float64 {
	const tolerance = 1e-6
	c.system.Pullback(c.weights, rows, c.gradient)
	c.precondition(floats.ScaleTo(c.direction, -1, c.gradient))
	size := -floats.Dot(c.gradient, c.direction)
	if iterations <= 1 {
		copy(step, c.direction)
		return size
	}
	clear(step)
	floats.ScaleTo(c.residual, -1, c.gradient)
	c.rows = num.Resized(c.rows, len(rows))
	wanted := (1 - leftover) * floats.Dot(rows, rows)
	for enough := tolerance * tolerance * size; size > enough; {
		c.system.Pushforward(c.weights, c.direction, c.rows)
		length := size / (floats.Dot(c.rows, c.rows) + damping*floats.Dot(c.direction, c.direction))
		floats.AddScaled(step, length, c.direction)
		if iterations, wanted = iterations-1, wanted-length*size; iterations == 0 || wanted <= 0 {
			break
		}
		c.system.Pullback(c.weights, c.rows, c.product)
		floats.AddScaled(c.product, damping, c.direction)
		floats.AddScaled(c.residual, -length, c.product)

		copy(c.product, c.residual)
		c.precondition(c.product)
		before := size
		size = floats.Dot(c.residual, c.product)
		floats.AddScaledTo(c.direction, c.product, size/before, c.direction)
	}
	return -floats.Dot(step, c.gradient)
}
