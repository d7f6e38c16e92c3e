package optimize

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/num"
)

// GaussNewton is the Levenberg-Marquardt method with geodesic acceleration
// (Transtrum and Sethna, arXiv 1201.5885). It holds memory only: the damping,
// which is all that one step hands to the next, is its caller's.
type GaussNewton struct {
	system engine.System
	form   Form
	// The system as of the last Linearize.
	loss, size float64
	rows       []float64

	velocity, acceleration, trial []float64
	ahead, behind                 []float64
}

// NewGaussNewton prepares to optimize a system that has the given number of weights.
func NewGaussNewton(system engine.System, form Form, weights int) *GaussNewton {
	vector := func() []float64 { return make([]float64, weights) }
	return &GaussNewton{system: system, form: form, velocity: vector(), acceleration: vector(), trial: vector()}
}

// Linearize forms the normal equations at the weights, and returns the loss.
func (o *GaussNewton) Linearize(weights []float64) float64 {
	n := o.system.Len()
	for _, rows := range [...]*[]float64{&o.rows, &o.ahead, &o.behind} {
		*rows = num.Resized((*rows), n)
	}
	o.loss = o.system.Residuals(weights, o.rows)
	o.size = o.form.Linearize(weights)
	return o.loss
}

// factor returns the damping that it needed: more than was asked for where rounding makes the matrix indefinite.
func (o *GaussNewton) factor(damping float64) (used float64, ok bool) {
	// No form resolves less than this share of the matrix's size, and less than this share of the loss holds no step back.
	const ofSize, ofLoss = 1e-20, 1e-8
	used = max(damping, ofSize*o.size, ofLoss*o.loss, math.SmallestNonzeroFloat32)
	for ; used < math.MaxFloat32 && num.Finite(o.loss); used *= 10 {
		if o.form.Factor(used) {
			return used, true
		}
	}
	return damping, false
}

// Correction stores the step that the linearized system asks for under the
// given damping, and returns the share of the loss that it would remove.
func (o *GaussNewton) Correction(step, weights []float64, damping float64) (explained float64, ok bool) {
	if _, ok = o.factor(damping); !ok {
		return 0, false
	}
	if o.form.Solve(step, o.rows); o.loss == 0 {
		return 1, true
	}
	o.system.Pushforward(weights, step, o.ahead)
	return -(2*floats.Dot(o.ahead, o.rows) + floats.Dot(o.ahead, o.ahead)) / o.loss, true
}

// Scatter, right after Correction, stores the step for what that leaves of the rows, each times a sign.
// With random signs, this shows how much the correction depends on the points that were drawn.
func (o *GaussNewton) Scatter(step []float64, sign func(row int) float64) {
	for i, row := range o.rows {
		o.behind[i] = sign(i) * (row + o.ahead[i])
	}
	o.form.Solve(step, o.behind)
}

// Unresolved stores the part of a change of the weights that the last Correction would not undo, because
// its damping outweighs the change's effect on the rows. It returns the sum of squares of that effect.
// A sketch first cuts the change down to its own directions.
func (o *GaussNewton) Unresolved(part, weights, change []float64) float64 {
	if s, ok := o.form.(*sketched); ok {
		s.reduce(change)
		s.expand(change)
	}
	o.system.Pushforward(weights, change, o.ahead)
	o.form.Solve(part, o.ahead)
	floats.Add(part, change)
	o.system.Pushforward(weights, part, o.ahead)
	return floats.Dot(o.ahead, o.ahead)
}

// Step moves the weights, at which Linearize was last called, and adapts the
// damping; 0 is a start. It returns the new loss, and whether it found a lower one.
func (o *GaussNewton) Step(weights []float64, damping *float64) (loss float64, moved bool) {
	const mostTries, firstShare, afterFailure = 12, 1e-2, 8
	if *damping == 0 {
		*damping = firstShare * max(o.loss, firstShare*o.size)
	}
	for range mostTries {
		var ok bool
		if *damping, ok = o.factor(*damping); !ok {
			break
		}
		o.form.Solve(o.velocity, o.rows)
		o.accelerate(weights)
		// The shorter the step that lowers the loss, the more the next one is damped.
		for _, try := range [...]struct{ length, adapt float64 }{{1, 1.0 / 3}, {0.5, 1.5}, {0.25, 3}} {
			floats.AddScaledTo(o.trial, weights, try.length, o.velocity)
			floats.AddScaled(o.trial, try.length*try.length/2, o.acceleration)
			if loss = o.system.Residuals(o.trial, nil); loss < o.loss {
				*damping *= try.adapt
				copy(weights, o.trial)
				return loss, true
			}
		}
		*damping *= afterFailure
	}
	*damping = 0
	return o.loss, false
}

// accelerate finds how the path must bend for the rows to keep changing in a straight line.
func (o *GaussNewton) accelerate(weights []float64) {
	const probe = 0.1
	o.system.Residuals(floats.AddScaledTo(o.trial, weights, probe, o.velocity), o.ahead)
	o.system.Residuals(floats.AddScaledTo(o.trial, weights, -probe, o.velocity), o.behind)
	for i, row := range o.rows {
		o.ahead[i] = (o.ahead[i] + o.behind[i] - 2*row) / (probe * probe)
	}
	o.form.Solve(o.acceleration, o.ahead)
}

// System returns the one that is optimized.
func (o *GaussNewton) System() engine.System { return o.system }

// Rows returns those of the last Linearize.
func (o *GaussNewton) Rows() []float64 { return o.rows }

// Respond stores the step that the last Correction would have given for other rows, which is the one that undoes them.
func (o *GaussNewton) Respond(step, rows []float64) { o.form.Solve(step, rows) }

// Yield stores (JᵀJ + λI)⁻¹ force, with the matrix of the last Correction, whose form must be primal or sketched.
func (o *GaussNewton) Yield(step, force []float64) {
	o.form.(interface{ yield(step, force []float64) }).yield(step, force)
}
