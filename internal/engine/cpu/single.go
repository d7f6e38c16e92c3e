package cpu

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/kernel"
	"github.com/gridless-pde/gridless/internal/num"
)

// newSingleRoutine prepares a program for one point, with a layer's units in the lanes in place of
// points. It gives the bits of the usual routine, and is nil for a program that spans points.
func newSingleRoutine(p *compile.Program, weights []float64, isa kernel.ISA) *routine[float64] {
	if p.SpansPoints() {
		return nil
	}
	lanes, kernels, turned := kernel.Lanes[float64](), kernel.For[float64](isa), *p
	turned.Tensors = slices.Clone(p.Tensors)
	for i := range turned.Tensors {
		turned.Tensors[i].Rows = num.CeilDiv(p.Tensors[i].Rows, lanes)
	}
	r, panels := newRoutine[float64](&turned, isa), map[compile.Matrix][]float64{}
	for i, step := range p.Forward {
		switch s := step.(type) {
		case *compile.Gather:
			r.forward[i] = singleGather(r, s, p.Tensors[s.To])
		case *compile.Product:
			if panels[s.Weights] == nil {
				panels[s.Weights] = transposedPanels(s.Weights, weights)
			}
			r.forward[i] = singleProduct(r, s, panels[s.Weights], kernels)
		}
	}
	return r
}

// singleGather fills a whole row with a tensor of one unit, which serves all others.
func singleGather(r *routine[float64], s *compile.Gather, shape compile.Shape) step[float64] {
	to, from := r.offsets[s.To]+s.ToRow, r.offsets[s.From]+s.FromRow
	switch {
	case shape.Wide:
		return func(t *tile[float64]) { fill(r.wideRow(t, to), t.narrow[from]) }
	case shape.Rows == 1:
		return func(t *tile[float64]) { fill(t.narrow[to:to+r.lanes], t.wide[from]) }
	}
	return func(t *tile[float64]) { t.narrow[to] = t.wide[from] }
}

// transposedPanels cuts a matrix into panels of a lane for each row. Spare lanes repeat the last row, so they stay finite.
func transposedPanels(m compile.Matrix, weights []float64) []float64 {
	lanes := kernel.Lanes[float64]()
	panels := kernel.Aligned[float64](num.CeilDiv(m.Rows, lanes) * lanes * m.Columns)
	for at := range panels {
		row, column := at/(lanes*m.Columns)*lanes+at%lanes, at/lanes%m.Columns
		panels[at] = weights[m.Offset+min(row, m.Rows-1)*m.RowStride+column*m.ColumnStride]
	}
	return panels
}

// singleProduct swaps the roles of the factors: the vector is the kernel's matrix of one row.
func singleProduct(r *routine[float64], s *compile.Product, panels []float64, kernels *kernel.Set[float64]) step[float64] {
	to, from, m, lanes := r.offsets[s.To], r.offsets[s.From], s.Weights, r.lanes
	biased := s.Bias != compile.NoBias && !s.Accumulate
	return func(t *tile[float64]) {
		if biased {
			copy(t.narrow[to:], t.weights[s.Bias:][:m.Rows])
			clear(t.narrow[to+m.Rows : to+len(panels)/m.Columns])
		}
		for first := 0; first < m.Rows; first += lanes {
			kernels.Product(t.narrow[to+first:], t.narrow[from:], 0, 1, panels[first*m.Columns:], 1, m.Columns, nil, biased || s.Accumulate)
		}
	}
}
