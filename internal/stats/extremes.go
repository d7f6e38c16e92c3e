package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/gridless-pde/gridless/internal/num"
)

// Extreme is a function's value, and the inputs that give it. They are NaN if no finite value was found.
type Extreme struct {
	Value  float64
	Inputs []float64
}

const (
	// mostScanned bounds the points of the scan for extremes, and descents is how many parts of it are followed up.
	mostScanned, descents = 4096, 4
	// differenceStep is in the angle of search.
	differenceStep = 1e-5
)

// search looks for extremes by an angle for each input, whose sine spans the input's values. So it needs no bounds.
type search struct {
	f        Function
	supports []func(part float64) float64
	inputs   []float64
}

// Extremes returns the least and greatest values over all that the inputs can be, however unlikely.
// It scans evenly, and descends from the best point of each part of the scan.
func (d *Design) Extremes(f Function) (least, greatest Extreme) {
	s, size := &search{f: f}, len(d.inputs)
	for _, in := range d.inputs {
		s.supports = append(s.supports, in.support())
	}
	values := make([]float64, min(mostScanned, len(d.values[0])))
	angles := make([]float64, len(values)*size)
	d.key.Child(Replicates).Sobol(angles, size)
	for i, part := range angles {
		angles[i] = math.Asin(2*part - 1)
	}
	s.evaluate(values, angles)
	return s.best(1, values, angles), s.best(-1, values, angles)
}

func (s *search) evaluate(values, angles []float64) {
	s.inputs = s.inputs[:0]
	for i, angle := range angles {
		s.inputs = append(s.inputs, s.supports[i%len(s.supports)]((1+math.Sin(angle))/2))
	}
	s.f(values, s.inputs)
}

// best minimises sign times the function.
func (s *search) best(sign float64, scanned, angles []float64) Extreme {
	size := len(s.supports)
	best := Extreme{math.NaN(), slices.Repeat([]float64{math.NaN()}, size)}
	finite := slices.DeleteFunc(slices.Clone(scanned), num.NotFinite)
	if len(finite) == 0 {
		return best
	}
	offset, scale := finite[0], sign*max(floats.Max(finite)-floats.Min(finite), math.SmallestNonzeroFloat64)
	cost := func(value float64) float64 {
		if !num.Finite(value) {
			return math.Inf(1)
		}
		return (value - offset) / scale
	}
	values := make([]float64, 1)
	problem := optimize.Problem{
		Func: func(x []float64) float64 {
			if s.evaluate(values, x); cost(values[0]) < cost(best.Value) {
				best.Value = values[0]
				copy(best.Inputs, s.inputs)
			}
			return cost(values[0])
		},
		Grad: s.gradientOf(cost),
	}
	settings := &optimize.Settings{GradientThreshold: 1e-9, FuncEvaluations: 100 + 20*size}
	for part := range descents {
		start := part
		for i := part; i < len(scanned); i += descents {
			if cost(scanned[i]) < cost(scanned[start]) {
				start = i
			}
		}
		// However a descent ends, best holds the best value that it met.
		_, _ = optimize.Minimize(problem, angles[start*size:][:size], settings, &optimize.LBFGS{})
	}
	return best
}

// gradientOf returns that of a cost of the function's value, by central differences in one batch.
func (s *search) gradientOf(cost func(value float64) float64) func(gradient, x []float64) {
	size := len(s.supports)
	values, shifted := make([]float64, 2*size), make([]float64, 0, 2*size*size)
	return func(gradient, x []float64) {
		shifted = shifted[:0]
		for i := range values {
			shifted = append(shifted, x...)
			shifted[i*size+i/2] += float64(2*(i%2)-1) * differenceStep
		}
		s.evaluate(values, shifted)
		for i := range gradient {
			gradient[i] = (cost(values[2*i+1]) - cost(values[2*i])) / (2 * differenceStep)
		}
	}
}
