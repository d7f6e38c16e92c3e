package train

import (
	"reflect"
	"slices"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
)

// model joins the windows of a pass, the last of which stands for the rest of time.
func (t *trainer) model(pieces []Piece) *model.Model {
	m := &model.Model{Title: t.plan.Problem.Title, Names: t.plan.Problem.Names}
	backward := t.plan.Horizon.End < t.plan.Horizon.Start
	for i, piece := range pieces {
		f, w := t.formulation, piece.Setting.Window
		if !reflect.DeepEqual(piece.Setting, t.Setting) {
			f = t.plan.Formulate(piece.Setting)
		}
		if backward && i > 0 { // a piece of the former pass may reach back into the one before it
			w.Start = pieces[i-1].Setting.Window.End
		}
		means := map[int]*expr.Node{}
		for _, k := range t.plan.Centered {
			means[k] = t.mean(f, piece, k)
		}
		m.Pieces = append(m.Pieces, model.Piece{Until: max(w.Start, w.End), Ansatz: f.Resolved(piece.Annealed, means), Weights: slices.Clone(piece.Weights), Recipe: t.recipe(f, piece)})
	}
	if backward {
		slices.Reverse(m.Pieces)
	}
	return m
}

// mean returns an unknown's mean over the part of a piece that it exists in, at each time and parameter that leave it free.
func (t *trainer) mean(f *plan.Formulation, piece Piece, unknown int) *expr.Node {
	const coordinates = 1 << 17
	points := slices.Concat(sample.NewRegion(f.Axes, problem.Place{}, nil).Spread(t.key(meanStream), coordinates/len(f.Axes))...)
	values := t.valuesAt(f.Resolved(piece.Annealed, nil), piece.Weights, f.Fields[unknown:unknown+1], points, len(f.Axes))
	return model.Drift(t.plan.Floating[unknown]).Remove(expr.NewGraph(), f.Axes, points, values)
}

// valuesAt returns the values of each formula in turn at some points. It compiles them anew, and so is for what a run does seldom.
func (t *trainer) valuesAt(ansatz *network.Ansatz, weights []float64, formulas []*expr.Node, points []float64, stride int) []float64 {
	system := t.exact.NewSystem(len(weights), compile.Forward(ansatz, formulas))
	system.Bind(0, points, stride)
	values := make([]float64, system.Len())
	system.Residuals(weights, values)
	return values
}
