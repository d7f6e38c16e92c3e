package train

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/problem"
)

// A shock sits where conservation puts it. A network cannot shift a thin shock
// without large residuals on the way, so the linearized estimate overlooks a
// misplaced one. The mass that the residual creates shows it.

// leakage returns the most mass that any of the term's leaks creates in
// control volumes: a few slices of space, from the start of time to a few moments.
func (s *termSampler) leakage(leaks []float64, axes []problem.Axis) float64 {
	const parts, moments = 3, 8 // an odd number keeps a shock at rest in the middle within one slice
	if len(s.Leaks) == 0 {
		return 0
	}
	bin := func(role problem.Role, bins int) func(point []float64) int {
		a := slices.IndexFunc(axes, func(axis problem.Axis) bool { return axis.Role == role })
		return func(point []float64) int {
			return min(bins-1, int(float64(bins)*(point[a]-axes[a].Lo)/(axes[a].Hi-axes[a].Lo)))
		}
	}
	part, moment := bin(problem.Space, parts), bin(problem.Time, moments)
	most := 0.0
	for leak := range slices.Chunk(leaks[:len(s.Leaks)*len(s.inside)], len(s.inside)) {
		var created [moments][parts]float64
		for p, value := range leak {
			if point := s.candidates[p*s.stride:]; s.inside[p] {
				created[moment(point)][part(point)] += s.cloud.Volumes[p] * value
			}
		}
		var held [parts]float64
		square := 0.0
		for _, during := range created {
			total := 0.0
			for i, mass := range during {
				held[i] += mass
				total += math.Abs(held[i])
			}
			square += total * total / moments
		}
		most = max(most, math.Sqrt(square))
	}
	return most
}

// shockError returns the mean square error, relative to the solution's size, if the
// mass leaked in the last adaptive draw has all gone into moving sharp fronts.
func (s *sampler) shockError() float64 {
	// A front takes up mass by its jump, which in a system can be several times smaller than the field's range.
	const leastSharpness, weakness, jump = 20, 4, 2
	mass, sharpness := 0.0, s.terms[0].sharpness
	if !(sharpness > leastSharpness) {
		return 0
	}
	for i := range s.terms {
		mass += weakness * s.terms[i].leaked
	}
	// The error grows with the shift itself while that is within the front's width, and then with its root.
	return min(mass*mass*sharpness, jump*mass)
}
