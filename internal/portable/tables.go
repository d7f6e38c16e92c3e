package portable

import (
	"math"
	"math/bits"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

// tableKey names a list that is made of a table: the knots of an argument, or a derivative at the centre of each cell.
type tableKey struct {
	table    *expr.Interpolant
	argument int
	by       expr.Order
}

// pick returns the entry of a list, whose values are computed once.
func (s *speller) pick(g *expr.Graph, key tableKey, index node, values func() []float64) node {
	if s.lookup[key] == nil {
		l := &list{values: values()}
		s.lookup[key] = &expr.Function{Arity: 1, Value: func(a expr.Args) float64 { return l.values[int(a[0])] }}
		s.lists[s.lookup[key]] = l
	}
	return g.Apply(s.lookup[key], index)
}

// interpolate writes a table's function as its Taylor polynomial about the centre of a cell, which within the cell is exact.
func (s *speller) interpolate(g *expr.Graph, f *expr.Function, args []node) node {
	t, cell, covered, offsets := f.Table, g.Const(0), g.Const(1), make([]node, len(args))
	for i, knots := range t.Knots {
		knot := func(index node) node {
			return s.pick(g, tableKey{table: t, argument: i}, index, func() []float64 { return knots })
		}
		lo, hi := t.Range(i)
		x, first, cells := g.Call("clip", args[i], g.Const(lo), g.Const(hi)), g.Const(0), len(knots)-1
		for step := 1 << bits.Len(uint(cells-1)) / 2; step > 0; step /= 2 {
			further := g.Call("min", g.Add(first, g.Const(float64(step))), g.Const(float64(cells-1)))
			first = g.If(g.Less(knot(further), x), further, first)
		}
		offsets[i] = g.Sub(x, g.Scale(0.5, g.Add(knot(first), knot(g.Add(first, g.Const(1))))))
		cell = g.Add(g.Scale(float64(cells), cell), first)
		covered = g.Mul(covered, g.LessEqual(g.Call("abs", g.Sub(x, args[i])), g.Const(expr.TableMargin*(hi-lo))))
	}
	// taylor sums the terms from one of an argument's on, and over all later arguments.
	var taylor func(by expr.Order, argument, term int) node
	taylor = func(by expr.Order, argument, term int) node {
		if argument == len(args) {
			return s.pick(g, tableKey{t, -1, by}, cell, func() []float64 { return atCentres(t.Function(by)) })
		}
		sum := taylor(by, argument+1, 1)
		if by.Count(argument) < t.Degree() {
			sum = g.Add(sum, g.Scale(1/float64(term), g.Mul(offsets[argument], taylor(by.With(argument), argument, term+1))))
		}
		return sum
	}
	return g.If(covered, taylor(f.By, 0, 1), g.Const(math.NaN()))
}

// atCentres returns a table's function in each cell, with the last argument running fastest.
func atCentres(f *expr.Function) []float64 {
	cells := 1
	for _, knots := range f.Table.Knots {
		cells *= len(knots) - 1
	}
	values := make([]float64, cells)
	for cell := range values {
		var centre expr.Args
		rest := cell
		for i, knots := range slices.Backward(f.Table.Knots) {
			first := rest % (len(knots) - 1)
			centre[i], rest = (knots[first]+knots[first+1])/2, rest/(len(knots)-1)
		}
		values[cell] = f.Value(centre)
	}
	return values
}
