package kernel

import "math"

type cholesky struct {
	factor triangle
}

func (m *Symmetric) prepareCholesky() { m.factor = Aligned[float64](len(m.upper)) }

func (m *Symmetric) u(i, j int) *float64 { return &m.factor.band(j/side, i)[j%side] }

// Factor finds the Cholesky factor of M + diag(shift), and reports whether that
// matrix is positive definite.
func (m *Symmetric) Factor(shift []float64) bool {
	for j := range m.n {
		for i := 0; i <= j; i++ {
			sum := m.At(i, j)
			for k := range i {
				sum -= *m.u(k, i) * *m.u(k, j)
			}
			if i < j {
				*m.u(i, j) = sum / *m.u(i, i)
			} else if sum += shift[i]; sum > 0 {
				*m.u(i, i) = math.Sqrt(sum)
			} else {
				return false
			}
		}
	}
	return true
}

// Solve replaces x with the solution for the last factor.
func (m *Symmetric) Solve(x []float64) {
	for j := range m.n {
		for i := range j {
			x[j] -= *m.u(i, j) * x[i]
		}
		x[j] /= *m.u(j, j)
	}
	for j := m.n - 1; j >= 0; j-- {
		x[j] /= *m.u(j, j)
		for i := range j {
			x[i] -= *m.u(i, j) * x[j]
		}
	}
}
