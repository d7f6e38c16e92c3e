package model

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
)

// Compile prepares formulas of the axes and unknowns. Their integrals get rules
// that are refined until two agree at some points, or the finer is too dear.
func (m *Model) Compile(formulas ...*expr.Node) (*Func, error) {
	const probes, agreement, rough, finest, typicalPoints, mostNodes = 32, 1e-8, 1e-4, 7, 128, 2.5e5
	f, err := m.compileAsGiven(formulas)
	if err != nil || len(expr.Leaves(expr.Mean, formulas...)) == 0 {
		return f, err
	}
	points := slices.Concat(sample.NewRegion(m.Names.Axes, problem.Place{}, nil).Spread(1, probes)...)
	values, finerValues := make([]float64, len(points)/f.axes*f.width), make([]float64, len(points)/f.axes*f.width)
	f.Eval(values, points)
	// Any two rules can miss the small part in which a test of the solution holds.
	isSmooth := !slices.ContainsFunc(expr.TestsOfFields(formulas...), func(test *expr.Node) bool { return test.Uses(expr.Variable) })
	earlier := make([]float64, f.width)
	for fineness := 1; ; fineness++ {
		finer, err := m.compileAsGiven(expr.NewGraph().Refined(formulas, fineness))
		if err != nil {
			return nil, err
		}
		finer.Eval(finerValues, points)
		sizes, gaps, agrees := make([]float64, f.width), make([]float64, f.width), isSmooth
		for i, value := range values {
			if gap, column := math.Abs(finerValues[i]-value), i%f.width; num.Finite(gap) {
				gaps[column], sizes[column] = max(gaps[column], gap), max(sizes[column], math.Abs(value))
			} else if num.Finite(value) { // a finer rule that has no value confirms nothing
				gaps[column] = max(gaps[column], math.Abs(value))
			}
		}
		for i, gap := range gaps {
			// Across a jump the error only halves with each rule, and two of them can be close by chance.
			if gap > agreement*sizes[i] {
				agrees, gaps[i] = false, max(gap, earlier[i]/2)
			}
			if earlier[i] = gaps[i]; gap > rough*sizes[i] {
				finer.Rough = append(finer.Rough, i)
			}
		}
		if f.Gaps, finer.Gaps = gaps, gaps; agrees {
			return f, nil
		} else if fineness == finest || finer.evaluators[0].Nodes(typicalPoints) > mostNodes {
			return finer, nil
		}
		f, values, finerValues = finer, finerValues, values
	}
}

// Over returns the same formulas, with the same rules, over another model of the same problem.
func (f *Func) Over(other *Model) (*Func, error) { return other.compileAsGiven(f.given) }

// compileAsGiven is Compile with the rules as they are.
func (m *Model) compileAsGiven(formulas []*expr.Node) (f *Func, err error) {
	local := formulas
	var fields map[*expr.Function]*Func
	if slices.ContainsFunc(formulas, (*expr.Node).IsNonlocal) {
		if local, fields, err = m.recalled(expr.NewGraph(), formulas); err != nil {
			return nil, err
		}
	}
	if f, err = m.compileLocal(local); err == nil {
		f.given, f.recalled = formulas, fields
	}
	return f, err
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
		return g.Recall(known[n.Args[0]], g.Own(n))
	}), fields, nil
}
