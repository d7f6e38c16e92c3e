package train

import (
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/model"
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
		shifts := map[int]float64{}
		for _, k := range t.plan.Centered {
			shifts[k] = -t.mean(f, piece, k)
		}
		m.Pieces = append(m.Pieces, model.Piece{Until: max(w.Start, w.End), Ansatz: f.Resolved(piece.Annealed, shifts), Weights: slices.Clone(piece.Weights), Recipe: t.recipe(f, piece)})
	}
	if backward {
		slices.Reverse(m.Pieces)
	}
	return m
}

// mean returns an unknown's mean over the part of a piece that it exists in.
func (t *trainer) mean(f *plan.Formulation, piece Piece, unknown int) float64 {
	const coordinates = 1 << 17
	points := sample.NewRegion(f.Axes, problem.Place{}, nil).Spread(t.key(meanStream), coordinates/len(f.Axes))
	field := t.exact.NewSystem(len(piece.Weights), compile.Forward(f.Resolved(piece.Annealed, nil), f.Fields[unknown:unknown+1]))
	field.Bind(0, slices.Concat(points...), len(f.Axes))
	values := make([]float64, field.Len())
	field.Residuals(piece.Weights, values)
	return stat.Mean(slices.DeleteFunc(values, math.IsNaN), nil)
}
