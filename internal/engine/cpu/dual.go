package cpu

import (
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/kernel"
	"github.com/gridless-pde/gridless/internal/num"
)

// dualMatrix is JJᵀ in the order of a system's rows. The matrix behind it is
// ordered by tile, and has a row of zeros for each spare lane.
type dualMatrix[T kernel.Float] struct {
	gram   *kernel.RowGram[T]
	matrix *kernel.Symmetric
	rows   []jacobianRow[T]
	padded []float64
}

func (s *system[T]) DualNormal(weights []float64) engine.Matrix {
	d := &s.dual
	if d.gram == nil {
		d.gram = kernel.NewRowGram[T](len(weights), s.isa, s.team)
	}
	d.rows = s.listRows(weights)
	d.gram.Resize(len(d.rows))
	s.jacobian.store, s.jacobian.sketch = d.gram, nil
	s.differentiate(d.rows)
	d.matrix = d.gram.Product()
	size := len(d.rows) * kernel.Lanes[T]()
	d.padded = num.Resized(d.padded, size)
	return d
}

func (d *dualMatrix[T]) Diagonal(dst []float64) {
	d.matrix.Diagonal(d.padded)
	d.unpad(dst)
}

func (d *dualMatrix[T]) Factor(shift []float64) bool {
	d.pad(shift, 1)
	return d.matrix.Factor(d.padded)
}

func (d *dualMatrix[T]) Solve(x []float64) {
	d.pad(x, 0)
	d.matrix.Solve(d.padded)
	d.unpad(x)
}

func (d *dualMatrix[T]) pad(x []float64, spare float64) {
	for i, row := range d.rows {
		tile := d.padded[i*row.lanes:][:row.lanes]
		for lane := copy(tile, row.rowsOf(x, row.formula, row.index)); lane < len(tile); lane++ {
			tile[lane] = spare
		}
	}
}

func (d *dualMatrix[T]) unpad(x []float64) {
	for i, row := range d.rows {
		copy(row.rowsOf(x, row.formula, row.index), d.padded[i*row.lanes:])
	}
}
