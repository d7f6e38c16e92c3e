package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/model"
)

// ErrorMap gives the estimated error at any point: a model's value less that of Moved, over Share.
// Moved has gone that small share of the way along the estimator's step, so the difference is of first order.
type ErrorMap struct {
	Moved *model.Model
	Share float64
}

// errorMap returns that of a run's pieces, or nil if their estimate rests on no step.
func (t *trainer) errorMap(pieces []Piece) *ErrorMap {
	pieces, share := slices.Clone(pieces), 1.0
	for i := range pieces {
		piece := &pieces[i]
		if piece.Correction == nil && t.estimator != nil {
			piece.Correction = t.estimator.correction
		}
		if len(piece.Correction) != len(piece.Weights) {
			return nil
		}
		share = min(share, shortStep(piece.Correction))
	}
	for i, piece := range pieces {
		pieces[i].Weights = floats.AddScaledTo(make([]float64, len(piece.Weights)), piece.Weights, share, piece.Correction)
	}
	return &ErrorMap{t.model(pieces), share}
}

// changedBy returns the map of an error that is given as a formula of each unknown of each piece.
func changedBy(m *model.Model, change func(g *expr.Graph, piece, unknown int, value *expr.Node) *expr.Node) *ErrorMap {
	const share = 1e-2
	moved := *m
	moved.Pieces = slices.Clone(m.Pieces)
	for i, piece := range moved.Pieces {
		g, ansatz := expr.NewGraph(), *piece.Ansatz
		ansatz.Unknowns = g.Rewrite(ansatz.Unknowns, nil)
		for k, value := range ansatz.Unknowns {
			ansatz.Unknowns[k] = g.Add(value, g.Scale(share, change(g, i, k, value)))
		}
		moved.Pieces[i].Ansatz = &ansatz
	}
	return &ErrorMap{&moved, share}
}

// windowMargins returns a shift and a stretch of each window by its error.
// Handed from window to window, the estimator's step keeps the size of the error, but not quite its zeros.
func (t *trainer) windowMargins(m *model.Model, pieces []Piece) []*ErrorMap {
	if t.plan.Horizon.End < t.plan.Horizon.Start {
		pieces = slices.Clone(pieces)
		slices.Reverse(pieces)
	}
	margin := func(stretch bool) *ErrorMap {
		return changedBy(m, func(g *expr.Graph, piece, unknown int, value *expr.Node) *expr.Node {
			if unknown >= len(pieces[piece].Tallies) {
				return g.Const(0)
			}
			tally := pieces[piece].Tallies[unknown]
			size := math.Sqrt(tally.Error)
			if !stretch || tally.Variance <= tally.Error {
				return g.Const(size)
			}
			return g.Scale(size/math.Sqrt(tally.Variance), g.Sub(value, g.Const(tally.Mean)))
		})
	}
	return []*ErrorMap{margin(false), margin(true)}
}

// eigenvalueMargin returns a stretch of the eigenvalues by their error. The estimator's step leaves them as they are.
func (o *Outcome) eigenvalueMargin() *ErrorMap {
	return changedBy(o.Model, func(g *expr.Graph, _, unknown int, value *expr.Node) *expr.Node {
		if unknown != len(o.Model.Names.Unknowns) {
			return g.Const(0)
		}
		return g.Scale(o.Estimate[unknown], value)
	})
}
