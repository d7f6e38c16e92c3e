package train

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/num"
)

// The estimator takes integrals by finer rules than training does, so that the error of training's rules counts as error.

// judgingPrograms returns those of the estimator.
func (t *trainer) judgingPrograms() []*compile.Program {
	if !t.formulation.Integrates() {
		return t.programs
	}
	finer := t.Setting
	finer.Fineness++
	f := t.formulate(finer)
	var programs []*compile.Program
	for _, term := range f.Terms {
		programs = append(programs, compile.Differentiable(f.Ansatz, term.Rows))
	}
	return append(programs, t.programs[len(programs):]...) // those of the data hold no integral
}

// The share of the loss above which the error of the rules calls for finer ones: in any
// step, once progress has stalled, and once the finer rules have denied convergence.
const coarseShare, stalledCoarseShare, deniedCoarseShare = 0.25, 1e-2, 1e-4

// refineRules takes the estimator's rules for training, if they change the rows by more than a share of the loss and are not too dear.
func (t *trainer) refineRules(share float64) bool {
	const finest, mostNodes = 7, 1.5e6
	if !t.formulation.Integrates() || t.Setting.Fineness >= finest {
		return false
	}
	e, nodes := t.prepareEstimator(), 0.0
	for i, program := range e.programs[:len(t.formulation.Terms)] {
		nodes += program.Nodes(float64(t.formulation.Terms[i].Points))
	}
	if nodes > mostNodes {
		return false
	}
	t.bindAll(e.system)
	e.values, e.slopes = num.Resized(e.values, e.system.Len()), num.Resized(e.slopes, e.system.Len())
	loss := t.system.Residuals(t.Weights, e.values)
	e.system.Residuals(t.Weights, e.slopes)
	if gap := floats.Distance(e.values, e.slopes, 2); !(gap*gap > share*loss) {
		return false
	}
	t.Setting.Fineness++
	t.Loss, t.Trend.Mark, t.Walk.Solved = math.Inf(1), 0, Snapshot{}
	t.compile()
	t.Best.set(&t.Snapshot)
	return true
}
