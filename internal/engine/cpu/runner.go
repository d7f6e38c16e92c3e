package cpu

import (
	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/kernel"
)

// RunnerLanes is the number of points that a Runner takes at once.
const RunnerLanes = kernel.RowBytes / 4

// Row holds one number for each point of a Runner.
type Row = [RunnerLanes]float64

// Runner runs a program with no slots on one tile, with networks in float32. Its caller reads and writes the tile's rows
// in place, so points that move by their own results, as those of a path do, never leave the lanes. It serves one goroutine.
type Runner struct {
	routine *routine[float32]
	tile    tile[float32]
	inputs  []*Row
	unread  Row
}

// NewRunner prepares a program whose points have so many coordinates.
func NewRunner(p *compile.Program, coordinates int, isa kernel.ISA) *Runner {
	r := &Runner{routine: newRoutine[float32](p, isa), inputs: make([]*Row, coordinates)}
	return r.Fork()
}

// Fork returns a runner of the same program for another goroutine.
func (r *Runner) Fork() *Runner {
	fork := &Runner{routine: r.routine, inputs: make([]*Row, len(r.inputs))}
	r.routine.fit(&fork.tile)
	for _, feed := range r.routine.program.Coordinates {
		fork.inputs[feed.Index] = fork.row(r.routine.offsets[feed.Tensor])
	}
	return fork
}

func (r *Runner) row(offset int) *Row { return (*Row)(r.tile.wide[offset:]) }

// Input returns the row of a coordinate, which keeps its values from run to run.
func (r *Runner) Input(index int) *Row {
	if r.inputs[index] == nil {
		return &r.unread
	}
	return r.inputs[index]
}

// Load copies rows to the first coordinates.
func (r *Runner) Load(rows []Row) {
	for i := range rows {
		if to := r.inputs[i]; to != nil {
			*to = rows[i]
		}
	}
}

// Run computes the program's formulas.
func (r *Runner) Run(weights []float32) {
	r.tile.weights = weights
	r.routine.draw.Run(r.tile.wide)
	r.tile.run(r.routine.forward)
}

// Output returns the row of a formula.
func (r *Runner) Output(formula int) *Row { return r.row(r.routine.rows[formula]) }

// Seed returns the row that Reverse pulls back from a formula.
func (r *Runner) Seed(formula int) *Row { return r.row(r.routine.seeds[formula]) }

// Reverse adds to a gradient that of the last run's formulas, times their seeds.
func (r *Runner) Reverse(gradient []float32) {
	r.tile.gradient = gradient
	r.tile.run(r.routine.reverse)
}
