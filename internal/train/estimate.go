package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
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
	t.bindAll(e.system)
	t.measure(e.newton, e.newton.Linearize(t.Weights), loss, true)
	t.setSlots()
	t.redraw()
}

const (
	// estimateDamping, as a share of the loss, is just enough to keep the estimator's step from fitting noise.
	estimateDamping = 1e-4
	// leastExplained stands for no share of the loss where it divides.
	leastExplained = 1e-30
)

// blindSpots holds what is known of the errors that the estimator's step does not show. Its errors are relative to the solution's size.
type blindSpots struct {
	// floor and amplified are mean squares, and misplaced is the root of one.
	floor, amplified, misplaced float64
	// effect is what the unresolved part of a random change adds to the loss.
	effect, loss float64
	// smoothed is nil, or has the mean square error that an added viscosity causes in each unknown, in its own units.
	smoothed []float64
}

// measure sets the estimate from normal equations on new points, which have the
// given loss. The candidates' loss, unless it is NaN, has seen more of the domain.
func (t *trainer) measure(newton *optimize.GaussNewton, loss, candidatesLoss float64, careful bool) {
	if t.hasData() {
		t.measureFit(newton, loss, candidatesLoss, careful)
		return
	}
	e := t.prepareEstimator()
	t.Estimate.reset()
	explained, ok := newton.Correction(e.correction, t.Weights, estimateDamping*loss)
	if !ok {
		return
	}
	t.noteScatter(newton)
	blind := blindSpots{loss: loss, misplaced: t.frontError(), floor: t.errorFloor(loss, explained, careful)}
	if careful {
		blind.amplified = t.amplifiedError(loss) + t.resonantError()
		blind.floor = max(blind.floor, t.untouchedError(loss*(1-explained)))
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
	blind.effect = t.probeFreeModes(newton)
	e.fields.Bind(0, t.Points[0], t.sampler.terms[0].stride)
	e.hidden, e.seen = t.tally(e.hidden[:0], e.unresolved), t.tally(e.seen[:0], e.correction)
	if careful {
		blind.smoothed = t.smoothingErrors()
	}
	for k := range t.Setting.Scales.Sizes {
		t.estimateUnknown(k, &blind)
	}
	// No network follows a multiplier that jumps. A goal still needs it, since it prices what is left of the bound's violation.
	if p := t.plan.Problem; p.Objective != nil && p.Objective.BoundsState && p.Train.Goal == nil {
		for _, u := range p.Unknowns {
			t.Estimate.Exempt = append(t.Estimate.Exempt, u.Auxiliary)
		}
	}
	if t.plan.Modes != nil {
		t.judgeModes()
	}
	if t.completeEstimate() && !t.isMarching() && (careful || t.Walk.Position == 1) {
		t.judgeGoal(&t.Estimate, Piece{Snapshot: t.Snapshot})
	}
}

// errorFloor returns the least mean square error, relative to the solution's size, that a loss may stand for.
// Where no change of the weights helps, the step is nil, and the residual itself is the only measure.
func (t *trainer) errorFloor(loss, explained float64, careful bool) float64 {
	const leastGain = 1e-3
	floor := leastGain * leastGain * loss * (1 - explained)
	if careful {
		return max(floor, t.inconsistency())
	}
	return floor
}

// untouchedError returns the mean square error, relative to the solution's size, that the loss left by the step may cause if
// the guess alone had hardly more. The network has then not answered a forcing, which may be weak or too fine for it, and so cannot tell what that drives.
func (t *trainer) untouchedError(left float64) float64 {
	const weak, untouchedIfWeak, untouched = 1e-4, 0.03, 0.1
	guess := t.estimator.system.Residuals(make([]float64, len(t.Weights)), nil)
	if !(left > untouched*guess || guess < weak && left > untouchedIfWeak*guess) {
		return 0
	}
	return min(1, left*math.Pow(t.plan.Stiffness(t.Setting), 2))
}

// resonantError is the same for the weak sources at a resonance that are still in the residual. The network may be unable to swing with them.
func (t *trainer) resonantError() (square float64) {
	const unanswered = 0.3
	resonances, points := t.plan.Resonances(t.Setting)
	for _, r := range resonances {
		values := t.evaluator([]*expr.Node{r.Residual, r.Source}, points)
		if share := floats.Dot(values[0], values[1]) / floats.Dot(values[1], values[1]); math.Abs(share) > unanswered {
			square += r.Effect * r.Effect
		}
	}
	return min(1, square)
}

// probeFreeModes finds the part of a random change of the weights that the step would not undo, and returns its effect on the loss.
// The step is blind to a change that hardly touches the residual, such as one that the conditions leave free.
func (t *trainer) probeFreeModes(newton *optimize.GaussNewton) (effect float64) {
	const uncertainty = 0.3
	e, key := t.estimator, t.key(probeStream).Child(t.Draws)
	for i := range e.random {
		e.random[i] = uncertainty * key.Signed(i)
	}
	return newton.Unresolved(e.unresolved, t.Weights, e.random)
}

// estimateUnknown adds the next unknown to the estimate: what the step does to it, and what the step is blind to.
func (t *trainer) estimateUnknown(k int, blind *blindSpots) {
	const mostly = 0.9
	e, estimate, size, other := t.estimator, &t.Estimate, t.Setting.Scales.Sizes[k], t.plan.Problem.Partner(k)
	tally, hidden := e.seen[k], blind.amplified*size*size
	if _, floating := t.plan.Floating[k]; !floating {
		hidden += e.hidden[k].Error * probeShare(e.hidden[k].Error/(size*size), blind.effect, blind.loss, estimate.Explained)
	}
	tally.Error = max(tally.Error, t.lockedError(k, tally))
	if tally.Error += hidden; blind.misplaced > 0 { // the step may move a front the same way as the mass that it leaves
		tally.Error = math.Pow(math.Sqrt(tally.Error)+blind.misplaced*size, 2)
	}
	if tally.Error = max(tally.Error, blind.floor*size*size); blind.smoothed != nil {
		tally.Error += blind.smoothed[k]
	}
	estimate.add(tally, t.yardstick(k, t.March.sofar(k).merged(tally), t.March.sofar(other).merged(e.seen[other])), size, t.flatness(k))
	if blind.misplaced > 0 {
		estimate.Misplaced = max(estimate.Misplaced, estimate.Errors[k]*blind.misplaced*size/math.Sqrt(tally.Error))
	}
	if blind.smoothed != nil && blind.smoothed[k] > 0 {
		estimate.Smoothing = max(estimate.Smoothing, estimate.Errors[k]*math.Sqrt(blind.smoothed[k]/tally.Error))
	}
	estimate.Insensitive = estimate.Insensitive || estimate.Errors[k] > t.plan.Tolerance && hidden > mostly*tally.Error
}

// lockedError returns the mean square by which an unknown falls short of the bending that the plan expects, if it falls far short.
// The residual at a clamp's singular corners can hold a body nearly straight, and the step then sees no gain in bending it.
func (t *trainer) lockedError(k int, tally Tally) float64 {
	const farShort = 0.5
	expected := t.plan.Bending[k]
	if seen := math.Hypot(math.Sqrt(tally.Variance), tally.Mean-t.Setting.Scales.Offsets[k]); seen < farShort*expected {
		return (expected - seen) * (expected - seen)
	}
	return 0
}

// completeEstimate reports whether the estimate means anything once all unknowns are in it, and otherwise drops it.
func (t *trainer) completeEstimate() bool {
	if t.joinParts(&t.Estimate); !num.Finite(t.Estimate.worst()) || t.isBrokenOff() {
		t.Estimate.reset()
		return false
	}
	return true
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
	e.values, e.slopes = num.Resized(e.values, system.Len()), num.Resized(e.slopes, system.Len())
	system.Residuals(t.Weights, e.values)
	system.Pushforward(t.Weights, change, e.slopes)
	return e.values, e.slopes
}

// shortStep returns a multiple of a change of weights that is short enough for a difference to give its effect to first order.
func shortStep(change []float64) float64 {
	return 1e-5 / max(floats.Norm(change, 2), math.SmallestNonzeroFloat32)
}
