package cuda

import (
	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/cusource"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/nvidia"
)

// matrix is an engine.Matrix on the device.
type matrix struct {
	*Engine
	size                     int
	elements, factor, vector nvidia.Array[float64]
	// inverse is that of the factor, once that has been solved with more than patientSolves times.
	inverse nvidia.Array[float64]
	solves  int
	pivots  []float64
}

// NewMatrix implements engine.Engine.
func (e *Engine) NewMatrix(size int) engine.Matrix {
	m := &matrix{Engine: e}
	m.zero(size)
	return m
}

func (m *matrix) zero(size int) {
	m.size = size
	m.elements.Zero(m.device, size*aligned(size))
	m.vector.Reserve(m.device, 2*size)
}

func (m *matrix) view(a *nvidia.Array[float64]) nvidia.Matrix {
	return nvidia.Matrix{Address: a.At(0), Rows: m.size, Columns: m.size, Pitch: aligned(m.size)}
}

func (m *matrix) Diagonal(dst []float64) { m.diagonalOf(&m.elements, dst) }

func (m *matrix) diagonalOf(a *nvidia.Array[float64], dst []float64) {
	m.diagonal.Argument = squareJob{Matrix: a.At(0), Diagonal: m.vector.At(0), Size: m.size, Pitch: aligned(m.size)}
	launchOver(m.diagonal, m.size)
	m.vector.Get(m.device, dst[:m.size], 0)
}

func (m *matrix) Factor(shift []float64) bool {
	if m.stopped() {
		return false
	}
	m.solves = 0
	m.vector.Set(m.device, shift)
	m.factor.Reserve(m.device, m.size*aligned(m.size))
	m.shift.Argument = squareJob{Matrix: m.elements.At(0), Copy: m.factor.At(0), Diagonal: m.vector.At(0), Size: m.size, Pitch: aligned(m.size)}
	m.shift.Launch(m.size, cusource.VectorThreads, 0)
	if !m.device.Cholesky(m.view(&m.factor)) {
		return false
	}
	// cuSOLVER does not report every pivot that is not a number.
	m.pivots = append(m.pivots[:0], shift...)
	m.diagonalOf(&m.factor, m.pivots)
	return num.Finite(floats.Sum(m.pivots))
}

// patientSolves take about as long as inverting the factor, after which a solve is two quick products.
const patientSolves = 3

func (m *matrix) Solve(x []float64) {
	if m.solves++; m.solves == patientSolves+1 {
		m.inverse.Reserve(m.device, m.size*aligned(m.size))
		m.identity.Argument = squareJob{Copy: m.inverse.At(0), Size: m.size, Pitch: aligned(m.size)}
		m.identity.Launch(m.size, cusource.VectorThreads, 0)
		m.device.Divide(m.view(&m.inverse), m.view(&m.factor))
	}
	if m.vector.Set(m.device, x); m.solves <= patientSolves {
		m.device.Solve(m.view(&m.factor), m.vector.At(0))
	} else {
		m.device.Multiply(m.vector.At(m.size), m.view(&m.inverse), false, m.vector.At(0))
		m.device.Multiply(m.vector.At(0), m.view(&m.inverse), true, m.vector.At(m.size))
	}
	m.vector.Get(m.device, x, 0)
}
