package train

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/plan"
)

// A number that has slid far toward its bound would have no slope left to come back by, so its weights decay. That holds
// it short of a bound at which it belongs. Once the fit is otherwise done, the decay is eased, and the gap shrinks in proportion.
const firstBoundedDecay, easing, mostEasings = 0.02, 100, 2

func (f *Fitting) boundedDecay() float64 {
	return firstBoundedDecay / math.Pow(easing, float64(f.Easings))
}

// heldBack returns by how much the i-th number would move without that decay, to first order.
func (t *trainer) heldBack(i int) (change float64) {
	d := t.fitter
	for w, push := range d.numbers.pushes.RawRowView(i) {
		if d.roles[w] == plan.BoundedNumber {
			change += push * d.roots[w] * d.roots[w] * t.Weights[w]
		}
	}
	return change
}

// easeBounds follows a careful estimate. It reports whether the decay was holding a number back.
func (t *trainer) easeBounds() bool {
	const noticeable = 0.02 // of the gap
	if !t.plan.Balances() || t.Fitting.Easings == mostEasings {
		return false
	}
	n, held := t.fitter.numbers, false
	moves := make([]float64, len(n.list))
	for i := range n.list {
		bound, isNear := t.nearBound(i)
		gap := bound - n.values[i]
		share := t.heldBack(i) / gap
		if held = held || isNear && math.Abs(share) > noticeable; isNear && share > 1 {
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
