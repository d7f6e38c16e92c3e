package optimize

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/tune"
)

// GaussNewton is the Levenberg-Marquardt method with geodesic acceleration
// (Transtrum and Sethna, arXiv 1201.5885). It holds memory only: the damping,
// which is all that one step hands to the next, is its caller's.
type GaussNewton struct {
	system engine.System
	matrix engine.Matrix
	// The system as of the last Linearize.
	loss           float64
	rows, gradient []float64
	largest        float64 // on the diagonal of JᵀJ

	shift, velocity, acceleration, trial []float64
	ahead, behind                        []float64
	memory                               *quasiNewton
	// Precise is the relative step of the difference that gives the curvature.
	probe float64
}

// NewGaussNewton prepares to optimize a system of the engine that has the given number of weights.
func NewGaussNewton(e engine.Engine, system engine.System, weights int) *GaussNewton {
	vector := func() []float64 { return make([]float64, weights) }
	return &GaussNewton{
		system: system, matrix: e.NewMatrix(weights), probe: 0.1, memory: newQuasiNewton(weights),
		gradient: vector(), shift: vector(), velocity: vector(), acceleration: vector(), trial: vector(),
	}
}

// Linearize forms the normal equations at the weights, and returns the loss.
func (o *GaussNewton) Linearize(weights []float64) float64 {
	n := o.system.Len()
	for _, rows := range []*[]float64{&o.rows, &o.ahead, &o.behind} {
		*rows = slices.Grow((*rows)[:0], n)[:n]
	}
	o.loss = o.system.Residuals(weights, o.rows)
	o.system.Pullback(weights, o.rows, o.gradient)
	o.system.Normal(weights, o.matrix)
	o.matrix.Diagonal(o.shift)
	o.largest = floats.Max(o.shift)
	return o.loss
}

// solve stores the damped Gauss-Newton step, and returns the damping that it
// needed: more than was asked for where rounding makes the matrix indefinite.
func (o *GaussNewton) solve(step []float64, damping float64) (used float64, ok bool) {
	const rounding = 1e-17
	for used = max(damping, rounding*o.largest, math.SmallestNonzeroFloat32); used < math.MaxFloat32 && !math.IsNaN(o.loss); used *= 10 {
		for i := range o.shift {
			o.shift[i] = used
		}
		if o.matrix.Factor(o.shift) {
			floats.ScaleTo(step, -1, o.gradient)
			o.matrix.Solve(step)
			return used, true
		}
	}
	return damping, false
}

// Correction stores the step that the linearized system asks for under the
// given damping, and returns the share of the loss that it would remove.
func (o *GaussNewton) Correction(step []float64, damping float64) (explained float64, ok bool) {
	if damping, ok = o.solve(step, damping); !ok {
		return 0, false
	}
	if o.loss == 0 {
		return 1, true
	}
	return (damping*floats.Dot(step, step) - floats.Dot(o.gradient, step)) / o.loss, true
}

// Step moves the weights, at which Linearize was last called, and adapts the
// damping; 0 is a start. It returns the new loss, and whether it found a lower one.
func (o *GaussNewton) Step(weights []float64, damping *float64) (loss float64, moved bool) {
	const mostTries = 12
	if *damping == 0 {
		*damping = tune.Get("DAMP0", 1e-2) * max(o.loss, 1e-2*o.largest)
	}
	for range mostTries {
		var ok bool
		if *damping, ok = o.solve(o.velocity, *damping); !ok {
			break
		}
		o.accelerate(weights)
		for _, try := range [...]struct{ length, adapt float64 }{{1, tune.Get("DOWN", 1.0/3)}, {0.5, 1.5}, {0.25, 3}} {
			floats.AddScaledTo(o.trial, weights, try.length, o.velocity)
			floats.AddScaled(o.trial, try.length*try.length/2, o.acceleration)
			if loss = o.system.Residuals(o.trial, nil); loss < o.loss {
				*damping *= try.adapt
				if inner := int(tune.Get("INNER", 0)); inner > 0 {
					return o.memory.polish(o, weights, inner), true
				}
				copy(weights, o.trial)
				return loss, true
			}
		}
		*damping *= 8
	}
	*damping = 0
	return o.loss, false
}

// accelerate finds how the path must bend for the rows to keep changing in a straight line.
func (o *GaussNewton) accelerate(weights []float64) {
	o.system.Residuals(floats.AddScaledTo(o.trial, weights, o.probe, o.velocity), o.ahead)
	o.system.Residuals(floats.AddScaledTo(o.trial, weights, -o.probe, o.velocity), o.behind)
	for i, row := range o.rows {
		o.ahead[i] = (2*row - o.ahead[i] - o.behind[i]) / (o.probe * o.probe)
	}
	o.system.Pullback(weights, o.ahead, o.acceleration)
	o.matrix.Solve(o.acceleration)
}
