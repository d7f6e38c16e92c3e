package optimize

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/engine"
)

// matrixFreeVectors counts the vectors of the size of the weights that the form and the engine's Pushforward hold.
const matrixFreeVectors = 10

// matrixFree solves by conjugate gradients, from products with J and Jᵀ alone.
// The preconditioner is a power of the damped diagonal of JᵀJ, as in Martens,
// "Deep learning via Hessian-free optimization", ICML 2010.
type matrixFree struct {
	system  engine.System
	random  keyedRandom
	damping float64

	weights, rows                          []float64
	diagonal, preconditioner               []float64
	gradient, residual, direction, product []float64
}

// NewMatrixFree returns the form that stores no matrix. Its iterations are
// capped, so its steps fall short of the exact ones where the damping is small.
func NewMatrixFree(system engine.System, weights int, key func() uint64) Form {
	vector := func() []float64 { return make([]float64, weights) }
	return &matrixFree{
		system: system, random: newKeyedRandom(key), diagonal: vector(), preconditioner: vector(),
		gradient: vector(), residual: vector(), direction: vector(), product: vector(),
	}
}

// Linearize estimates the diagonal as the mean square of Jᵀz, for random signs z.
func (m *matrixFree) Linearize(weights []float64) float64 {
	const probes = 8
	m.weights, m.rows = weights, resized(m.rows, m.system.Len())
	m.random.reseed()
	clear(m.diagonal)
	for range probes {
		for i := range m.rows {
			m.rows[i] = m.random.sign()
		}
		m.system.Pullback(weights, m.rows, m.product)
		for i, x := range m.product {
			m.diagonal[i] += x * x / probes
		}
	}
	return floats.Max(m.diagonal)
}

func (m *matrixFree) Factor(damping float64) bool {
	m.damping = damping
	for i, d := range m.diagonal {
		root := math.Sqrt(d + damping)
		m.preconditioner[i] = 1 / (root * math.Sqrt(root))
	}
	return floats.Sum(m.preconditioner) < math.Inf(1)
}

func (m *matrixFree) Solve(step, rows []float64) float64 {
	const mostIterations, tolerance = 50, 1e-6
	m.system.Pullback(m.weights, rows, m.gradient)
	clear(step)
	floats.ScaleTo(m.residual, -1, m.gradient)
	size := floats.Dot(m.residual, floats.MulTo(m.direction, m.preconditioner, m.residual))
	enough := tolerance * tolerance * size
	for i := 0; i < mostIterations && size > enough; i++ {
		m.system.Pushforward(m.weights, m.direction, m.rows)
		m.system.Pullback(m.weights, m.rows, m.product)
		floats.AddScaled(m.product, m.damping, m.direction)
		length := size / (floats.Dot(m.rows, m.rows) + m.damping*floats.Dot(m.direction, m.direction))
		floats.AddScaled(step, length, m.direction)
		floats.AddScaled(m.residual, -length, m.product)

		preconditioned, before := floats.MulTo(m.product, m.preconditioner, m.residual), size
		size = floats.Dot(m.residual, preconditioned)
		floats.AddScaledTo(m.direction, preconditioned, size/before, m.direction)
	}
	return -floats.Dot(step, m.gradient)
}
