package train

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/eigen"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/model"
)

// imitateModes fits fresh weights to the modes that the plan has surveyed, so that training starts from the right ones.
func (t *trainer) imitateModes() {
	const mostSteps, closeEnough, rowsPerWeight = 40, 1e-4, 3
	s, f, g := t.plan.Modes, t.formulation, expr.NewGraph()
	count := min(len(s.Points), max(len(s.Points)/4, rowsPerWeight*f.Directions/len(s.Start)))
	var rows []*expr.Node
	for k := range s.Start {
		rows = append(rows, g.Scale(1/s.Sizes[k], g.Sub(g.Field(k, ""), g.Axis(len(f.Axes)+k))))
	}
	var points []float64
	for i, point := range s.Points[:count] {
		points = append(points, point...)
		for _, values := range s.Start {
			points = append(points, values[i])
		}
	}
	system := t.exact.NewSystem(len(t.Weights), compile.Differentiable(f.Ansatz, rows))
	system.Bind(0, points, len(f.Axes)+len(s.Start))
	newton, damping := t.estimatingNewton(t.exact, system), 0.0
	for step := 0; step < mostSteps && newton.Linearize(t.Weights) > closeEnough*float64(count); step++ {
		newton.Step(t.Weights, &damping)
	}
}

// judgeModes replaces the estimate of each unknown by that which suits a mode.
func (t *trainer) judgeModes() {
	e := &t.Estimate
	clear(e.Constant)
	t.plan.Modes.Judge(e.Errors, func(unknown int) eigen.Measured {
		tally := e.Tallies[unknown]
		return eigen.Measured{Mean: tally.Mean, Square: tally.Variance + tally.Mean*tally.Mean, Error: tally.Error}
	}, t.plan.Tolerance)
}

// restoreModes turns the outcome for an eigenproblem's subspace into that for the problem as typed.
func (t *trainer) restoreModes(o *Outcome) {
	trained := o.Model.Pieces[0]
	modes := t.plan.Modes.Resolve(func(first, end int, points []float64) []float64 {
		system := t.exact.NewSystem(len(trained.Weights), compile.Forward(trained.Ansatz, t.formulation.Fields[first:end]))
		system.Bind(0, points, len(t.formulation.Axes))
		values := make([]float64, system.Len())
		system.Residuals(trained.Weights, values)
		return values
	}, t.plan.Tolerance)
	models := []*model.Model{o.Model}
	if o.ErrorMap != nil {
		models = append(models, o.ErrorMap.Moved)
	}
	for _, m := range models {
		m.Pieces[0].Ansatz = modes.Ansatz(m.Pieces[0].Ansatz)
	}
	if o.Estimate != nil {
		o.Estimate, o.Eigenvalues = modes.Errors(o.Estimate)
	}
	remarks := slices.Clone(modes.Caveats)
	if modes.Doubt != "" {
		if remarks = append(remarks, "but "+modes.Doubt); o.Status == Converged {
			o.Status = Unconverged
		}
	}
	for _, remark := range remarks {
		o.Reason += "; " + remark
	}
}
