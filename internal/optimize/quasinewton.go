package optimize

import (
	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/num"
)

// Search is what a quasi-Newton method knows at the present weights and points.
type Search struct {
	Loss float64
	// Gradient is Jᵀr, that of half the loss, and Direction is -H times it.
	Gradient, Direction []float64

	trial, trialGradient, step, change []float64
}

// inverseHessian is an approximation H that steps improve.
type inverseHessian interface {
	// reset forgets all steps, and reports whether there were any.
	reset() bool
	// aim sets the search's direction from its gradient.
	aim(s *Search)
	// learn takes in a step, of length times the search's direction, and the change
	// that it made to the gradient. Then it aims from the search's gradient, which is the new one.
	learn(s *Search, length float64, step, change []float64)
}

// QuasiNewton takes steps of L-BFGS or self-scaled Broyden. It only refers to their state, and costs nothing to make.
type QuasiNewton struct {
	system  engine.System
	search  *Search
	inverse inverseHessian
}

// Begin returns the loss at the weights. It must come before the first step, and
// after any change to the points, slots or weights. What earlier steps taught is kept.
func (q QuasiNewton) Begin(weights []float64) float64 {
	s := q.search
	s.Gradient, s.Direction = num.Resized(s.Gradient, len(weights)), num.Resized(s.Direction, len(weights))
	s.Loss = q.system.Gradient(weights, s.Gradient)
	q.inverse.aim(s)
	return s.Loss
}

// Step moves the weights, and returns the new loss and whether it found a lower
// one. If the line search fails, it forgets all steps and tries once more.
func (q QuasiNewton) Step(weights []float64) (loss float64, moved bool) {
	if moved = q.advance(weights); !moved && q.inverse.reset() {
		q.inverse.aim(q.search)
		moved = q.advance(weights)
	}
	return q.search.Loss, moved
}

func (q QuasiNewton) advance(weights []float64) bool {
	s := q.search
	for _, vector := range [...]*[]float64{&s.trial, &s.trialGradient, &s.step, &s.change} {
		*vector = num.Resized(*vector, len(weights))
	}
	found, ok := searchLine(probe{0, s.Loss / 2, floats.Dot(s.Gradient, s.Direction)}, func(length float64) probe {
		loss := q.system.Gradient(floats.AddScaledTo(s.trial, weights, length, s.Direction), s.trialGradient)
		return probe{length, loss / 2, floats.Dot(s.trialGradient, s.Direction)}
	})
	if !ok {
		return false
	}
	floats.ScaleTo(s.step, found.length, s.Direction)
	floats.SubTo(s.change, s.trialGradient, s.Gradient)
	copy(weights, s.trial)
	copy(s.Gradient, s.trialGradient)
	s.Loss = 2 * found.value
	q.inverse.learn(s, found.length, s.step, s.change)
	return true
}
