package train

import (
	"math"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/num"
)

// The linearized estimate follows an error that grows by up to about e to the
// power visibleGrowth. Beyond steepGrowth, time is better divided into windows.
const visibleGrowth, steepGrowth = 5, 8

// growth returns the logarithm of the most that the equations, linearized at the present solution, amplify an error.
func (t *trainer) growth() float64 {
	f, e := t.formulation, t.prepareEstimator()
	if f.Growth == nil {
		return 0
	}
	if e.coefficients == nil {
		e.coefficients = t.exact.NewSystem(len(t.Weights), compile.Forward(f.Ansatz, f.Growth.Coefficients))
	}
	points, stride := t.Points[0], t.sampler.terms[0].stride
	e.coefficients.Bind(0, points, stride)
	e.values = num.Resized(e.values, e.coefficients.Len())
	e.coefficients.Residuals(t.Weights, e.values)
	means, count := make([]float64, len(f.Growth.Coefficients)), len(points)/stride
	for row, value := range e.values {
		root := points[row%count*stride+len(f.Axes)]
		means[row/count] += root * root * value
	}
	return f.Growth.Exponent(means)
}

// amplifiedError returns the mean square error, relative to the solution's size, that a loss could hide in a growing mode.
func (t *trainer) amplifiedError(loss float64) float64 {
	exponent := t.growth()
	if exponent <= visibleGrowth || loss == 0 {
		return 0
	}
	return min(1, loss*math.Exp(2*(exponent-visibleGrowth)))
}
