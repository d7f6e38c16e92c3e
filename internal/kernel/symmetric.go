package kernel

import (
	"math"

	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/team"
)

// side is the number of columns in a band of a triangle: one float64 row.
const side = RowBytes / 8

// A triangle is the upper half of a square matrix, cut into bands of side
// columns. A band is a tensor that runs from the matrix's first row to the end
// of its diagonal block, so Product and Correlate work on it in place.
// What lies below the diagonal in that block has no meaning.
type triangle []float64

func triangleLength(bands int) int { return bands * (bands + 1) / 2 * side * side }

// band returns band b from the given row down.
func (t triangle) band(b, row int) []float64 {
	return t[triangleLength(b)+row*side : triangleLength(b+1)]
}

// block returns the square block where block row r crosses band b.
func (t triangle) block(r, b int) []float64 { return t.band(b, r*side)[:side*side] }

// triangularIndex returns cell i of an upper triangle, counting down each column in turn.
func triangularIndex(i int) (row, column int) {
	column = (int(math.Sqrt(float64(8*i+1))) - 1) / 2
	return i - column*(column+1)/2, column
}

// A Symmetric is a dense symmetric matrix M. Its Cholesky factor is kept beside
// it, so that it can be factored again with another shift. It is not safe for
// concurrent use.
type Symmetric struct {
	n, bands int
	set      *Set[float64]
	team     *team.Team
	upper    triangle
	singles  []float32 // for each worker, the sums of a float32 panel before they are widened
	zeroBand func(worker, task int)
	factorization
	solution
}

// NewSymmetric returns an n by n matrix of zeros that does its work on t.
func NewSymmetric(n int, isa ISA, t *team.Team) *Symmetric {
	bands := num.CeilDiv(n, side)
	m := &Symmetric{n: n, bands: bands, set: For[float64](isa), team: t, upper: Aligned[float64](triangleLength(bands))}
	m.singles = Aligned[float32](t.Size() * gramRows * side)
	m.zeroBand = func(_, task int) { clear(m.upper.band(m.bands-1-task, 0)) }
	m.factorization = factorization{
		factor: Aligned[float64](triangleLength(bands)), failed: true, depth: slabDepth(bands),
		solveSlab: m.solveSlabTask, updateBelow: m.updateBelowTask,
	}
	m.solution = solution{
		x: Aligned[float64](bands * side), negated: Aligned[float64](solveGroup * side),
		forwardAbove: m.forwardAboveTask, backwardAbove: m.backwardAboveTask,
	}
	return m
}

// resize makes M a matrix of n rows, at most as many as it was made with, whose elements must then all be set.
func (m *Symmetric) resize(n int) {
	m.n, m.bands, m.failed = n, num.CeilDiv(n, side), true
	m.depth = slabDepth(m.bands)
}

// width returns the number of columns of band b that lie inside the matrix.
func (m *Symmetric) width(b int) int { return min(side, m.n-b*side) }

// Zero sets M to zero. The last factor is kept.
func (m *Symmetric) Zero() { m.team.Run(m.bands, m.zeroBand) }

// Elements returns those of M itself, in an order that depends on its size alone.
func (m *Symmetric) Elements() []float64 { return m.upper[:triangleLength(m.bands)] }

// At returns the element of M in row i and column j.
func (m *Symmetric) At(i, j int) float64 {
	i, j = min(i, j), max(i, j)
	require(0 <= i && j < m.n)
	return m.upper.band(j/side, i)[j%side]
}

// Diagonal copies the diagonal of M to dst.
func (m *Symmetric) Diagonal(dst []float64) {
	for i := range m.n {
		dst[i] = m.At(i, i)
	}
}
