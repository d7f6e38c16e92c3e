package kernel

import (
	"math"

	"github.com/gridless-pde/gridless/internal/num"
)

// The factor is the upper triangle U with UᵀU = M + diag(shift). Its diagonal
// holds reciprocals, so that substitution only multiplies.
//
// It is found a slab of block rows at a time. The slab is solved against its
// own diagonal part; then its Gram product is subtracted from everything below,
// while one task looks ahead and factors the next slab's diagonal part.

// A factorization is the state of Factor. Its tasks are bound once, because
// making a method value allocates.
type factorization struct {
	factor triangle
	shift  []float64
	failed bool

	depth int // block rows in a slab
	slab  int // the first block row of the current one

	solveSlab, updateBelow func(worker, task int)
}

// slabDepth trades passes over the matrix against work that only one thread can do.
func slabDepth(bands int) int {
	switch {
	case bands < 16:
		return 2
	case bands < 32:
		return 3
	}
	return 4
}

// Factor finds the Cholesky factor of M + diag(shift), and reports whether that
// matrix is positive definite and finite. M is kept.
func (m *Symmetric) Factor(shift []float64) bool {
	require(m.n <= len(shift))
	m.shift, m.failed, m.slab = shift, false, 0
	m.factorDiagonal(0)
	for ; !m.failed && m.slab+m.depth < m.bands; m.slab += m.depth {
		below := m.bands - m.slab - m.depth
		m.team.Run(below, m.solveSlab)
		squares := num.CeilDiv(below, m.depth)
		m.team.Run(squares*(squares+1)/2, m.updateBelow)
	}
	m.shift = nil
	return !m.failed
}

// factorDiagonal factors the diagonal part of the slab that starts at block row first.
func (m *Symmetric) factorDiagonal(first int) {
	for b := first; b < min(first+m.depth, m.bands) && !m.failed; b++ {
		m.solveBand(b, first, b)
		m.subtractGram(b, b, first, b, m.latest(first))
		m.factorBlock(b)
	}
}

// latest returns the triangle with the values that a slab starts from. The
// first reads M itself, which saves a pass over memory to copy it.
func (m *Symmetric) latest(slab int) triangle {
	if slab == 0 {
		return m.upper
	}
	return m.factor
}

// solveBand finishes block rows [first, last) of band b, given their diagonal part.
func (m *Symmetric) solveBand(b, first, last int) {
	band := m.factor.band(b, first*side)
	if first == 0 {
		copy(band, m.upper.band(b, 0)[:last*side*side])
	}
	for r := first; r < last; r++ {
		m.set.substitute(m.factor.block(r, b), m.factor.band(r, first*side), side, band, side, (r-first)*side)
	}
}

// subtractGram sets block (r, b) of the factor to that block of start, less the
// product of bands r and b over block rows [first, last).
func (m *Symmetric) subtractGram(r, b, first, last int, start triangle) {
	m.set.product(m.factor.block(r, b), m.factor.band(r, first*side), 1, side, m.factor.band(b, first*side),
		m.width(r), (last-first)*side, start.block(r, b), subtractFromTensor)
}

// factorBlock factors diagonal block b in place, a row at a time.
func (m *Symmetric) factorBlock(b int) {
	block := m.factor.block(b, b)
	for i := range m.width(b) {
		row := block[i*side:][:side]
		m.set.product(row, block[i:], 1, side, block, 1, i, row, subtractFromTensor)
		pivot := row[i] + m.shift[b*side+i]
		if !(pivot > 0 && pivot <= math.MaxFloat64) {
			m.failed = true
			return
		}
		clear(row[:i])
		row[i] = 1 / math.Sqrt(pivot)
		scale(row[i+1:], row[i])
	}
}

func (m *Symmetric) solveSlabTask(_, task int) {
	m.solveBand(m.slab+m.depth+task, m.slab, m.slab+m.depth)
}

// updateBelowTask subtracts the slab's Gram product from one square of blocks.
func (m *Symmetric) updateBelowTask(_, task int) {
	next := m.slab + m.depth
	row, column := triangularIndex(task)
	top, left := next+row*m.depth, next+column*m.depth
	for b := left; b < min(left+m.depth, m.bands); b++ {
		for r := top; r < min(top+m.depth, b+1); r++ {
			m.subtractGram(r, b, m.slab, next, m.latest(m.slab))
		}
	}
	if task == 0 {
		m.factorDiagonal(next)
	}
}
