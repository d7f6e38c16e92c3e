package optimize

import (
	"gonum.org/v1/gonum/floats"
)

const remembered = 64

type quasiNewton struct {
	steps, changes            [remembered][]float64
	curvatures, alphas        [remembered]float64
	gradient, next, direction []float64
}

func newQuasiNewton(n int) *quasiNewton {
	q := &quasiNewton{gradient: make([]float64, n), next: make([]float64, n), direction: make([]float64, n)}
	for i := range q.steps {
		q.steps[i], q.changes[i] = make([]float64, n), make([]float64, n)
	}
	return q
}

func (q *quasiNewton) polish(o *GaussNewton, weights []float64, count int) float64 {
	copy(weights, o.trial)
	loss := o.system.Gradient(weights, q.gradient)
	pairs := 0
	for range count {
		d := floats.ScaleTo(q.direction, -1, q.gradient)
		for i := pairs - 1; i >= 0; i-- {
			q.alphas[i] = floats.Dot(q.steps[i], d) / q.curvatures[i]
			floats.AddScaled(d, -q.alphas[i], q.changes[i])
		}
		o.matrix.Solve(d)
		for i := range pairs {
			floats.AddScaled(d, q.alphas[i]-floats.Dot(q.changes[i], d)/q.curvatures[i], q.steps[i])
		}
		slope := 2 * floats.Dot(d, q.gradient)
		length, found := 1.0, false
		for range 5 {
			l := o.system.Gradient(floats.AddScaledTo(o.trial, weights, length, d), q.next)
			if l < loss {
				loss, found = l, true
				break
			}
			guess := -slope * length * length / (2 * (l - loss - slope*length))
			if !(guess > 0.1*length) {
				guess = 0.1 * length
			}
			length = guess
		}
		if !found {
			break
		}
		floats.ScaleTo(q.steps[pairs], length, d)
		floats.SubTo(q.changes[pairs], q.next, q.gradient)
		if q.curvatures[pairs] = floats.Dot(q.steps[pairs], q.changes[pairs]); q.curvatures[pairs] > 0 {
			pairs++
		}
		copy(weights, o.trial)
		copy(q.gradient, q.next)
	}
	return loss
}
