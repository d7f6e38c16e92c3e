package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/problem"
)

// A front sits where conservation puts it. A network cannot shift a thin front
// without large residuals on the way, so the correction overlooks a misplaced
// one. The mass that the residual still creates after the correction shows it.

// moments is the number of parts into which time is divided.
const moments = 8

// frontError returns the root mean square error, relative to the solution's size, if that mass has all gone into moving fronts.
func (t *trainer) frontError() float64 {
	e, terms := t.estimator, t.sampler.terms
	if len(terms[0].Leaks) == 0 {
		return 0
	}
	if e.leaks == nil {
		e.leaks = t.compileLeaks()
	}
	t.bind(e.leaks)
	values, slopes := t.differ(e.leaks, e.correction)
	var masses, uncorrected, sharpness [moments]float64
	var carried float64
	for i := range terms {
		term, points := &terms[i], t.Points[i]
		count := len(points) / term.stride
		var most, mostBefore [moments]float64
		for range term.Leaks {
			after, before := term.leakage(points, values, slopes, 1, t.formulation.Axes), term.leakage(points, values, slopes, 0, t.formulation.Axes)
			for moment := range moments {
				most[moment], mostBefore[moment] = max(most[moment], after[moment]), max(mostBefore[moment], before[moment])
			}
			values, slopes = values[count:], slopes[count:]
		}
		if i == 0 {
			sharpness, carried = term.sharpness(points, values[:count], t.formulation.Axes), term.carriedShare(points, values, t.formulation.Axes)
		}
		floats.Add(masses[:], most[:])
		floats.Add(uncorrected[:], mostBefore[:])
		rest := count * (1 + len(term.ConservedSlopes))
		values, slopes = values[rest:], slopes[rest:]
	}
	// The error grows with the shift itself while that is within the front's width, and then with its root.
	const largestJump = 2
	square := 0.0
	for moment, mass := range masses {
		// The correction holds for shifts far within a front's width. Beyond them it can balance
		// the points' sum without moving anything, so part of the present leak counts too.
		const part, farWithin = 0.3, 0.03
		if before := uncorrected[moment]; terms[0].Relieved {
			mass = max(mass, part*before*min(1, before/carried*sharpness[moment]/farWithin))
		}
		mass /= carried
		square += min(mass*mass*sharpness[moment], largestJump*mass) / moments
	}
	return math.Sqrt(square)
}

// compileLeaks returns the system whose rows, for each term, are its leaks, the solution's squared slope, and that of each conserved quantity.
func (t *trainer) compileLeaks() engine.System {
	const slopeSign = 1
	var programs []*compile.Program
	for _, term := range t.sampler.terms {
		programs = append(programs, compile.Forward(t.formulation.Ansatz, slices.Concat(term.Leaks, term.Signs[slopeSign:slopeSign+1], term.ConservedSlopes)))
	}
	return t.exact.NewSystem(len(t.Weights), programs...)
}

// carriedShare returns how large the best conserved quantity's jump is at the steepest fronts, beside that of the unknowns.
// A front that carries little mass moves the further for it. The squared slopes are the unknowns', and then each quantity's.
func (s *termSampler) carriedShare(points, squaredSlopes []float64, axes []problem.Axis) float64 {
	const least = 0.1
	count, share := len(points)/s.stride, least
	for c := range s.ConservedSlopes {
		var own, all float64
		for p, square := range squaredSlopes[:count] {
			if point := points[p*s.stride:]; momentOf(point, axes) > 0 {
				weight := point[s.axes] * point[s.axes] * math.Sqrt(square)
				own, all = own+weight*squaredSlopes[(c+1)*count+p], all+weight*square
			}
		}
		if all == 0 {
			return 1
		}
		share = max(share, math.Sqrt(own/all))
	}
	return share
}

// binOf returns in which of some equal parts of an axis a coordinate lies.
func binOf(x float64, axis problem.Axis, bins int) int {
	share := (x - axis.Lo) / (axis.Hi - axis.Lo)
	if axis.Log {
		share = math.Log(x/axis.Lo) / math.Log(axis.Hi/axis.Lo)
	}
	return min(bins-1, int(float64(bins)*share))
}

func momentOf(point []float64, axes []problem.Axis) int {
	t := problem.TimeAxis(axes)
	return binOf(point[t], axes[t], moments)
}

// Each of the first three axes besides time has three parts. An odd number keeps a shock at rest in the middle within one.
const (
	parts   = 3
	volumes = parts * parts * parts
)

// volumeOf numbers the control volume of a point. Parameters count too, or their errors could cancel.
func volumeOf(point []float64, axes []problem.Axis) (volume int) {
	count := 1
	for a, axis := range axes {
		if axis.Role != problem.Time && count < volumes {
			volume, count = volume+count*binOf(point[a], axis, parts), count*parts
		}
	}
	return volume
}

// leakage returns the mass that a leak and a share of its change create in the control volumes, from the start of time to each moment.
func (s *termSampler) leakage(points, leak, change []float64, share float64, axes []problem.Axis) (masses [moments]float64) {
	var created [moments][volumes]float64
	for p := range len(points) / s.stride {
		point := points[p*s.stride:]
		created[momentOf(point, axes)][volumeOf(point, axes)] += point[s.axes] * point[s.axes] * (leak[p] + share*change[p])
	}
	var held [volumes]float64
	for moment, during := range created {
		for i, mass := range during {
			held[i] += mass
			masses[moment] += math.Abs(held[i])
		}
	}
	return masses
}

// sharpness returns, for each moment, the mean square error that a unit of mass causes if the steepest fronts take it up.
// A front of slope s and width w has the jump sw, so it shifts by 1/(sw), which changes the solution by 1/w over the width w.
func (s *termSampler) sharpness(points, squaredSlopes []float64, axes []problem.Axis) (sharpness [moments]float64) {
	var second, third [moments]float64 // s²w and s³w, in which gentle slopes hardly count
	for p, square := range squaredSlopes {
		point := points[p*s.stride:]
		moment, weight := momentOf(point, axes), moments*point[s.axes]*point[s.axes]
		second[moment] += weight * square
		third[moment] += weight * square * math.Sqrt(square)
	}
	for moment, square := range second {
		if square > 1e-100 {
			sharpness[moment] = third[moment] * third[moment] / (square * square * square)
		}
	}
	sharpness[0] = sharpness[1] // a jump in the data is steepest for too short a time to matter
	return sharpness
}
