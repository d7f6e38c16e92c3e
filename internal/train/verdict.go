package train

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/scope"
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
	t.report(outcome)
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

func (t *trainer) describeEstimate(againstTolerance bool) string {
	worst := t.Estimate.worst()
	switch {
	case math.IsNaN(worst) && t.isMarching():
		return fmt.Sprintf("time was being solved in windows, and the model is wrong beyond t = %.6g", t.Setting.Window.Start)
	case math.IsNaN(worst):
		return "its error was not estimated"
	case t.Estimate.Goal > 0:
		return t.describeGoal(againstTolerance)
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
		cause, remedy = "the budget of "+scope.Count(t.Step, "step")+" ran out", "try more --steps"
	case outOfTime:
		cause, remedy = fmt.Sprintf("the budget of %g seconds ran out", t.plan.Seconds), "try more --seconds"
	case metTolerance:
		cause, remedy = "the loss stopped falling in one window of time", "try a tighter --tolerance, or another --seed"
	case stagesDone:
		cause, remedy = "the stages ran to their end", "try more steps, or leave out stages for the automatic recipe"
	case stalled:
		cause, remedy = "the loss stopped falling", "try a looser --tolerance or another --seed, and check that the conditions allow a solution"
		if !t.plan.MayGrow() && !t.isSketched() {
			remedy = "try a wider network, a looser --tolerance or another --seed"
		}
	case withinNoise:
		return "the fit stopped improving, and is nearer to the best one than the noise in the data can place that", "a looser --tolerance accepts it, and only more data would make it better"
	case illPosed:
		return "the problem is ill-posed: ever shorter waves grow ever faster from its data", "check the signs of the highest derivatives, and at which end the data are given"
	case diverged:
		cause, remedy = fmt.Sprintf("training diverged by step %d, and the best model before that is saved", t.Step), "try a smaller rate"
		if !(t.Best.Loss < math.Inf(1)) {
			cause, remedy = "the equations are not finite at the first guess", "give the unknowns bounds, such as u > 0, or a guess"
		} else if t.plan.Automatic() {
			remedy = "give the unknowns bounds, such as u > 0, or try another --seed"
		}
		return cause, remedy
	}
	switch {
	case t.Estimate.Smoothing > t.plan.Tolerance:
		remedy += "; a shock's error falls only as the root of its width, so a looser tolerance may suit"
	case t.Estimate.Insensitive:
		remedy = "the solution can change this much with hardly a change in the residual, so check that the conditions determine it and that no mode grows fast"
	case end == outOfTime && t.Trend.Futile > 0:
		remedy += ", and since the loss has stopped falling, check that the conditions allow a solution"
	}
	return cause, remedy
}

// caveats names what the estimate leaves out or treats apart.
func (t *trainer) caveats() []string {
	caveats := t.fitCaveats()
	for _, caveat := range t.formulation.Caveats(t.Annealed) {
		if len(t.Estimate.Errors) > 0 {
			caveat = "the estimate leaves out that " + caveat
		}
		caveats = append(caveats, caveat)
	}
	if slots := t.formulation.Smoothing(); len(slots) > 0 {
		caveat := fmt.Sprintf("an added viscosity spreads shocks over about %.2g of the domain's length", t.Annealed[slots[len(slots)-1]]/2)
		if len(t.Estimate.Errors) > 0 {
			caveat += fmt.Sprintf(", which makes up %.1e of the estimate", t.Estimate.Smoothing)
		}
		caveats = append(caveats, caveat)
	}
	if t.plan.Problem.Train.Goal != nil && t.Estimate.Goal == 0 && t.Estimate.worst() < linearRange {
		caveats = append(caveats, "the goal is zero within its error, so the tolerance applies to the unknowns")
	}
	for k, constant := range t.Estimate.Constant {
		if constant && t.Estimate.Errors[k] < t.plan.Tolerance {
			u, state := t.plan.Problem.Unknowns[k], "constant"
			if u.Fitted {
				state = "zero"
			}
			caveats = append(caveats, fmt.Sprintf("%s is %s, so its error is relative to %.3g", u.Name, state, t.Setting.Scales.Sizes[k]))
		}
	}
	return caveats
}
