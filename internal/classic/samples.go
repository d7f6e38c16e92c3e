package classic

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
)

// sample gives each leaf a value.
type sample map[*expr.Node]float64

// drawSamples picks states near the initial ones, at which to test the structure of formulas.
// They are random, so that what holds at all of them is no accident of a gas at rest.
func (l *Laws) drawSamples() {
	const count = 12
	random, tape := rand.New(rand.NewPCG(1, 1)), expr.NewTape(l.initial...)
	length := l.space.Hi - l.space.Lo
	l.size = make([]float64, len(l.w))
	for i := range count {
		x := l.space.Lo + length*(float64(i)+random.Float64())/count
		start, sample := sample{l.x: x, l.t: l.time.Lo}, sample{l.x: x, l.t: l.time.Lo + (l.time.Hi-l.time.Lo)*random.Float64()}
		for j, value := range tape.Eval(func(*expr.Node) float64 { return x }) {
			if start[l.w[j]] = value; value == 0 {
				value = 0.1
			}
			bounds := l.problem.Unknowns[j]
			value = min(max(value*(1-0.2*random.Float64()), bounds.Min), bounds.Max)
			sample[l.w[j]], sample[l.slopes[j]] = value, value*random.Float64()/length
			if num.Finite(value) {
				l.size[j] = max(l.size[j], math.Abs(value))
			}
		}
		l.starts, l.samples = append(l.starts, start), append(l.samples, sample)
	}
}

// sampled returns the values of the formulas at each sample where all are finite.
func sampled(samples []sample, formulas ...*expr.Node) (rows [][]float64) {
	tape := expr.NewTape(formulas...)
	for _, sample := range samples {
		if row := tape.Eval(func(leaf *expr.Node) float64 { return sample[leaf] }); !slices.ContainsFunc(row, num.NotFinite) {
			rows = append(rows, slices.Clone(row))
		}
	}
	return rows
}

// alike reports whether two formulas agree at all samples, up to rounding.
func (l *Laws) alike(a, b *expr.Node) bool {
	rows := sampled(l.samples, a, b)
	return len(rows) > 0 && !slices.ContainsFunc(rows, func(v []float64) bool { return math.Abs(v[0]-v[1]) > 1e-9*math.Abs(v[0]) })
}
