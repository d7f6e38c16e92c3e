package train

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/eigen"
	"github.com/gridless-pde/gridless/internal/expr"
)

// evaluator gives formulas their values at the present solution.
func (t *trainer) evaluator(formulas []*expr.Node, points [][]float64) [][]float64 {
	system := t.exact.NewSystem(len(t.Weights), compile.Forward(t.formulation.Ansatz, formulas))
	system.Bind(0, slices.Concat(points...), len(points[0]))
	values := make([]float64, system.Len())
	system.Residuals(t.Weights, values)
	return slices.Collect(slices.Chunk(values, len(points)))
}

// confirmMinimum denies convergence to a stationary point of an objective that is no minimum, and says where that is unknown.
func (t *trainer) confirmMinimum(o *Outcome) {
	if objective := t.plan.Problem.Objective; objective == nil || objective.Convex || o.Status != Converged {
		return
	}
	switch saddle, known := eigen.IsSaddle(t.plan.Problem, t.evaluator); {
	case saddle:
		o.Status = Unconverged
		o.Reason += ", but this stationary point of the objective is no minimum; check its sign, or give a guess that is nearer to the minimum"
	case known:
		o.Reason += "; the objective is not convex, so this minimum may be a local one"
	default:
		o.Reason += "; the objective is not convex, and it was not checked that this stationary point is a minimum"
	}
}
