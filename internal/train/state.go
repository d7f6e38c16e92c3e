package train

import (
	"github.com/gridless-pde/gridless/internal/optimize"
	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/sample"
)

// State is all that one step hands to the next, as plain data. The rest of a
// trainer is compiled from it and the plan.
type State struct {
	Snapshot
	// Best is what the run returns if it stops now.
	Best Snapshot
	// Step counts all steps, and Draws all draws, which keys the next one.
	Step, Draws int
	// Stage indexes the file's stages, and StageStart is the step at which it began.
	Stage, StageStart int

	Damping float64
	Memory  optimize.Memory
	Points  [][]float64
	Cells   []sample.Cells

	Walk    Walk
	Judged  Judged
	March   March
	Trend   Trend
	Warm    Warm
	Fitting Fitting
	// Restarts counts the new starts from other random weights.
	Restarts int
	// Estimate is the latest one.
	Estimate Estimate
	// Work counts the multiplications done since the error was last estimated.
	Work float64
}

// Snapshot is a solution at one moment of a run.
type Snapshot struct {
	Setting  plan.Setting
	Weights  []float64
	Annealed []float64
	// Loss is measured on points that the weights were not fitted to.
	Loss float64
}

func (s *Snapshot) set(from *Snapshot) {
	s.Setting, s.Loss = from.Setting, from.Loss
	s.Weights = append(s.Weights[:0], from.Weights...)
	s.Annealed = append(s.Annealed[:0], from.Annealed...)
}

// Trend tells a run that is slow from one that has stalled.
type Trend struct {
	// Mark is the loss that was last reached by a clear gain, at the step Since.
	Mark  float64
	Since int
	// Start is the step at which the present window began.
	Start int
	// StallLoss and StallError were reached at the last stall, and Futile counts the stalls in a row without a gain.
	StallLoss, StallError float64
	Futile, Rescales      int
}

// observe notes a loss, and returns for how many steps it has not fallen by the factor.
func (t *Trend) observe(step int, loss, factor float64) int {
	if t.Mark == 0 || loss*factor < t.Mark {
		t.Mark, t.Since = loss, step
	}
	return step - t.Since
}
