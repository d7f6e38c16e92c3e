package train

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/plan"
)

const (
	// hopeless is the estimate above which a stalled solution is wrong in kind, not just rough.
	hopeless = 0.1
	// mostRestarts bounds the new starts that a network gets from other random weights.
	mostRestarts = 2
	// dearWeights is the size above which a network costs more to widen than its window does to halve.
	// Where time is the only axis, halving always comes first.
	dearWeights = 1000
)

// overcomeStall tries the cheapest change that fits what is known of a stall, and ends the run once changes stop helping.
func (t *trainer) overcomeStall() ending {
	const clearGain, mostFutile, nearlyGood = 1.3, 2, 2.5
	trend, worst := &t.Trend, t.Estimate.worst()
	if trend.Futile++; trend.StallLoss == 0 || clearGain*t.Loss < trend.StallLoss || clearGain*worst < trend.StallError && worst < hopeless {
		trend.Futile = 0
	}
	trend.StallLoss, trend.StallError, trend.Mark = t.Loss, worst, 0
	lost := !(worst < hopeless) || len(t.March.Pieces) > 0 && t.Estimate.hasSlid()
	// Each remedy reports whether it applied, so a case with no body has done its work already.
	switch {
	case t.addViscosity():
	case t.rescale():
	case t.isWithinNoise():
		if t.Fitting.Stalls++; t.Fitting.Stalls > mostFutile {
			return withinNoise
		}
	case lost && !t.isSeries() && (t.shorten(0.25) || t.shorten(0.5)):
	case t.refineRules(stalledCoarseShare):
	case t.Walk.Position < 1 && !lost:
		// A stride that is nearly good enough is not worth a dearer network.
		if worst < nearlyGood*t.strideTolerance() && t.hasPlacedFronts(1) || trend.Futile > 0 || !t.widen() {
			t.walkOn()
		}
	case t.isSeries():
		return t.overcomeSeriesStall()
	case t.adoptSeries():
	case t.isMarching() && (len(t.Weights) > dearWeights || len(t.formulation.Axes) == 1) && t.halve():
	case t.isMarching() && len(t.Weights) > dearWeights && trend.Futile == 0:
		// Every later window would pay for a wider network, so slow progress will do.
	case (len(t.Weights) > dearWeights || trend.Futile >= mostFutile) && t.shortenUntrusted():
	case trend.Futile < mostFutile:
		t.widen()
	case (lost || t.hasSkippedWalk()) && t.restart():
	case t.isMarching():
		return t.finishWindow()
	default:
		return stalled
	}
	return running
}

// retreat goes back to the best weights after a loss that is not finite.
func (t *trainer) retreat() ending {
	switch t.Trend.Futile++; {
	case slices.Equal(t.Best.Annealed, t.Annealed) && num.Finite(t.Best.Loss) && t.Trend.Futile < newtonPatience:
		t.restore(&t.Best)
	case t.rollBack(), t.restart():
	default:
		return diverged
	}
	return running
}

// restart begins again from other random weights, and keeps the best so far.
func (t *trainer) restart() bool {
	if t.Restarts == mostRestarts {
		return false
	}
	var best Snapshot
	best.set(&t.Best)
	setting := t.Setting
	setting.Width = t.plan.Start.Width
	t.Restarts++
	t.begin(setting, nil)
	t.Best.set(&best)
	return true
}

// addViscosity begins again with a vanishing viscosity if a wave that can break has become steep.
func (t *trainer) addViscosity() bool {
	const steep = 15 // times the slope that the data suggest
	if !t.plan.MayBreak() || t.Setting.Viscous || t.sampler.terms[0].steepest < steep {
		return false
	}
	setting := t.plan.Start
	setting.Viscous, t.March = true, March{}
	t.begin(setting, nil)
	return true
}

// rescale corrects the expected sizes of unknowns that have turned out far larger or smaller.
func (t *trainer) rescale() bool {
	const mismatch, mostChange, mostRescales = 5, 30, 6
	if !t.plan.MayRescale() || t.Trend.Rescales == mostRescales {
		return false
	}
	setting, changed := t.Setting, false
	for k, tally := range t.Estimate.Tallies {
		size := setting.Scales.Sizes[k]
		// A solution that is far from done may yet grow by its error, up to a few times.
		seen := 2*math.Sqrt(tally.Variance) + math.Abs(tally.Mean-setting.Scales.Offsets[k])
		seen += min(math.Sqrt(tally.Error), 3*seen)
		tooLarge := size > mismatch*mismatch*seen && !t.Estimate.Constant[k] && len(t.March.Pieces) == 0 && t.Estimate.Errors[k] < 1 &&
			!t.plan.Problem.Unknowns[k].Fitted && t.plan.Problem.Partner(k) == k // a number may be near its guess, and a field nearly real
		if seen > mismatch*size || tooLarge {
			changed = t.formulation.Resize(&setting, t.Weights, k, min(max(seen, size/mostChange), size*mostChange)) || changed
		}
	}
	if changed {
		t.Setting, t.Damping, t.Loss, t.Walk.Solved = setting, 0, math.Inf(1), Snapshot{}
		t.Trend = Trend{Start: t.Trend.Start, Rescales: t.Trend.Rescales + 1}
		t.compile()
		t.Best.set(&t.Snapshot)
	}
	return changed
}

func wider(width int) int {
	const growth = 1.3
	return 2 * int(math.Ceil(growth*float64(width)/2))
}

// narrower returns the width from which a network was widened to the present one, or else that one.
func (t *trainer) narrower() int {
	width := t.plan.Start.Width
	for wider(width) < t.Setting.Width {
		width = wider(width)
	}
	return min(width, t.Setting.Width)
}

// widen gives the network more units without changing the solution, if it may.
func (t *trainer) widen() bool {
	const caution = 10
	if t.isSketched() {
		return t.widenSketch()
	}
	if !t.plan.MayGrow() {
		return false
	}
	narrower, weights, setting := t.formulation, slices.Clone(t.Weights), t.Setting
	setting.Width = wider(setting.Width)
	if t.plan.Formulate(setting).Ansatz.Weights > plan.MostDenseWeights {
		return false
	}
	t.Setting = setting
	t.compile()
	t.Weights = t.initialWeights()
	t.formulation.Inherit(t.Weights, narrower, weights)
	t.Damping *= caution
	return true
}
