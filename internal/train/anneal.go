package train

import (
	"math"

	"github.com/gridless-pde/gridless/internal/problem"
)

// Walk is the way of the annealed constants from their first values to their last.
type Walk struct {
	// Position runs from 0 to 1, by Stride at a time.
	Position, Stride float64
	// Solved is the last solution that was good enough to walk on from, at SolvedAt. It is empty before the first.
	Solved   Snapshot
	SolvedAt float64
	// Since is the step of the last move.
	Since int
}

// span returns how far a constant has to go, in powers of e.
func span(a problem.Annealed) float64 {
	const withoutRatio = 5
	if a.From*a.Value > 0 {
		return math.Abs(math.Log(a.Value / a.From))
	}
	return withoutRatio
}

// valueAt goes by equal ratios, or where there are none, by steps that shrink toward a final zero.
func valueAt(a problem.Annealed, position float64) float64 {
	switch {
	case position >= 1 || a.From == a.Value:
		return a.Value
	case a.From*a.Value > 0:
		return a.From * math.Pow(a.Value/a.From, position)
	case a.Value == 0:
		return a.From * math.Expm1(span(a)*(1-position)) / math.Expm1(span(a))
	}
	return a.From + position*(a.Value-a.From)
}

// longestStride changes no constant by more than a modest factor.
func longestStride(annealed []problem.Annealed) float64 {
	const factor = 1.5
	farthest := 0.0
	for _, a := range annealed {
		if a.From != a.Value {
			farthest = max(farthest, span(a))
		}
	}
	return min(1, math.Log(factor)/farthest)
}

func newWalk(annealed []problem.Annealed) Walk {
	w := Walk{Position: 1, Stride: longestStride(annealed)}
	for _, a := range annealed {
		if a.From != a.Value {
			w.Position = 0
		}
	}
	return w
}

func (t *trainer) moveTo(position float64) {
	t.Walk.Position, t.Walk.Since, t.Trend = min(position, 1), t.Step, Trend{Start: t.Step, Rescales: t.Trend.Rescales}
	for i, a := range t.formulation.Annealed {
		t.Annealed[i] = valueAt(a, position)
	}
	t.setSlots()
}

// walkOn remembers the present solution, and takes the next stride.
func (t *trainer) walkOn() {
	const lengthening = 1.25
	w := &t.Walk
	w.Solved.set(&t.Snapshot)
	w.SolvedAt = w.Position
	t.moveTo(w.Position + w.Stride)
	w.Stride = min(lengthening*w.Stride, longestStride(t.formulation.Annealed))
}

// hasCollapsed reports whether the loss is far above that of the last solved stride, though it has had time to recover.
func (t *trainer) hasCollapsed(patience int) bool {
	const worse = 100
	w := &t.Walk
	return w.Solved.Weights != nil && t.Step-w.Since >= patience && !(t.Loss < worse*w.Solved.Loss) && !(t.Estimate.worst() < t.strideTolerance())
}

// strideTolerance is how well each stride is solved: well enough to start the next from.
func (t *trainer) strideTolerance() float64 {
	const rough = 0.02
	return max(t.plan.Tolerance, rough)
}

// hasPlacedFronts reports whether fronts are in place to a share of the tolerance. The thinner they get, the harder they are to move.
func (t *trainer) hasPlacedFronts(share float64) bool {
	return t.Estimate.Misplaced < share*t.plan.Tolerance
}

// rollBack returns to the last solved stride and takes a shorter one, unless that would be too short to matter.
func (t *trainer) rollBack() bool {
	const shortest = 1.0 / 64
	w := &t.Walk
	if w.Stride = min(w.Stride, w.Position-w.SolvedAt) / 2; w.Solved.Weights == nil || w.Stride < shortest*longestStride(t.formulation.Annealed) {
		return false
	}
	t.restore(&w.Solved)
	t.Best.set(&w.Solved)
	t.moveTo(w.SolvedAt + w.Stride)
	return true
}
