package train

import (
	"math"

	"github.com/gridless-pde/gridless/internal/num"
)

// advanceAutomatically takes a Gauss-Newton step of the default recipe. Each time that the points
// are new, the step's normal equations first give an error estimate, which steers the run.
func (t *trainer) advanceAutomatically() ending {
	const settledLifetime = 5
	lifetime := settledLifetime
	if t.isSeries() {
		lifetime = seriesLifetime
	} else if t.Walk.Position < 1 {
		lifetime = newtonLifetime
	}
	if !t.isDrawDue(t.Step-t.Trend.Start, lifetime) {
		t.gaussNewton().Linearize(t.Weights)
	} else if end := t.assess(); end != running {
		return end
	}
	if t.isSeries() && t.Damping == 0 {
		t.Damping = seriesDamping * t.system.Residuals(t.Weights, nil)
	} else if t.isWarmAndSmooth() {
		t.Damping = warmDamping * t.system.Residuals(t.Weights, nil)
	}
	loss, _ := t.gaussNewton().Step(t.Weights, &t.Damping)
	t.March.Effort += t.normalWork(t.system.Len())
	t.stepped("gauss-newton", loss)
	return running
}

// assess judges the weights on new points and acts on that. It leaves the optimizer ready for a step.
func (t *trainer) assess() ending {
	candidatesLoss := t.redraw()
	loss := t.gaussNewton().Linearize(t.Weights)
	t.measure(t.gaussNewton(), loss, candidatesLoss, false)
	if t.isBrokenOff() {
		return interrupted
	}
	if candidatesLoss > 0 {
		loss = candidatesLoss
	}
	t.consider(t.progressLoss(loss))
	end, changed := t.steer()
	if end == running && changed {
		t.redraw()
		t.gaussNewton().Linearize(t.Weights)
	}
	return end
}

// Gauss-Newton has stalled if its loss has not fallen by newtonGain in
// newtonPatience steps. The loss falls as a power of the steps, so late in a run a gain may take patientShare of them.
const newtonGain, newtonPatience, patientShare = 3, 20, 0.35

// steer acts on a new estimate. It reports whether the problem, the points or the weights have changed.
func (t *trainer) steer() (end ending, changed bool) {
	switch worst := t.Estimate.worst(); {
	case t.hasCollapsed(newtonPatience) && t.rollBack():
		return running, true
	case !num.Finite(t.Loss):
		return t.retreat(), true
	case t.thickenFronts(), worst < hopeless && t.refineRules(coarseShare):
		return running, true
	case t.Walk.Position < 1 && worst < t.strideTolerance() && t.hasPlacedFronts(safety):
		t.walkOn()
		return running, true
	case t.rebalance():
		return running, true
	case t.hasOutgrownSketch() && t.widenSketch():
		return running, true
	case t.Walk.Position == 1 && worst < t.target() && t.unsettledSource() < 0 && (!t.isMarching() || t.isWindowTrusted()):
		if end, denied := t.confirm(worst); !denied {
			return end, true
		}
		changed = true
	case worst < hopeless && t.rescale():
		return running, true
	}
	patience := newtonPatience
	if t.isSeries() {
		patience = seriesPatience
	} else if t.Walk.Position == 1 && t.Estimate.worst() < hopeless {
		patience = max(patience, int(patientShare*float64(t.Step-t.Trend.Start)))
	}
	if t.Trend.observe(t.Step, t.Loss, newtonGain) < patience {
		return running, changed
	}
	return t.overcomeStall(), true
}

// confirm looks with care at a solution whose quick estimate has met its target. That ends the run or the window, or calls for a change.
// Denied is set if the careful estimate is too large and nothing is to blame for it, so that training just goes on.
func (t *trainer) confirm(quick float64) (end ending, denied bool) {
	switch exponent := t.growth(); {
	case t.isBrokenOff():
		return interrupted, false
	case math.IsInf(exponent, 1):
		return illPosed, false
	case exponent > steepGrowth && t.shorten(visibleGrowth/exponent):
		return running, false
	case t.isMarching():
		return t.finishWindow(), false
	}
	t.judge()
	switch {
	case t.isGoodEnough() && t.unsettledSource() < 0:
		if t.hasNarrowSketch() && t.widenSketch() || t.leaveSaddle() || t.stiffen() || t.easeDecays() {
			return running, false
		}
		return metTolerance, false
	case t.isBrokenOff(): // a lost estimate is no reason for a remedy
		return interrupted, false
	}
	t.keepIfBestJudged()
	remedied := t.thin() || t.Estimate.worst() > 2*quick && t.refineRules(deniedCoarseShare)
	return running, !remedied
}
