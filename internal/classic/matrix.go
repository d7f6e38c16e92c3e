package classic

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

// matrix is a list of rows. An entry that is zero has no terms.
type matrix [][]polynomial

func (l *Laws) jacobian(formulas, leaves []*expr.Node) matrix {
	return each(len(formulas), func(i int) []polynomial {
		return each(len(leaves), func(j int) polynomial { return l.partial(l.expand(formulas[i]), leaves[j]) })
	})
}

func (l *Laws) formulas(m matrix) [][]*expr.Node {
	return each(len(m), func(i int) []*expr.Node {
		return each(len(m[i]), func(j int) *expr.Node { return l.formula(m[i][j]) })
	})
}

// overMass returns the inverse of the mass matrix times b, by Gauss-Jordan elimination, or nil if there is no inverse.
func (l *Laws) overMass(b matrix) matrix {
	n := len(b)
	rows := each(n, func(i int) []polynomial { return slices.Concat(l.mass[i], b[i]) })
	open, solved := each(n, func(i int) int { return i }), make(matrix, n)
	for range n {
		r, c := l.pivot(rows, open)
		if r < 0 {
			return nil
		}
		open = slices.DeleteFunc(open, func(i int) bool { return i == r })
		pivot := rows[r][c]
		for k, entry := range rows[r] {
			rows[r][k] = l.divide(entry, pivot)
		}
		for i, row := range rows {
			if factor := row[c]; i != r {
				for k := range row {
					row[k] = row[k].minus(l.times(factor, rows[r][k]))
				}
				row[c] = nil
			}
		}
		solved[c] = rows[r][n:]
	}
	return solved
}

// pivot prefers an entry that is alone in its row, which cannot vanish in a regular matrix.
// Otherwise it takes the one that keeps the largest share of its row at all samples.
func (l *Laws) pivot(rows matrix, open []int) (row, column int) {
	const negligible = 1e-10
	n, best := len(rows), negligible
	row = -1
	for _, i := range open {
		var columns []int
		var entries []*expr.Node
		for j, entry := range rows[i][:n] {
			if len(entry) > 0 {
				columns, entries = append(columns, j), append(entries, l.formula(entry))
			}
		}
		if len(columns) == 1 {
			return i, columns[0]
		}
		if len(columns) == 0 {
			return -1, 0
		}
		samples := sampled(slices.Concat(l.starts, l.samples), entries...)
		for k, j := range columns {
			share := 1.0
			for _, values := range samples {
				if largest := max(slices.Max(values), -slices.Min(values)); largest > 0 {
					share = min(share, math.Abs(values[k])/largest)
				}
			}
			if share > best {
				row, column, best = i, j, share
			}
		}
	}
	return row, column
}

// diagonal returns the diagonal of a matrix that some order of the unknowns makes triangular, and else nil.
func (l *Laws) diagonal(m matrix) (entries []*expr.Node) {
	open := each(len(m), func(i int) int { return i })
	for len(open) > 0 {
		k := slices.IndexFunc(open, func(i int) bool {
			return !slices.ContainsFunc(open, func(j int) bool { return j != i && len(m[i][j]) > 0 })
		})
		if k < 0 {
			return nil
		}
		entries, open = append(entries, l.formula(m[open[k]][open[k]])), slices.Delete(open, k, k+1)
	}
	return entries
}

// product multiplies matrices of formulas.
func (l *Laws) product(a, b [][]*expr.Node) [][]*expr.Node {
	n := len(a)
	return each(n, func(i int) []*expr.Node {
		return each(n, func(j int) *expr.Node {
			return l.g.Sum(each(n, func(k int) *expr.Node { return l.g.Mul(a[i][k], b[k][j]) })...)
		})
	})
}

// powerMean returns the root of share times the sum of the eigenvalues to the power 2^squarings.
// With a share of 1 that bounds real eigenvalues, and it needs only traces.
func (l *Laws) powerMean(m [][]*expr.Node, squarings int, share float64) *expr.Node {
	for range squarings {
		m = l.product(m, m)
	}
	mean := l.g.Scale(share, l.g.Sum(each(len(m), func(i int) *expr.Node { return m[i][i] })...))
	mean = l.g.Call("abs", mean)
	for range squarings {
		mean = l.g.Call("sqrt", mean)
	}
	return mean
}

// radius bounds the size of a matrix's eigenvalues, which may be complex.
func (l *Laws) radius(m matrix) *expr.Node {
	abs := func(n *expr.Node) *expr.Node { return l.g.Call("abs", n) }
	if diagonal := l.diagonal(m); diagonal != nil {
		return l.extreme("max", each(len(m), func(i int) *expr.Node { return abs(diagonal[i]) })...)
	}
	// The eigenvalues of the entries' sizes are no smaller, and their powers do not cancel.
	sizes := l.formulas(m)
	for _, row := range sizes {
		for j := range row {
			row[j] = abs(row[j])
		}
	}
	return l.powerMean(sizes, 2, 1)
}

// extreme applies min or max to several formulas.
func (l *Laws) extreme(name string, formulas ...*expr.Node) *expr.Node {
	extreme := formulas[0]
	for i, n := range formulas {
		if slices.Index(formulas, n) == i && i > 0 {
			extreme = l.g.Call(name, extreme, n)
		}
	}
	return extreme
}
