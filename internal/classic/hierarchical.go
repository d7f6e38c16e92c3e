package classic

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/expr"
)

// limited applies the hierarchical limiter (Krivodonova, 2007). From the highest mode down, each is kept
// within the neighbours' differences in the mode below, until one needs no change. The means never change.
func (d *galerkin) limited() []*expr.Node {
	g, n := d.g, len(d.w)
	limited := slices.Clone(d.unlimited)
	before, after := d.sheet.Shift(d.unlimited, -1), d.sheet.Shift(d.unlimited, 1)
	for i := range n {
		smooth := g.Const(0)
		for k := d.Degree*n + i; k >= n; k -= n {
			own, below := d.unlimited[k], d.unlimited[k-n]
			least := g.Apply(cpu.Minmod, own, g.Sub(below, before[k-n]), g.Sub(after[k-n], below))
			limited[k] = g.If(smooth, own, least)
			// A mode that is zero by symmetry says nothing of those below.
			smooth = g.Add(smooth, g.If(own, g.Equal(own, least), g.Const(0)))
		}
	}
	return limited
}

// compileFlatten returns the pass that leaves only the means of an element in which an unknown
// passes its bounds or a wave speed is not real. It is nil if neither can happen.
func (d *galerkin) compileFlatten() *cpu.Pass {
	g := d.g
	tests := []*expr.Node{}
	for _, site := range d.sites {
		for j, w := range site.w {
			if bounds := d.problem.Unknowns[j]; !math.IsInf(bounds.Min, 0) {
				tests = append(tests, g.LessEqual(g.Const(bounds.Min), w))
			}
			if bounds := d.problem.Unknowns[j]; !math.IsInf(bounds.Max, 0) {
				tests = append(tests, g.LessEqual(w, g.Const(bounds.Max)))
			}
		}
		if d.gas != nil {
			speed := d.at(site, d.fastest)[0]
			tests = append(tests, g.Equal(speed, speed))
		}
	}
	if len(tests) == 0 {
		return nil
	}
	sound, higher := g.Product(tests...), d.modes[len(d.w):]
	return d.sheet.Compile(higher, each(len(higher), func(i int) *expr.Node { return g.If(sound, higher[i], g.Const(0)) }))
}

// settle limits the coefficients that a stage has left, and recovers the unknowns.
func (d *galerkin) settle() {
	if d.limit != nil {
		for _, e := range d.ends {
			e.extend(d.unlimited)
		}
		d.limit.Run()
	}
	if d.recoverer.run(); d.flatten != nil {
		d.flatten.Run()
		d.recoverer.run()
	}
}

// extend gives the limiter a ghost cell. Beside conditions that continues the trend, so that only the inner
// neighbour limits. At an open end it is a copy, which flattens the last element so that waves leave it.
func (e *end) extend(columns []*expr.Node) {
	if e.space.Periodic {
		e.wrap(columns)
		return
	}
	for _, column := range columns {
		value := *e.sheet.At(column, e.cell)
		if len(e.conditions) > 0 {
			value += value - *e.sheet.At(column, 2*e.cell-e.ghost)
		}
		*e.sheet.At(column, e.ghost) = value
	}
}
