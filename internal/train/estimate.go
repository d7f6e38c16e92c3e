package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/optimize"
)

// estimator measures how far one undamped Gauss-Newton step, on points that
// training has not seen, would move the solution. That step solves the
// linearized equation for the error, as far as the network can express it.
type estimator struct {
	programs                    []*compile.Program // unless the system is that of training
	system                      engine.System
	newton                      *optimize.GaussNewton
	fields, coefficients, leaks engine.System
	// correction is the change of weights that would remove the error, to first order.
	correction                         []float64
	scatter                            []float64 // nil unless there are outputs or a goal
	random, unresolved, values, slopes []float64
	seen, hidden                       []Tally
}

func (t *trainer) prepareEstimator() *estimator {
	if t.estimator == nil {
		n, f := len(t.Weights), t.formulation
		e := &estimator{fields: t.exact.NewSystem(n, compile.Forward(f.Ansatz, slices.Concat(f.Fields, f.Attentions())))}
		for _, vector := range []*[]float64{&e.correction, &e.random, &e.unresolved} {
			*vector = make([]float64, n)
		}
		if t.fast == t.exact && t.plan.Automatic() && t.Warm.Frozen == 0 && !f.Integrates() {
			e.system, e.newton = t.system, t.gaussNewton()
		} else {
			e.programs = t.judgingPrograms()
			e.system = t.withDecay(t.exact.NewSystem(n, e.programs...))
			e.newton = t.estimatingNewton(t.exact, e.system)
		}
		t.estimator = e
	}
	return t.estimator
}

// judge estimates the error with care, on many new points and at the problem's
// own constants. It includes what earlier windows pass on.
func (t *trainer) judge() {
	t.Work = 0
	if t.Estimate.reset(); t.isBrokenOff() {
		return
	}
	e := t.prepareEstimator()
	t.useSlots(t.formulation.JudgingSlots(t.slots, t.Annealed))
	t.drawAdaptively(true) // finds what a second draw can then resolve
	loss := t.drawAdaptively(true)
	t.drawData()
	t.bind(e.system)
	t.bindData(e.system)
	t.measure(e.newton, e.newton.Linearize(t.Weights), loss, true)
	t.setSlots()
	t.redraw()
}

// measure sets the estimate from normal equations on new points, which have the
// given loss. The candidates' loss, unless it is NaN, has seen more of the domain.
func (t *trainer) measure(newton *optimize.GaussNewton, loss, candidatesLoss float64, careful bool) {
	if t.hasData() {
		t.measureFit(newton, loss, candidatesLoss, careful)
		return
	}
	const damping = 1e-4 // of the loss: just enough to keep the step from fitting noise
	e := t.prepareEstimator()
	t.Estimate.reset()
	explained, ok := newton.Correction(e.correction, t.Weights, damping*loss)
	if !ok {
		return
	}
	t.noteScatter(newton)
	// Where no change of the weights helps, the step is nil, and the residual itself is the only measure.
	const leastGain, leastExplained = 1e-3, 1e-30
	floor, misplaced := leastGain*leastGain*loss*(1-explained), t.frontError()
	amplified := 0.0
	if careful {
		floor, amplified = max(floor, t.inconsistency()), t.amplifiedError(loss)
	}
	if candidatesLoss > loss {
		explained *= loss / candidatesLoss
	}
	t.Estimate.Explained = explained
	// What the step leaves of the residual is taken to cause as much error, for its size, as what it removes.
	// What a sketch leaves can cause more: the network's own error may lie outside it.
	if t.isSketched() {
		explained *= explained
	}
	floats.Scale(t.formulation.Understatement()/math.Sqrt(max(explained, leastExplained)), e.correction)

	// The step is blind to a change that hardly touches the residual, such as one
	// that the conditions leave free. A random change of the weights shows such modes.
	const uncertainty = 0.3
	for i := range e.random {
		e.random[i] = uncertainty * t.key(probeStream).Child(t.Draws).Signed(i)
	}
	effect := newton.Unresolved(e.unresolved, t.Weights, e.random)
	e.fields.Bind(0, t.Points[0], t.sampler.terms[0].stride)
	e.hidden, e.seen = t.tally(e.hidden[:0], e.unresolved), t.tally(e.seen[:0], e.correction)

	var smoothed []float64
	if careful {
		smoothed = t.smoothingErrors()
	}
	for k, size := range t.Setting.Scales.Sizes {
		tally, other, hidden := e.seen[k], t.plan.Problem.Partner(k), amplified*size*size
		if !slices.Contains(t.plan.Floating, k) {
			hidden += e.hidden[k].Error * probeShare(e.hidden[k].Error/(size*size), effect, loss, t.Estimate.Explained)
		}
		if tally.Error += hidden; misplaced > 0 { // the step may move a front the same way as the mass that it leaves
			tally.Error = math.Pow(math.Sqrt(tally.Error)+misplaced*size, 2)
		}
		if tally.Error = max(tally.Error, floor*size*size); smoothed != nil {
			tally.Error += smoothed[k]
		}
		t.Estimate.add(tally, t.yardstick(k, t.March.sofar(k).merged(tally), t.March.sofar(other).merged(e.seen[other])), size, t.flatness(k))
		if misplaced > 0 {
			t.Estimate.Misplaced = max(t.Estimate.Misplaced, t.Estimate.Errors[k]*misplaced*size/math.Sqrt(tally.Error))
		}
		if smoothed != nil && smoothed[k] > 0 {
			t.Estimate.Smoothing = max(t.Estimate.Smoothing, t.Estimate.Errors[k]*math.Sqrt(smoothed[k]/tally.Error))
		}
		t.Estimate.Insensitive = t.Estimate.Insensitive || t.Estimate.Errors[k] > t.plan.Tolerance && hidden > 0.9*tally.Error
	}
	if t.plan.Modes != nil {
		t.judgeModes()
	}
	if t.joinParts(&t.Estimate); !(t.Estimate.worst() < math.Inf(1)) || t.isBrokenOff() {
		t.Estimate.reset()
	} else if !t.isMarching() && (careful || t.Walk.Position == 1) {
		t.judgeGoal(&t.Estimate, Piece{Snapshot: t.Snapshot})
	}
}

// probeShare returns how much counts of the random change that the step leaves,
// given its mean square relative to the solution's size and its effect on the loss.
func probeShare(square, effect, loss, explained float64) float64 {
	const unnoticed, free = 1e-3, 1e-2
	if effect == 0 {
		return 1
	}
	// Rounding damps the step more than was asked, and then leaves a change that the residual would show.
	// Only as much as it would not show counts, unless the change is so large that it must be free.
	share := min(1, max(unnoticed*loss/effect, square/(free*free)))
	// The change lies at the edge of what the step resolves, so it also tells what error the residual beyond causes.
	return share + max(0, 1-explained)*loss/effect
}

// tally appends a tally for each unknown, whose error is what a change of the weights does to it, to first order.
func (t *trainer) tally(tallies []Tally, change []float64) []Tally {
	points, stride := t.Points[0], t.sampler.terms[0].stride
	count := len(points) / stride
	values, slopes := t.differ(t.estimator.fields, change)
	attentions := values[len(t.formulation.Fields)*count:]
	for weights := range slices.Chunk(attentions, count) {
		for p := range weights {
			root := points[p*stride+len(t.formulation.Axes)]
			weights[p] *= root * root
		}
		floats.Scale(1/floats.Sum(weights), weights)
	}
	for k := range t.formulation.Fields {
		weights := attentions[k*count%len(attentions):][:count]
		values, slopes := values[k*count:], slopes[k*count:]
		tally, origin, drift := Tally{Share: t.windowShare()}, values[slices.IndexFunc(weights, func(w float64) bool { return w != 0 })], 0.0
		for p, weight := range weights {
			value, slope := values[p]-origin, slopes[p]
			tally.Mean += weight * value
			tally.Variance += weight * value * value
			tally.Error += weight * slope * slope
			drift += weight * slope
		}
		if slices.Contains(t.plan.Floating, k) {
			tally.Error = max(0, tally.Error-drift*drift)
		}
		tally.Mean, tally.Variance = origin+tally.Mean, max(0, tally.Variance-tally.Mean*tally.Mean)
		tallies = append(tallies, tally)
	}
	return tallies
}

// inconsistency returns a mean square error, relative to the solution's size, from
// the part of the residual that the correction leaves and that does not average
// out. A network fits such a smooth part easily, so it remains only if no solution meets all equations.
func (t *trainer) inconsistency() float64 {
	const stretches, gain = 4, 0.3 // points come in the order of their cells, so a stretch of them is a region
	e := t.estimator
	values, slopes := t.differ(e.system, e.correction)
	worst := 0.0
	for i, term := range t.sampler.terms {
		count := len(t.Points[i]) / term.stride
		for range term.Rows {
			var sums, weights [stretches]float64
			for p := range count {
				root, stretch := t.Points[i][p*term.stride+term.axes], p*stretches/count
				sums[stretch] += root * (values[p] + slopes[p])
				weights[stretch] += root * root
			}
			square := 0.0
			for stretch, weight := range weights {
				if weight > 0 {
					square += sums[stretch] * sums[stretch] / weight
				}
			}
			worst, values, slopes = max(worst, gain*gain*square), values[count:], slopes[count:]
		}
	}
	return worst
}

// differ returns a system's rows, and what a change of the weights does to them, to first order.
func (t *trainer) differ(system engine.System, change []float64) (values, slopes []float64) {
	e := t.estimator
	e.values, e.slopes = resized(e.values, system.Len()), resized(e.slopes, system.Len())
	system.Residuals(t.Weights, e.values)
	system.Pushforward(t.Weights, change, e.slopes)
	return e.values, e.slopes
}

// shortStep returns a multiple of a change of weights that is short enough for a difference to give its effect to first order.
func shortStep(change []float64) float64 {
	return 1e-5 / max(floats.Norm(change, 2), math.SmallestNonzeroFloat32)
}
