package optimize

import (
	"math"
	"sync"

	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/expr"
)

// Moments is the state of Adam (Kingma and Ba, ICLR 2015). The zero value is a fresh start.
type Moments struct {
	Steps        int
	Mean, Square []float64

	update  engine.Update
	vectors [3][]float64
}

// Forgetting holds the shares of the mean and the mean square that each step replaces.
type Forgetting struct{ Mean, Square float64 }

var adamForgetting = Forgetting{0.1, 0.001}

// In both rules the slope of the loss is twice Jᵀr.
var (
	adamRule = sync.OnceValue(func() engine.Rule {
		g := expr.NewGraph()
		weight, mean, square, slope := g.Input(0), g.Input(1), g.Input(2), g.Scale(2, g.Input(3))
		rate, floor, forgetMean, forgetSquare := g.Slot(0), g.Slot(1), g.Slot(2), g.Slot(3)
		mean = g.Add(mean, g.Mul(forgetMean, g.Sub(slope, mean)))
		square = g.Add(square, g.Mul(forgetSquare, g.Sub(g.Square(slope), square)))
		return engine.Rule{g.Sub(weight, g.Div(g.Mul(rate, mean), g.Add(g.Call("sqrt", square), floor))), mean, square}
	})
	sgdRule = sync.OnceValue(func() engine.Rule {
		g := expr.NewGraph()
		return engine.Rule{g.Sub(g.Input(0), g.Scale(2, g.Mul(g.Slot(0), g.Input(1))))}
	})
)

// Adam moves the weights by one step of the given rate. The gradient is Jᵀr.
func (m *Moments) Adam(e engine.Engine, weights, gradient []float64, rate float64) {
	m.step(e, weights, gradient, rate, adamForgetting)
}

func (m *Moments) step(e engine.Engine, weights, gradient []float64, rate float64, forget Forgetting) {
	if m.update == nil {
		m.update = e.NewUpdate(adamRule())
	}
	vectors := m.with(weights)
	m.update.Apply(m.next(rate, forget), gradient, vectors...)
}

// with returns the vectors of Adam's rule.
func (m *Moments) with(weights []float64) [][]float64 {
	if m.Steps == 0 {
		m.Mean, m.Square = make([]float64, len(weights)), make([]float64, len(weights))
	}
	m.vectors = [...][]float64{weights, m.Mean, m.Square}
	return m.vectors[:]
}

// next counts a step, and returns its numbers. They undo the bias of moments that began at zero.
func (m *Moments) next(rate float64, forget Forgetting) engine.Numbers {
	const epsilon = 1e-8
	m.Steps++
	meanBias := 1 - math.Pow(1-forget.Mean, float64(m.Steps))
	rootSquareBias := math.Sqrt(1 - math.Pow(1-forget.Square, float64(m.Steps)))
	return engine.Numbers{rate * rootSquareBias / meanBias, epsilon * rootSquareBias, forget.Mean, forget.Square}
}

// AdamOn takes a step of Adam for each of a descent's losses, and calls prepare before each.
func (m *Moments) AdamOn(system engine.Resident, d *engine.Descent, weights []float64, rate float64, prepare func(step int)) {
	d.Rule, d.Vectors = adamRule(), m.with(weights)
	system.Descend(d, func(step int) engine.Numbers {
		prepare(step)
		return m.next(rate, adamForgetting)
	})
}

// SGD is plain gradient descent. It has no state.
type SGD struct {
	update  engine.Update
	vectors [1][]float64
}

// Step moves the weights by rate times the loss's gradient. The given gradient is Jᵀr.
func (s *SGD) Step(e engine.Engine, weights, gradient []float64, rate float64) {
	if s.update == nil {
		s.update = e.NewUpdate(sgdRule())
	}
	s.vectors[0] = weights
	s.update.Apply(engine.Numbers{rate}, gradient, s.vectors[:]...)
}

// On is AdamOn for plain gradient descent.
func (s *SGD) On(system engine.Resident, d *engine.Descent, weights []float64, rate float64, prepare func(step int)) {
	d.Rule, d.Vectors = sgdRule(), [][]float64{weights}
	system.Descend(d, func(step int) engine.Numbers {
		prepare(step)
		return engine.Numbers{rate}
	})
}
