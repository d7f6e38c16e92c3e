package train

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/plan"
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
	diverged
	interrupted
)

// conclude picks the model to return, and judges it.
func (t *trainer) conclude(end ending) *Outcome {
	if end == outOfSteps && t.Step == t.stagedSteps() {
		end = stagesDone
	}
	pieces := t.March.Complete
	switch {
	case len(pieces) > 0:
		t.Estimate, t.Annealed = t.March.Estimate, pieces[0].Annealed
	case end != metTolerance:
		if worse := t.chooseBest(); end == stagesDone && worse {
			end = diverged
		}
		if t.Estimate.reset(); end != interrupted && !t.isMarching() {
			t.judge()
		}
		fallthrough
	default:
		pieces = append(t.March.Pieces, Piece{Snapshot: t.Snapshot})
	}
	outcome := &Outcome{Model: t.model(pieces), Status: Unconverged, Steps: t.Step, History: t.history.entries, Warnings: slices.Clone(t.plan.Warnings)}
	if len(t.Estimate.Errors) > 0 {
		outcome.Estimate = t.Estimate.Errors
	}
	for _, piece := range pieces {
		outcome.Weights += len(piece.Weights)
	}
	var reason []string
	namesTolerance := t.plan.Problem.Train.Tolerance > 0
	atFinal := slices.Equal(t.Annealed, t.final)
	switch {
	case end == interrupted:
		outcome.Status = Interrupted
		reason = []string{fmt.Sprintf("interrupted after %d steps", t.Step), "the best model so far is saved", t.describeEstimate(false)}
	case end == stagesDone && !namesTolerance:
		outcome.Status = Finished
		reason = []string{"the stages ran to their end", t.describeEstimate(false)}
	case t.Estimate.worst() < t.plan.Tolerance && atFinal && end != diverged:
		outcome.Status = Converged
		reason = []string{t.describeEstimate(true)}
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
	return outcome
}

// chooseBest goes back to the best snapshot unless the last weights beat it on
// new points. It reports whether they were far worse.
func (t *trainer) chooseBest() (farWorse bool) {
	const far = 100
	if !slices.Equal(t.Annealed, t.Best.Annealed) || !reflect.DeepEqual(t.Setting, t.Best.Setting) {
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
	return !(latest <= far*best || latest < first)
}

func (t *trainer) describeEstimate(againstTolerance bool) string {
	worst := t.Estimate.worst()
	switch {
	case !t.canEstimate():
		return fmt.Sprintf("there is no error estimate above %d weights", plan.MostDenseWeights)
	case math.IsNaN(worst) && t.isMarching():
		return fmt.Sprintf("time was being solved in windows, and the model is wrong beyond t = %.6g", t.Setting.Window.Start)
	case math.IsNaN(worst):
		return "its error was not estimated"
	case !againstTolerance:
		return fmt.Sprintf("the estimated error is %.1e", worst)
	case worst < t.plan.Tolerance:
		return fmt.Sprintf("the estimated error %.1e is below the tolerance %g", worst, t.plan.Tolerance)
	}
	unknown := t.plan.Problem.Unknowns[slices.Index(t.Estimate.Errors, worst)]
	return fmt.Sprintf("the estimated error %.1e of %s is above the tolerance %g", worst, unknown.Name, t.plan.Tolerance)
}

func (t *trainer) explain(end ending) (cause, remedy string) {
	switch end {
	case outOfSteps:
		cause, remedy = fmt.Sprintf("the budget of %d steps ran out", t.Step), "try more --steps"
	case outOfTime:
		cause, remedy = fmt.Sprintf("the budget of %g seconds ran out", t.plan.Seconds), "try more --seconds"
	case stagesDone:
		cause, remedy = "the stages ran to their end", "try more steps, or leave out stages for the automatic recipe"
	case stalled:
		cause, remedy = "the loss stopped falling", "try a looser --tolerance or another --seed, and check that the conditions allow a solution"
		if !t.plan.MayGrow() {
			remedy = "try a wider network, a looser --tolerance or another --seed"
		}
	case diverged:
		cause, remedy = fmt.Sprintf("training diverged by step %d, and the best model before that is saved", t.Step), "try a smaller rate"
		if !(t.Best.Loss < math.Inf(1)) {
			cause, remedy = "the equations are not finite at the first guess", "give the unknowns bounds, such as u > 0, or a guess"
		} else if t.plan.Automatic() {
			remedy = "give the unknowns bounds, such as u > 0, or try another --seed"
		}
		return cause, remedy
	}
	if !t.canEstimate() {
		remedy = "try a smaller network"
	}
	return cause, remedy
}

// caveats names what the estimate leaves out or treats apart.
func (t *trainer) caveats() []string {
	var caveats []string
	for _, caveat := range t.formulation.Caveats(t.Annealed) {
		caveats = append(caveats, "the estimate leaves out that "+caveat)
	}
	for k, constant := range t.Estimate.Constant {
		if constant {
			caveats = append(caveats, fmt.Sprintf("%s is constant, so its error is relative to %.3g", t.plan.Problem.Unknowns[k].Name, t.Setting.Scales.Sizes[k]))
		}
	}
	return caveats
}
