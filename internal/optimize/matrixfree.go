package optimize

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/num"
)

// matrixFree solves by conjugate gradients, from products with J and Jᵀ alone.
// The preconditioner is a power of the damped diagonal of JᵀJ, as in Martens,
// "Deep learning via Hessian-free optimization", ICML 2010.
type matrixFree struct {
	conjugate
	random  keyedRandom
	damping float64

	diagonal, preconditioner []float64
}

// NewMatrixFree returns the form that stores no matrix. Its iterations are
// capped, so its steps fall short of the exact ones where the damping is small.
func NewMatrixFree(system engine.System, weights int, key func() uint64) Form {
	m := &matrixFree{random: newKeyedRandom(key), diagonal: make([]float64, weights), preconditioner: make([]float64, weights)}
	m.conjugate = newConjugate(system, weights, func(vector []float64) { floats.Mul(vector, m.preconditioner) })
	return m
}

// Linearize estimates the diagonal as the mean square of Jᵀz, for random signs z.
func (m *matrixFree) Linearize(weights []float64) float64 {
	const probes = 8
	m.weights, m.rows = weights, num.Resized(m.rows, m.system.Len())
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
	return num.Finite(floats.Sum(m.preconditioner))
}

func (m *matrixFree) Solve(step, rows []float64) float64 {
	const iterations = 50
	return m.solve(step, rows, m.damping, iterations, 0)
}
