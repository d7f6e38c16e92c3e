package model

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
)

// Compile prepares formulas of the axes and unknowns. Their integrals get rules
// that are refined until two agree at some points, or the finer is too dear.
func (m *Model) Compile(formulas ...*expr.Node) (*Func, error) {
	if !slices.ContainsFunc(formulas, (*expr.Node).IsNonlocal) {
		return m.compileLocal(formulas)
	}
	const probes, agreement, finest, typicalPoints, mostNodes = 8, 1e-8, 7, 128, 2.5e5
	g := expr.NewGraph()
	formulas, fields, err := m.recalled(g, formulas)
	if err != nil {
		return nil, err
	}
	points := slices.Concat(sample.NewRegion(m.Names.Axes, problem.Place{}, nil).Spread(1, probes)...)
	var last []float64
	for fineness := 0; ; fineness++ {
		f, err := m.compileLocal(formulas)
		if err != nil {
			return nil, err
		} else if f.recalled = fields; len(expr.Leaves(expr.Mean, formulas...)) == 0 {
			return f, nil
		}
		values := make([]float64, len(points)/f.axes*f.width)
		f.Eval(values, points)
		sizes, agrees := make([]float64, f.width), last != nil
		f.Gaps = make([]float64, f.width)
		for i, value := range last {
			if gap, column := math.Abs(values[i]-value), i%f.width; finite(gap) {
				f.Gaps[column], sizes[column] = max(f.Gaps[column], gap), max(sizes[column], math.Abs(value))
			}
		}
		for i, gap := range f.Gaps {
			agrees = agrees && gap <= agreement*sizes[i]
		}
		if agrees || fineness == finest || last != nil && compile.Forward(m.Pieces[0].Ansatz, formulas).Nodes(typicalPoints) > mostNodes {
			return f, nil
		}
		last, formulas = values, g.Refined(formulas, 1)
	}
}

// recalled looks up each field at a site in the whole model, since the site may lie in another piece, or in none.
func (m *Model) recalled(g *expr.Graph, formulas []*expr.Node) (rewritten []*expr.Node, fields map[*expr.Function]*Func, err error) {
	known, fields := map[*expr.Node]*expr.Function{}, map[*expr.Function]*Func{}
	for _, moved := range expr.Leaves(expr.Moved, formulas...) {
		if field := moved.Args[0]; known[field] == nil {
			f, err := m.compileLocal([]*expr.Node{field})
			if err != nil {
				return nil, nil, err
			}
			known[field] = &expr.Function{Batch: f.EvalSerial}
			fields[known[field]] = f
		}
	}
	return g.Rewrite(formulas, func(n *expr.Node) *expr.Node {
		if n.Kind != expr.Moved {
			return nil
		}
		return g.Recall(known[n.Args[0]], g.Rewrite([]*expr.Node{n}, nil)[0])
	}), fields, nil
}
