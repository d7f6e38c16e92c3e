package train

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/plan"
)

func (t *trainer) normalWork(rows int) float64 {
	n := float64(len(t.Weights))
	return float64(rows) * n * n / 2
}

// isEstimateDue spends a small share of the work on estimates, if the file names a tolerance that could end the run.
func (t *trainer) isEstimateDue() bool {
	const share = 0.1
	return t.plan.Problem.Train.Tolerance > 0 && t.canEstimate() && slices.Equal(t.Annealed, t.final) &&
		share*t.Work > t.normalWork(max(plan.JudgingRows(len(t.Weights)), t.system.Len()))
}

// reserve returns the time to keep for one more step, the last estimate, and saving the result.
func (t *trainer) reserve() float64 {
	const saving = 0.4
	steps := 1.0
	if t.canEstimate() && t.Step > 0 && !t.isMarching() {
		work := t.gradientWork()
		if t.newton != nil {
			work = t.normalWork(t.system.Len())
		}
		steps += 1.5 * t.normalWork(plan.JudgingRows(len(t.Weights))) / work
	}
	return min(steps*t.pace+saving, t.plan.Seconds/3)
}
