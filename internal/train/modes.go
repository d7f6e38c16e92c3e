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
	s := t.plan.Modes
	t.imitate(t.formulation.Fields[:len(s.Start)], s.Points, s.Start)
}

// imitate changes the weights so that some unknowns roughly take their values at the points.
func (t *trainer) imitate(fields []*expr.Node, at, values [][]float64) {
	const mostSteps, closeEnough, rowsPerWeight = 40, 1e-4, 3
	f, g := t.formulation, expr.NewGraph()
	count := min(len(at), max(len(at)/4, rowsPerWeight*f.Directions/len(fields)))
	var rows []*expr.Node
	for i, field := range fields {
		rows = append(rows, g.Scale(1/f.Scales.Sizes[field.Index], g.Sub(g.Field(field.Index, ""), g.Axis(len(f.Axes)+i))))
	}
	var points []float64
	for p, point := range at[:count] {
		points = append(points, point...)
		for _, own := range values {
			points = append(points, own[p])
		}
	}
	system := t.exact.NewSystem(len(t.Weights), compile.Differentiable(f.Ansatz, rows))
	system.Bind(0, points, len(f.Axes)+len(fields))
	newton, damping := t.estimatingNewton(t.exact, system), 0.0
	for step := 0; step < mostSteps && t.spent() == running; step++ {
		if !(newton.Linearize(t.Weights) > closeEnough*float64(count)) {
			return
		}
		newton.Step(t.Weights, &damping)
	}
}

// judgeModes replaces the estimate of each unknown by that which suits a mode.
func (t *trainer) judgeModes() {
	e := &t.Estimate
	clear(e.Constant)
	t.plan.Modes.Judge(e.Errors, func(unknown int) eigen.Measured {
		tally := e.Tallies[unknown]
		return eigen.Measured{Mean: tally.Mean, Square: tally.meanSquare(), Error: tally.Error}
	}, t.plan.Tolerance)
}

// restoreModes turns the outcome for an eigenproblem's subspace into that for the problem as typed.
func (t *trainer) restoreModes(o *Outcome) {
	trained := o.Model.Pieces[0]
	modes := t.plan.Modes.Resolve(func(first, end int, points []float64) []float64 {
		return t.valuesAt(trained.Ansatz, trained.Weights, t.formulation.Fields[first:end], points, len(t.formulation.Axes))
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
		o.margins = []*ErrorMap{o.eigenvalueMargin()}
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
