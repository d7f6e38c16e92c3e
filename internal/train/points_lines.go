package train

import (
	"math"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
)

// frontFinder draws the candidates of a term whose fronts grow thin. A stretch of front
// without points would drift, and neither the loss nor the estimate would show it.
type frontFinder struct {
	sample.Lines
	// along lists the coordinates of the term's cube that are axes of space.
	along          []int
	fields         engine.System
	bends          func(probes []float64) []bool
	points, values []float64
	bent           []bool
}

// newFrontFinder returns nil for a term that needs none, or whose cube has no axis of space.
func (t *trainer) newFrontFinder(term *termSampler) *frontFinder {
	f := &frontFinder{}
	for d, axis := range term.region.Free {
		if t.formulation.Axes[axis].Role == problem.Space {
			f.along = append(f.along, d)
		}
	}
	if !term.Relieved || f.along == nil {
		return nil
	}
	f.fields = t.exact.NewSystem(t.formulation.Ansatz.Weights, compile.Forward(t.formulation.Ansatz, t.formulation.Fields))
	f.bends = func(probes []float64) []bool { return f.findBends(term, probes, t.Weights, t.Setting.Scales) }
	return f
}

func (f *frontFinder) draw(term *termSampler, cells *sample.Cells, candidates int, key sample.Key) {
	const candidatesPerLine = 40
	f.Draw(&term.cloud, cells, term.region.Dimension(), 1+candidates/candidatesPerLine, f.along, key, f.bends)
}

// findBends marks the triples of probes along which some unknown bends or changes by much, beside its size.
// One that has far outgrown that size, as a source does at a jump, is measured by its own value.
func (f *frontFinder) findBends(term *termSampler, probes, weights []float64, scales plan.Scales) []bool {
	const mostBend, mostChange, outgrown = 0.01, 0.3, 4
	dimension := term.region.Dimension()
	count := len(probes) / dimension
	f.points, f.bent = num.Resized(f.points, count*term.stride), num.Resized(f.bent, count/3)
	for p := range count {
		term.place(f.points[p*term.stride:], probes[p*dimension:][:dimension])
	}
	f.fields.Bind(0, f.points, term.stride)
	f.values = num.Resized(f.values, f.fields.Len())
	f.fields.Residuals(weights, f.values)
	clear(f.bent)
	for k, expected := range scales.Sizes {
		for i := range f.bent {
			v := f.values[k*count+3*i:]
			size := max(expected, math.Abs(v[1]-scales.Offsets[k])/outgrown)
			f.bent[i] = f.bent[i] || math.Abs(v[1]-(v[0]+v[2])/2) > mostBend*size || math.Abs(v[2]-v[0]) > mostChange*size
		}
	}
	return f.bent
}
