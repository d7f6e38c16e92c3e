package train

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/words"
)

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
		cause, remedy = "the budget of "+words.Count(t.Step, "step")+" ran out", "try more --steps"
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
		if !num.Finite(t.Best.Loss) {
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
	if t.plan.WantsGuess && t.Step > newtonPatience && t.Estimate.worst() > hopeless {
		remedy += "; the equations are nonlinear, so a guess of each unknown's rough shape may help most"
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
			if u.Fitted || math.Abs(t.Estimate.Tallies[k].Mean) < t.plan.Tolerance*t.Setting.Scales.Sizes[k] {
				state = "zero"
			}
			caveats = append(caveats, fmt.Sprintf("%s is %s, so its error is relative to %.3g", u.Name, state, t.Setting.Scales.Sizes[k]))
		}
	}
	return caveats
}

func (t *trainer) describeGoal(againstTolerance bool) string {
	text, side := syntax.Brief(t.plan.Problem.Train.Goal.Text), "above"
	if !againstTolerance {
		return fmt.Sprintf("the estimated error of the goal %s is %.1e", text, t.Estimate.Goal)
	} else if t.Estimate.Goal < t.plan.Tolerance {
		side = "below"
	}
	return fmt.Sprintf("the estimated error %.1e of the goal %s is %s the tolerance %g", t.Estimate.Goal, text, side, t.plan.Tolerance)
}
