package optimize

import (
	"sync"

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

// The forms, by name.
const (
	primalForm     = "primal"
	dualForm       = "dual"
	sketchedForm   = "sketched"
	matrixFreeForm = "matrix-free"
)

const (
	// mostFactored is the size of the largest matrix that a form factors.
	mostFactored = 5000
	// mostJacobianBytes bounds the dual form, which holds all of J. Beyond it, a sketch is also several times faster.
	mostJacobianBytes = 128 << 20
	// sketchSize is the number of directions in a sketch, which are too small a share of more than mostSketched weights.
	sketchSize, mostSketched = 2048, 250_000
)

// FormName returns the name of the form that NewForm picks.
func FormName(weights, rows int) string {
	if most := mostDualRows(rows); rows <= mostFactored && most < weights && 8*int64(weights)*int64(most) <= mostJacobianBytes {
		return dualForm
	}
	return tallFormName(weights)
}

// tallFormName names the form for any number of rows.
func tallFormName(weights int) string {
	switch {
	case weights <= mostFactored:
		return primalForm
	case weights <= mostSketched:
		return sketchedForm
	}
	return matrixFreeForm
}

// mostDualRows returns how far a system may outgrow its typical rows and keep the dual form.
func mostDualRows(typical int) int { return typical + typical/4 }

// NewForm returns the form that suits a system's weights and its typical number
// of rows. The system may be bound to any number of rows later. A form that is
// random calls key for a seed at each Linearize, and so keeps no state.
func NewForm(e engine.Engine, system engine.System, weights, rows int, key func() uint64) Form {
	tall := func() Form {
		switch tallFormName(weights) {
		case primalForm:
			return NewPrimal(e, system, weights)
		case sketchedForm:
			return NewSketched(e, system, weights, sketchSize, key)
		}
		return NewMatrixFree(system, weights, key)
	}
	if FormName(weights, rows) != dualForm {
		return tall()
	}
	return &dualWhileWide{system: system, mostRows: mostDualRows(rows), dual: NewDual(system), tall: sync.OnceValue(tall)}
}

// FormBytes returns about the most memory that the result of NewForm needs, with what the engine holds for it.
func FormBytes(weights, rows int) int64 {
	var bytes int64
	switch tallFormName(weights) {
	case primalForm:
		bytes = normalBytes(weights) + 8*(conjugateVectors*int64(weights)+int64(rows))
	case sketchedForm:
		bytes = SketchedBytes(weights, sketchSize)
	default:
		bytes = 8 * ((conjugateVectors+2)*int64(weights) + int64(rows))
	}
	if most := int64(mostDualRows(rows)); FormName(weights, rows) == dualForm {
		bytes += 8 * most * (int64(weights) + most)
	}
	return bytes
}

// normalBytes returns the memory of a normal matrix, its factor, and the rows of J that are being added to it.
func normalBytes(size int) int64 {
	const panelRows = 512
	return 8 * int64(size) * int64(size+panelRows)
}

// dualWhileWide leaves the dual form whenever the system has too many rows for it.
type dualWhileWide struct {
	Form     // the one in use
	system   engine.System
	mostRows int
	dual     Form
	tall     func() Form
}

func (f *dualWhileWide) Linearize(weights []float64) float64 {
	if f.Form = f.dual; f.system.Len() > f.mostRows {
		f.Form = f.tall()
	}
	return f.Form.Linearize(weights)
}

// damped is the part of a form that factors a matrix.
type damped struct {
	matrix engine.Matrix
	shift  []float64
}

func newDamped(e engine.Engine, size int) damped {
	return damped{matrix: e.NewMatrix(size), shift: make([]float64, size)}
}

// size returns the largest diagonal element.
func (d *damped) size() float64 {
	d.matrix.Diagonal(d.shift)
	return floats.Max(d.shift)
}

func (d *damped) Factor(damping float64) bool {
	for i := range d.shift {
		d.shift[i] = damping
	}
	return d.matrix.Factor(d.shift)
}
