package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/optimize"
	"github.com/gridless-pde/gridless/internal/plan"
)

// Tally is what is known of an unknown over a share of the domain.
type Tally struct {
	Share, Mean, Variance float64
	// Error is the estimated mean square of its error.
	Error float64
}

// merged returns the tally over both shares.
func (a Tally) merged(b Tally) Tally {
	share := a.Share + b.Share
	p, q, gap := a.Share/share, b.Share/share, a.Mean-b.Mean
	return Tally{share, p*a.Mean + q*b.Mean, p*a.Variance + q*b.Variance + p*q*gap*gap, p*a.Error + q*b.Error}
}

// Estimate is the estimated error of each unknown, relative to its variation. The zero value is none.
type Estimate struct {
	Errors  []float64
	Tallies []Tally
	// Constant marks the unknowns that have no variation, and are judged by their expected size.
	Constant []bool
}

func (e *Estimate) worst() float64 {
	if len(e.Errors) == 0 {
		return math.NaN()
	}
	return slices.Max(e.Errors)
}

func (e *Estimate) reset() {
	e.Errors, e.Tallies, e.Constant = e.Errors[:0], e.Tallies[:0], e.Constant[:0]
}

// add judges the next unknown by its tally, against a variance and, if that is nil, its expected size.
func (e *Estimate) add(tally Tally, variance, size, tolerance float64) {
	// A field is constant if its variation is within its own error, and far below any that was asked about.
	const noise, negligible = 3, 0.03
	distance, variation := math.Sqrt(tally.Error), math.Sqrt(variance)
	constant := variation <= min(noise*distance, negligible*tolerance*size)
	if constant {
		variation = size
	}
	e.Errors, e.Tallies, e.Constant = append(e.Errors, distance/variation), append(e.Tallies, tally), append(e.Constant, constant)
}

// estimator measures how far one undamped Gauss-Newton step, on points that
// training has not seen, would move the solution. That step solves the
// linearized equation for the error, as far as the network can express it.
type estimator struct {
	system engine.System
	newton *optimize.GaussNewton
	fields engine.System
	// correction is the change of weights that would remove the error, to first order.
	correction           []float64
	moved, ahead, behind []float64
}

func (t *trainer) canEstimate() bool { return len(t.Weights) <= plan.MostDenseWeights }

func (t *trainer) prepareEstimator() *estimator {
	if t.estimator == nil {
		n, f := len(t.Weights), t.formulation
		e := &estimator{fields: t.exact.NewSystem(n, compile.Forward(f.Ansatz, append(slices.Clone(f.Fields), f.Attention))), correction: make([]float64, n), moved: make([]float64, n)}
		if t.fast == t.exact && t.plan.Automatic() {
			e.system, e.newton = t.system, t.gaussNewton()
		} else {
			e.system = t.exact.NewSystem(n, t.programs...)
			e.newton = optimize.NewGaussNewton(e.system, optimize.NewPrimal(t.exact, e.system, n), n)
		}
		t.estimator = e
	}
	return t.estimator
}

// judge estimates the error with care, on many new points and at the problem's
// own constants. It includes what earlier windows pass on.
func (t *trainer) judge() {
	t.Work = 0
	if t.Estimate.reset(); !t.canEstimate() {
		return
	}
	e := t.prepareEstimator()
	t.useSlots(t.formulation.JudgingSlots(t.slots, t.Annealed))
	t.drawAdaptively(true) // finds what a second draw can then resolve
	loss := t.drawAdaptively(true)
	t.bind(e.system)
	t.measure(e.newton, e.newton.Linearize(t.Weights), loss, true)
	t.setSlots()
	t.redraw()
}

// measure sets the estimate from normal equations on new points, which have the
// given loss. The candidates' loss, unless it is NaN, has seen more of the domain.
func (t *trainer) measure(newton *optimize.GaussNewton, loss, candidatesLoss float64, careful bool) {
	e, points, stride := t.prepareEstimator(), t.Points[0], len(t.formulation.Axes)+1
	t.Estimate.reset()
	const damping = 1e-4 // of the loss: just enough to keep the step from fitting noise
	explained, ok := newton.Correction(e.correction, damping*loss)
	if !ok {
		return
	}
	floor := t.sampler.shockError()
	if careful {
		floor = max(floor, t.inconsistency())
	}
	if candidatesLoss > loss {
		explained *= loss / candidatesLoss
	}
	// What the step leaves of the residual is taken to cause as much error, for its size, as what it removes.
	const leastExplained = 1e-30
	floats.Scale(1/math.Sqrt(max(explained, leastExplained)), e.correction)

	e.fields.Bind(0, points, stride)
	ahead, behind, h := t.differ(e.fields)
	count := len(points) / stride
	weights := ahead[len(t.formulation.Fields)*count:]
	for p := range weights {
		weights[p] *= math.Pow(points[(p+1)*stride-1], 2)
	}
	floats.Scale(1/floats.Sum(weights), weights)
	for k, size := range t.Setting.Scales.Sizes {
		ahead, behind := ahead[k*count:], behind[k*count:]
		tally, origin, drift := Tally{Share: t.windowShare()}, ahead[0], 0.0
		for p, weight := range weights {
			value, slope := (ahead[p]+behind[p])/2-origin, (ahead[p]-behind[p])/(2*h)
			tally.Mean += weight * value
			tally.Variance += weight * value * value
			tally.Error += weight * slope * slope
			drift += weight * slope
		}
		if slices.Contains(t.plan.Centered, k) {
			tally.Error -= drift * drift
		}
		tally.Mean, tally.Variance = origin+tally.Mean, max(0, tally.Variance-tally.Mean*tally.Mean)
		// Where no change of the weights helps, the step is nil, and the residual itself is the only measure.
		const leastGain = 1e-3
		tally.Error = max(tally.Error, leastGain*leastGain*loss*max(0, 1-explained)*size*size)
		tally.Error = max(tally.Error, floor*size*size)
		t.Estimate.add(tally, t.March.sofar(k).merged(tally).Variance, size, t.plan.Tolerance)
	}
	if !(t.Estimate.worst() < math.Inf(1)) {
		t.Estimate.reset()
	}
}

// inconsistency returns a mean square error, relative to the solution's size, from
// the part of the residual that the correction leaves and that does not average
// out. A network fits such a smooth part easily, so it remains only if no solution meets all equations.
func (t *trainer) inconsistency() float64 {
	const stretches, gain = 4, 0.3 // points come in the order of their cells, so a stretch of them is a region
	e := t.estimator
	ahead, behind, h := t.differ(e.system)
	worst := 0.0
	for i, term := range t.sampler.terms {
		count := len(t.Points[i]) / term.stride
		for range term.Rows {
			var sums, weights [stretches]float64
			for p := range count {
				root, stretch := t.Points[i][p*term.stride+term.axes], p*stretches/count
				sums[stretch] += root * ((ahead[p]+behind[p])/2 + (ahead[p]-behind[p])/(2*h))
				weights[stretch] += root * root
			}
			square := 0.0
			for stretch, weight := range weights {
				if weight > 0 {
					square += sums[stretch] * sums[stretch] / weight
				}
			}
			worst, ahead, behind = max(worst, gain*gain*square), ahead[count:], behind[count:]
		}
	}
	return worst
}

// differ returns a system's rows a short way h along the correction, and as far against it.
func (t *trainer) differ(system engine.System) (ahead, behind []float64, h float64) {
	e := t.estimator
	h = shortStep(e.correction)
	e.ahead, e.behind = resized(e.ahead, system.Len()), resized(e.behind, system.Len())
	system.Residuals(floats.AddScaledTo(e.moved, t.Weights, h, e.correction), e.ahead)
	system.Residuals(floats.AddScaledTo(e.moved, t.Weights, -h, e.correction), e.behind)
	return e.ahead, e.behind, h
}

// shortStep returns a multiple of a change of weights that is short enough for a difference to give its effect to first order.
func shortStep(change []float64) float64 {
	return 1e-5 / max(floats.Norm(change, 2), math.SmallestNonzeroFloat32)
}
