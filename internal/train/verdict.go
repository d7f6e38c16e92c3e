package train

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
)

// ending is why training stopped.
type ending int

const (
	running ending = iota
	metTolerance
	stagesDone
	outOfSteps
	outOfTime
	stalled
	withinNoise
	diverged
	illPosed
	interrupted
)

// settle picks the weights to return and estimates their error. It returns the ending as it then looks.
func (t *trainer) settle(end ending) ending {
	if end == outOfSteps && t.Step == t.stagedSteps() {
		end = stagesDone
	}
	switch {
	case len(t.March.Complete) > 0:
		t.Estimate, t.Annealed = t.March.Estimate, t.March.Complete[0].Annealed
	case end != metTolerance:
		if worse := t.chooseBest(); end == stagesDone && worse {
			end = diverged
		}
		if t.Estimate.reset(); end != interrupted && !t.isMarching() {
			t.judge()
		}
		t.returnToBestJudged()
	}
	if end != metTolerance && t.ctx.Err() != nil {
		return interrupted
	}
	return end
}

// conclude gives the model and the verdict.
func (t *trainer) conclude(end ending) *Outcome {
	pieces := t.March.Complete
	if len(pieces) == 0 {
		pieces = append(t.March.Pieces, Piece{Snapshot: t.Snapshot})
	}
	outcome := t.outcomeOf(pieces, &t.Estimate)
	outcome.Status, outcome.Goal, outcome.Warnings = Unconverged, t.Estimate.Goal, slices.Clone(t.plan.Warnings)
	outcome.Steps, outcome.History = t.Step, t.history.entries
	for _, piece := range pieces {
		outcome.Weights += len(piece.Weights)
	}
	var reason []string
	namesTolerance := t.plan.Problem.Train.Tolerance > 0
	atFinal := slices.Equal(t.Annealed, t.final)
	switch {
	case end == interrupted:
		outcome.Status = Interrupted
		reason = []string{fmt.Sprintf("the run was stopped at step %d", t.Step), "the best model so far is saved", t.describeEstimate(false)}
	case end == stagesDone && !namesTolerance:
		outcome.Status = Finished
		reason = []string{"the stages ran to their end", t.describeEstimate(false)}
	case t.Estimate.worst() < t.plan.Tolerance && atFinal && end != diverged && end != illPosed:
		outcome.Status = Converged
		reason = []string{t.describeEstimate(true)}
		if doubt := t.doubt(pieces); doubt != "" {
			outcome.Status = Unconverged
			cause, remedy := t.explain(end)
			reason = []string{cause, reason[0] + ", but " + doubt, remedy}
		}
	default:
		cause, remedy := t.explain(end)
		reason = []string{cause, t.describeEstimate(true), remedy}
	}
	for i, a := range t.plan.Problem.Annealed {
		if t.Annealed[i] != a.Value {
			outcome.Warnings = append(outcome.Warnings, fmt.Sprintf("the model was trained with %s = %.6g, but the problem has %.6g", a.Name, t.Annealed[i], a.Value))
		}
	}
	outcome.Reason = strings.Join(append(reason, t.caveats()...), "; ")
	t.reportFit(outcome)
	t.checkTables(outcome)
	return outcome
}

// chooseBest goes back to the best snapshot unless the last weights beat it on
// new points. It reports whether they were far worse.
func (t *trainer) chooseBest() (farWorse bool) {
	const far = 100
	if t.isBrokenOff() || !slices.Equal(t.Annealed, t.Best.Annealed) || !reflect.DeepEqual(t.Setting, t.Best.Setting) {
		t.restore(&t.Best)
		return false
	}
	var last Snapshot
	last.set(&t.Snapshot)
	t.restore(&t.Best)
	t.redraw()
	best, latest := t.system.Residuals(t.Weights, nil), t.system.Residuals(last.Weights, nil)
	if latest <= best {
		t.restore(&last)
	}
	// A loss that has fallen and then swings is only noisy.
	first := math.Inf(1)
	if len(t.history.entries) > 0 {
		first = t.history.entries[0].Loss
	}
	return !t.isBrokenOff() && !(latest <= far*best || latest < first)
}

// trustedTolerance is the estimate below which one network has converged. A looser one would rest on a linearization far from the solution.
func (t *trainer) trustedTolerance() float64 { return min(t.plan.Tolerance, linearRange) }

// doubt says why an estimate below the tolerance cannot be relied on, or is empty if it can.
func (t *trainer) doubt(pieces []Piece) string {
	if i := slices.IndexFunc(pieces, func(p Piece) bool { return p.Untrusted }); i >= 0 {
		return fmt.Sprintf("the time from t = %.6g on was solved too roughly for it to hold", pieces[i].Setting.Window.Start)
	}
	if k := t.unsettledSource(); k >= 0 {
		return fmt.Sprintf("that of the source %s is still %.1e", t.plan.Problem.Unknowns[k].Name, t.Estimate.Errors[k])
	}
	switch {
	case len(t.March.Complete) > 0:
	case t.Estimate.worst() >= t.trustedTolerance():
		return fmt.Sprintf("an estimate above %g can be far too low", linearRange)
	case t.plan.Automatic() && t.hasNarrowSketch() && t.mayWidenSketch():
		return "it was taken along too few directions of this large network"
	}
	return ""
}
