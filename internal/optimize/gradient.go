package optimize

import "math"

// Moments is the state of Adam (Kingma and Ba, ICLR 2015). The zero value is a fresh start.
type Moments struct {
	Steps        int
	Mean, Square []float64
}

// Adam moves the weights by one step of the given rate. The gradient is Jᵀr, half that of the loss.
func (m *Moments) Adam(weights, gradient []float64, rate float64) {
	m.step(weights, gradient, rate, 0.1)
}

// forgetSquare is the share of the mean square that each step replaces.
const forgetSquare = 0.001

func (m *Moments) step(weights, gradient []float64, rate, forgetMean float64) {
	const epsilon = 1e-8
	if m.Steps == 0 {
		m.Mean, m.Square = make([]float64, len(weights)), make([]float64, len(weights))
	}
	m.Steps++
	meanBias := 1 - math.Pow(1-forgetMean, float64(m.Steps))
	rootSquareBias := math.Sqrt(1 - math.Pow(1-forgetSquare, float64(m.Steps)))
	rate, floor := rate*rootSquareBias/meanBias, epsilon*rootSquareBias
	mean, square, gradient := m.Mean[:len(weights)], m.Square[:len(weights)], gradient[:len(weights)]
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
