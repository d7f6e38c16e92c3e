package optimize

import (
	"math"

	"github.com/gridless-pde/gridless/internal/engine"
)

// Moments is the state of Adam (Kingma and Ba, ICLR 2015). The zero value is a fresh start.
type Moments struct {
	Steps        int
	Mean, Square []float64

	update *adamUpdate
}

// forgetSquare is the share of the mean square that each step replaces.
const forgetSquare = 0.001

// Adam moves the weights by one step of the given rate. The gradient is Jᵀr, half that of the loss.
func (m *Moments) Adam(e engine.Engine, weights, gradient []float64, rate float64) {
	const forgetMean = 0.1
	m.step(e, weights, gradient, rate, forgetMean)
}

func (m *Moments) step(e engine.Engine, weights, gradient []float64, rate, forgetMean float64) {
	const epsilon = 1e-8
	if m.Steps == 0 {
		m.Mean, m.Square = make([]float64, len(weights)), make([]float64, len(weights))
	}
	if m.update == nil {
		m.update = new(adamUpdate)
		m.update.task = m.update.moveBlock
	}
	m.Steps++
	meanBias := 1 - math.Pow(1-forgetMean, float64(m.Steps))
	rootSquareBias := math.Sqrt(1 - math.Pow(1-forgetSquare, float64(m.Steps)))
	u := m.update
	u.weights, u.gradient, u.mean, u.square = weights, gradient, m.Mean, m.Square
	u.rate, u.floor, u.forgetMean = rate*rootSquareBias/meanBias, epsilon*rootSquareBias, forgetMean
	e.Share((len(weights)+adamBlock-1)/adamBlock, u.task)
}

// adamBlock is the number of weights that one task moves.
const adamBlock = 4096

// adamUpdate is the step in hand. Its task is bound once, because making a method value allocates.
type adamUpdate struct {
	weights, gradient, mean, square []float64
	rate, floor, forgetMean         float64
	task                            func(worker, task int)
}

func (u *adamUpdate) moveBlock(_, task int) {
	first, end := task*adamBlock, min(len(u.weights), (task+1)*adamBlock)
	weights, gradient, mean, square := u.weights[first:end], u.gradient[first:end], u.mean[first:end], u.square[first:end]
	rate, floor, forgetMean := u.rate, u.floor, u.forgetMean
	for i := range weights {
		g := 2 * gradient[i]
		mean[i] += forgetMean * (g - mean[i])
		square[i] += forgetSquare * (g*g - square[i])
		weights[i] -= rate * mean[i] / (math.Sqrt(square[i]) + floor)
	}
}

// SGD moves the weights by rate times the loss's gradient, which is twice Jᵀr.
func SGD(weights, gradient []float64, rate float64) {
	for i := range weights {
		weights[i] -= 2 * rate * gradient[i]
	}
}
