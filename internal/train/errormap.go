package train

import (
	"slices"

	"gonum.org/v1/gonum/floats"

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
