package train

import "github.com/gridless-pde/gridless/internal/model"

// Status says how a run ended.
type Status string

// The ways in which a run ends.
const (
	Converged   Status = "converged"
	Finished    Status = "finished"
	Unconverged Status = "unconverged"
	Interrupted Status = "interrupted"
)

// Outcome is what a run leaves.
type Outcome struct {
	// Model is the best one found. Its weights are finite.
	Model  *model.Model
	Status Status
	// Reason says why the run stopped, what the estimate leaves out, and what to try.
	Reason         string
	Steps, Weights int
	// Estimate holds the estimated relative error of each unknown, or is nil if there is none.
	Estimate []float64
	// ErrorMap is nil if there is no estimate.
	ErrorMap *ErrorMap
	// margins map by how much that may be off, if there are outputs or a goal.
	margins []*ErrorMap
	// swings map what noise in the data does, if there are outputs.
	swings []*ErrorMap
	// Goal is the estimated relative error of the goal, or 0 if the tolerance applied to the unknowns.
	Goal float64
	// Distances holds the root mean square of each of those errors, in the unknown's own units.
	Distances []float64
	// Eigenvalues holds the estimated error of each, in an eigenproblem.
	Eigenvalues []float64
	Warnings    []string
	// Findings is nil without data.
	Findings *Findings
	// History has at most some thousands of entries, chosen by step and not by the clock.
	History []Progress
}

// dropEstimate removes all that rests on an estimate which has turned out to mean nothing.
func (o *Outcome) dropEstimate() {
	o.Estimate, o.Distances, o.ErrorMap, o.margins, o.Goal = nil, nil, nil, nil, 0
}

// Progress is the state of a run after a step.
type Progress struct {
	Step      int
	Seconds   float64
	Optimizer string
	Weights   int
	Loss      float64
	// Estimate is the latest estimated error of the worst unknown, or NaN.
	Estimate float64
	// Annealed holds the present value of each annealed constant.
	Annealed []float64
	// Done is a rough share of the run, from 0 to 1, for a progress bar.
	Done float64
}
