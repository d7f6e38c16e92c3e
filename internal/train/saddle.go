package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/eigen"
	"github.com/gridless-pde/gridless/internal/expr"
)

// evaluator gives formulas their values at the present solution.
func (t *trainer) evaluator(formulas []*expr.Node, points [][]float64) [][]float64 {
	values := t.valuesAt(t.formulation.Ansatz, t.Weights, formulas, slices.Concat(points...), len(points[0]))
	return slices.Collect(slices.Chunk(values, len(points)))
}

// leaveSaddle begins again down the slope from a stationary point of an objective that is no minimum, and each time farther.
// Gauss-Newton is drawn to any such point, so a start too near would lead back.
func (t *trainer) leaveSaddle() bool {
	const farther = 5
	p := t.plan.Problem
	if p.Objective == nil || p.Objective.Convex || t.Restarts == mostRestarts {
		return false
	}
	d, _ := eigen.FindDescent(p, t.evaluator)
	if d == nil {
		return false
	}
	var fields []*expr.Node
	for _, k := range d.Unknowns {
		fields = append(fields, t.formulation.Fields[k])
	}
	values := t.evaluator(fields, d.Points)
	for i, change := range d.Changes {
		floats.AddScaled(values[i], math.Pow(farther, float64(t.Restarts))*slices.Max(t.Setting.Scales.Sizes[:p.Objective.Unknowns]), change)
	}
	t.Restarts++
	t.Weights = t.initialWeights()
	t.imitate(fields, d.Points, values)
	t.begin(t.Setting, t.Weights)
	return true
}

// confirmMinimum denies convergence to a stationary point of an objective that is no minimum, and says where that is unknown.
func (t *trainer) confirmMinimum(o *Outcome) {
	if objective := t.plan.Problem.Objective; objective == nil || objective.Convex || o.Status != Converged {
		return
	}
	switch descent, known := eigen.FindDescent(t.plan.Problem, t.evaluator); {
	case descent != nil:
		o.Status = Unconverged
		o.Reason += ", but this stationary point of the objective is no minimum; check its sign, or give a guess that is nearer to the minimum"
	case known:
		o.Reason += "; the objective is not convex, so this minimum may be a local one"
	default:
		o.Reason += "; the objective is not convex, and it was not checked that this stationary point is a minimum"
	}
}
