package train

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/plan"
)

// target returns the estimate at which the present network is done.
func (t *trainer) target() float64 {
	if !t.isMarching() {
		return safety * t.trustedTolerance()
	}
	return t.targetFor(t.Setting.Window)
}

func (t *trainer) targetFor(w plan.Window) float64 {
	if len(t.March.Former) == 0 {
		// A rough first pass gives a whole solution early, in case the budget runs out, and shows how errors grow.
		const tightest = 1e-4
		return min(max(t.plan.Tolerance/3, tightest), linearRange)
	}
	target := math.Inf(1)
	for _, piece := range t.March.Former {
		if w.Overlap(piece.Setting.Window) > 0 {
			target = min(target, piece.Target)
		}
	}
	return target
}

// linearRange is the largest relative error for which the linearized equations are trusted to tell the error.
const linearRange = 0.03

// isWindowTrusted reports whether the error and the residual are small beside the solution in this window itself.
// One that has faded can otherwise miss a new rise altogether, with an estimate that is small beside its past.
func (t *trainer) isWindowTrusted() bool {
	for k, tally := range t.Estimate.Tallies {
		past := math.Sqrt(t.March.sofar(k).merged(tally).Variance)
		present := math.Hypot(math.Sqrt(tally.Variance), min(math.Abs(tally.Mean), past))
		distance := max(math.Sqrt(tally.Error), math.Sqrt(t.Loss)*min(t.Setting.Scales.Sizes[k], 2*past))
		if !t.Estimate.Constant[k] && distance > linearRange*max(present, t.target()*past) {
			return false
		}
	}
	return len(t.Estimate.Tallies) > 0
}

// keepWhole completes the present pass with the rest of the former one, and keeps that if it is the best solution yet.
func (t *trainer) keepWhole() (whole Estimate) {
	m := &t.March
	pieces, tallies := slices.Clone(m.Pieces), slices.Clone(m.Tallies)
	rest := plan.Window{Start: t.Setting.Window.End, End: t.plan.Horizon.End}
	for _, piece := range m.Former {
		if overlap := rest.Overlap(piece.Setting.Window); overlap > 0 {
			pieces = append(pieces, piece)
			for k, tally := range piece.Tallies {
				tally.Share = overlap / t.plan.Horizon.Length()
				tallies[k] = tallies[k].merged(tally)
			}
		}
	}
	for k, tally := range tallies {
		whole.add(tally, t.yardstick(k, tally, tallies[t.plan.Problem.Partner(k)]), t.Setting.Scales.Sizes[k], t.plan.Tolerance)
	}
	t.joinParts(&whole)
	t.judgeGoal(&whole, pieces...)
	// Among solutions that have lost the path, the latest follows it furthest.
	if !(whole.worst() > m.Estimate.worst()) || m.Estimate.worst() > hopeless {
		m.Complete, m.Estimate = pieces, whole
	}
	return whole
}

// finishPass ends the run, or begins a tighter pass.
func (t *trainer) finishPass(whole float64) ending {
	const clearGain, mostFutile = 1.3, 3
	m := &t.March
	// An error near 1 says only that the path was lost, so what counts then is how much further it was followed.
	followed := 0.0
	for _, piece := range m.Pieces {
		if !(piece.Error < hopeless) {
			break
		}
		followed += piece.Setting.Window.Length()
	}
	if m.Futile++; !(clearGain*whole > m.Error) || whole > hopeless && followed > m.Followed {
		m.Futile = 0
	}
	m.Former, m.Error, m.Followed, m.Pieces, m.Tallies = slices.Clone(m.Pieces), whole, max(followed, m.Followed), nil, nil
	switch {
	case whole < safety*t.plan.Tolerance:
		return metTolerance
	case m.Futile == mostFutile:
		return stalled
	}
	// On the true path, errors may grow faster or slower than on a lost one. A network
	// pays dearly for each digit and so tightens step by step; a series can afford a margin.
	aim, tightest := safety*t.plan.Tolerance/2, 1e-3
	if t.isSeries() && whole > hopeless {
		aim, tightest = aim/10, 1e-6
	}
	setTargets(m.Former, whole, aim, tightest)
	t.polish(&m.Former[0])
	return running
}

// setTargets gives each window of a pass an equal part of the error that is aimed at. A
// window's own error counts by how much it grew or decayed on its way through the later ones.
// No error is asked to fall below the factor tightest.
func setTargets(pieces []Piece, whole, aim, tightest float64) {
	const finest = 1e-14
	parts, sum := make([]float64, len(pieces)), 0.0
	later := 0.0 // the mean square that a unit error at the end of a window causes after it
	for i, piece := range slices.Backward(pieces) {
		reach := piece.Tallies[0].Share + later
		parts[i] = piece.Own * piece.Own * reach
		if sum += parts[i]; i > 0 {
			inherited, handed := max(0, piece.Error*piece.Error-piece.Own*piece.Own), pieces[i-1].Error
			later = min(reach*inherited/max(handed*handed, finest*finest), 1/(finest*finest))
		}
	}
	for i := range pieces {
		part := parts[i] * max(1, whole*whole/sum)
		factor := aim / math.Sqrt(part*float64(len(pieces)))
		pieces[i].Target = max(finest, min(pieces[i].Target, pieces[i].Own*max(factor, tightest)))
	}
}

// polish goes on with a window of the former pass.
func (t *trainer) polish(piece *Piece) {
	t.resume(piece, piece.Setting.Window)
	t.moveTo(1)
}
