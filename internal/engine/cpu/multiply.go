package cpu

import (
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/kernel"
	"github.com/gridless-pde/gridless/internal/num"
)

// multiplier forms a dense product a band of columns at a time, with those columns in the lanes.
type multiplier struct {
	kernels *kernel.Set[float64]
	bands   [][]float64 // for each worker, a band of the right factor and then of the product
	// The product in hand.
	product     []float64
	left, right engine.Dense
	task        func(worker, task int)
}

// Multiply implements engine.Engine.
func (e *Engine[T]) Multiply(product []float64, left, right engine.Dense) {
	m, lanes := &e.multiplier, kernel.Lanes[float64]()
	if m.task == nil {
		m.kernels, m.bands, m.task = e.wide, make([][]float64, len(e.tiles)), m.multiplyBand
	}
	for i, band := range m.bands {
		if size := (right.Rows + left.Rows) * lanes; len(band) < size {
			m.bands[i] = kernel.Aligned[float64](size)
		}
	}
	m.product, m.left, m.right = product, left, right
	e.team.Run(num.CeilDiv(right.Columns, lanes), m.task)
}

func (m *multiplier) multiplyBand(worker, task int) {
	lanes, left, right := kernel.Lanes[float64](), m.left, m.right
	first := task * lanes
	width := min(lanes, right.Columns-first)
	factor, sums := m.bands[worker], m.bands[worker][right.Rows*lanes:]
	for i := range right.Rows {
		row, from := factor[i*lanes:][:lanes], right.Elements[i*right.RowStride+first*right.ColumnStride:]
		if right.ColumnStride == 1 {
			copy(row, from[:width])
		} else {
			for j := range row[:width] {
				row[j] = from[j*right.ColumnStride]
			}
		}
		clear(row[width:])
	}
	m.kernels.Product(sums, left.Elements, left.RowStride, left.ColumnStride, factor, left.Rows, left.Columns, nil, false)
	for i := range left.Rows {
		copy(m.product[i*right.Columns+first:], sums[i*lanes:][:width])
	}
}
