package train

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/plan"
)

// normalWork counts the multiplications in the normal equations of some rows. Under a sketch, most can be in J itself.
func (t *trainer) normalWork(rows int) float64 {
	const passesPerRow = 12 // a row of J is stored, not summed, and takes about as long as this many forward passes
	n := float64(t.formulation.Directions)
	return float64(rows) * (n*n/2 + passesPerRow*float64(t.programs[0].Work))
}

// isEstimateDue spends a small share of the work on estimates, if the file names a tolerance that could end the run.
func (t *trainer) isEstimateDue() bool {
	const share = 0.1
	return t.plan.Problem.Train.Tolerance > 0 && slices.Equal(t.Annealed, t.final) &&
		share*t.Work > t.normalWork(max(plan.JudgingRows(t.formulation.Directions), t.system.Len()))
}

// reserve returns the time to keep for one more step, the last estimate, and saving the result.
func (t *trainer) reserve() float64 {
	const saving = 0.4 // seconds
	// An estimate costs more than its normal equations, and more again where it searches for fronts.
	const estimating, withFronts = 1.5, 2.5
	steps := 1.0
	if t.Step > 0 && !t.isMarching() {
		work := t.gradientWork()
		if t.newton != nil {
			work = t.normalWork(t.system.Len())
		}
		steps += estimating * t.normalWork(plan.JudgingRows(t.formulation.Directions)) / work
	}
	if t.formulation.Terms[0].Relieved {
		steps *= withFronts
	}
	return min(steps*t.pace+saving, t.plan.Seconds/3)
}
