package classic

import (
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
// passes its bounds or is not found, or a wave speed is not real. It is nil if none of that can happen.
func (d *galerkin) compileFlatten() *cpu.Pass {
	g := d.g
	var tests []*expr.Node
	for _, site := range d.sites {
		tests = append(tests, d.withinBounds(site.w)...)
		if d.gas != nil {
			tests = append(tests, defined(g, d.at(site, d.fastest)...))
		}
		if d.iterative {
			tests = append(tests, defined(g, site.w...))
		}
	}
	if len(tests) == 0 {
		return nil
	}
	sound := g.Product(tests...)
	var columns, formulas []*expr.Node
	choose := func(column, ifSound, otherwise *expr.Node) {
		columns, formulas = append(columns, column), append(formulas, g.If(sound, ifSound, otherwise))
	}
	for _, mode := range d.modes[len(d.w):] {
		choose(mode, mode, g.Const(0))
	}
	for j, guess := range d.guesses {
		choose(guess, d.sites[0].w[j], guess)
		for _, site := range d.sites {
			choose(site.w[j], site.w[j], guess)
		}
	}
	return d.sheet.Compile(columns, formulas)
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
