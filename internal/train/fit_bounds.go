package train

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/plan"
)

// A number that has slid far toward its bound would have no slope left to come back by, so its weights decay. That, and the decay
// of the network, hold it short of its best value. Once the fit is otherwise done they are eased, and the gap shrinks in proportion.
const firstBoundedDecay, easing, mostEasings = 0.02, 100, 2

// decay returns the χ² of a squared weight.
func (t *trainer) decay(role plan.WeightRole) float64 {
	decay := [...]float64{plan.InNetwork: t.Fitting.DrawnDecay, plan.FreeNumber: 0, plan.BoundedNumber: firstBoundedDecay}[role]
	if t.mayEase(role) {
		decay /= math.Pow(easing, float64(t.Fitting.Easings))
	}
	return decay
}

// mayEase reports whether a decay is only an aid to training. Where the data shape whole fields, a network would fit noise without it.
func (t *trainer) mayEase(role plan.WeightRole) bool {
	return role == plan.BoundedNumber || role == plan.InNetwork && !t.fitter.shapesFields
}

// heldBack returns by how much the i-th number would move without the decays that may be eased, to first order.
func (t *trainer) heldBack(i int) (change float64) {
	d := t.fitter
	for w, push := range d.numbers.pushes.RawRowView(i) {
		if t.mayEase(d.roles[w]) {
			change += push * d.roots[w] * d.roots[w] * t.Weights[w]
		}
	}
	return change
}

// easeDecays follows a careful estimate. It reports whether they were holding a number back.
func (t *trainer) easeDecays() bool {
	const ofGap, ofTolerance = 0.02, 0.2
	if !t.plan.Balances() || t.Fitting.Easings == mostEasings {
		return false
	}
	n, held := t.fitter.numbers, false
	moves := make([]float64, len(n.list))
	for i := range n.list {
		bound, isNear := t.nearBound(i)
		gap := bound - n.values[i]
		share := t.heldBack(i) / gap
		isBiased := !n.open[i] && math.Abs(t.heldBack(i)) > ofTolerance*t.plan.Tolerance*n.sizes[i]
		held = held || isBiased || isNear && math.Abs(share) > ofGap
		if isNear && share > 1 {
			moves[i] = gap * math.Log(easing)
		}
	}
	var change mat.VecDense
	if !held || change.SolveVec(&n.gradients, mat.NewVecDense(len(moves), moves)) != nil && change.IsEmpty() {
		return false
	}
	weights := mat.NewVecDense(len(t.Weights), t.Weights)
	weights.AddVec(weights, &change)
	t.Fitting.Easings, t.Trend.Mark = t.Fitting.Easings+1, 0
	return true
}
