package optimize

import (
	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/engine"
)

// LBFGS is the state of limited-memory BFGS (Liu and Nocedal, Math. Program. 45, 1989).
type LBFGS struct {
	Search Search
	// Pairs is a ring, into which Count pairs have been put.
	Pairs []Pair
	Count int
}

// Pair is a step, the change that it made to the gradient, and their product.
type Pair struct {
	Step, Change []float64
	Curvature    float64

	share float64 // of Change in the direction that is being found
}

// On returns the method at work on a system.
func (l *LBFGS) On(system engine.System) QuasiNewton { return QuasiNewton{system, &l.Search, l} }

func (l *LBFGS) reset() bool {
	learned := l.Count > 0
	l.Count = 0
	return learned
}

func (l *LBFGS) aim(s *Search) {
	direction := floats.ScaleTo(s.Direction, -1, s.Gradient)
	if l.Count == 0 {
		return
	}
	size := len(l.Pairs)
	oldest := max(0, l.Count-size)
	for i := l.Count - 1; i >= oldest; i-- {
		pair := &l.Pairs[i%size]
		pair.share = floats.Dot(pair.Step, direction) / pair.Curvature
		floats.AddScaled(direction, -pair.share, pair.Change)
	}
	newest := &l.Pairs[(l.Count-1)%size]
	floats.Scale(newest.Curvature/floats.Dot(newest.Change, newest.Change), direction)
	for i := oldest; i < l.Count; i++ {
		pair := &l.Pairs[i%size]
		floats.AddScaled(direction, pair.share-floats.Dot(pair.Change, direction)/pair.Curvature, pair.Step)
	}
}

func (l *LBFGS) learn(s *Search, _ float64, step, change []float64) {
	const fewestPairs, mostPairs, room = 10, 50, 4 << 20
	for len(l.Pairs) < min(max(room/len(step), fewestPairs), mostPairs) {
		l.Pairs = append(l.Pairs, Pair{Step: make([]float64, len(step)), Change: make([]float64, len(step))})
	}
	pair := &l.Pairs[l.Count%len(l.Pairs)]
	copy(pair.Step, step)
	copy(pair.Change, change)
	pair.Curvature = floats.Dot(step, change)
	l.Count++
	l.aim(s)
}
