package optimize

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/engine"
)

// refined is the part of a form that solves with a factor of JᵀJ. Where the damping is below
// the matrix's rounding, the factor is more damped, and conjugate gradients make up the difference.
type refined struct {
	damped
	conjugate
	damping    float64
	iterations int
	// by is the sketch, if the matrix has one.
	by *engine.Sketch
}

// Factor shifts each diagonal element by at least its own rounding. That of
// the largest would smother the weights that act weakly.
func (r *refined) Factor(damping float64) bool {
	const mostIterations = 20
	tried := 0.0
	// The rounding is a guess, which grows for as long as the matrix seems indefinite.
	for _, rounding := range [...]float64{2e-15, 2e-14, 2e-13} {
		rounding *= math.Sqrt(float64(len(r.shift)))
		r.matrix.Diagonal(r.shift)
		for i, element := range r.shift {
			r.shift[i] = max(damping, rounding*element)
		}
		most := floats.Max(r.shift)
		if addDecay(r.shift, r.system, r.by); most > tried && r.matrix.Factor(r.shift) {
			r.damping, r.iterations = damping, int(min(mostIterations, math.Sqrt(most/damping)/3))
			return true
		}
		tried = most
	}
	return false
}

func (r *refined) Solve(step, rows []float64) float64 {
	const leftover = 0.05
	return r.solve(step, rows, r.damping, r.iterations, leftover)
}

func (r *refined) yield(step, force []float64) {
	copy(step, force)
	r.precondition(step)
}
