package diffusion

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/expr"
)

// covariance is one entry above the diagonal.
type covariance struct {
	row, column int
	value       *expr.Node
}

// readCorrelation factors a constant correlation once, and any other covariance as formulas.
func (e *Equation) readCorrelation(mixed []covariance) error {
	if len(mixed) == 0 {
		return nil
	}
	g, size := e.Graph, len(e.Noisy)
	position := map[int]int{}
	for i, k := range e.Noisy {
		position[k] = i
	}
	formulas := make([]*expr.Node, len(mixed))
	for i, c := range mixed {
		for _, k := range []int{c.row, c.column} {
			if e.Variances[k].Is(0) {
				return e.indefinite(e.Axes[k].Name + " has a mixed derivative but no diffusion of its own")
			}
		}
		formulas[i] = g.Div(c.value, g.Mul(e.Stretch(c.row), e.Stretch(c.column)))
	}
	values, constant := e.typicalCorrelations(mixed, formulas)
	const mostVarying = 48
	if constant {
		values = values[:1]
	} else if size > mostVarying {
		return e.Refuse(fmt.Sprintf("the correlation of the axes varies, which is supported for up to %d of them", mostVarying), "write the covariance as a constant matrix times outer(s, s), where s may vary")
	}
	for _, at := range values {
		correlation := mat.NewSymDense(size, nil)
		for i := range size {
			correlation.SetSym(i, i, 1)
		}
		for i, c := range mixed {
			correlation.SetSym(position[c.row], position[c.column], at[i])
		}
		var least float64
		if e.Mixing, least = squareRoot(correlation); e.Mixing == nil {
			return e.indefinite(fmt.Sprintf("its correlation matrix has the eigenvalue %.3g", least))
		}
	}
	if !constant {
		entries := map[[2]int]*expr.Node{}
		for i, c := range mixed {
			entries[[2]int{position[c.column], position[c.row]}] = formulas[i]
		}
		e.Mixing, e.Root = nil, e.cholesky(entries)
	}
	return nil
}

// typicalCorrelations returns, at each typical point, that of each mixed entry, given its formula in the coordinates. It reports whether all are constant.
func (e *Equation) typicalCorrelations(mixed []covariance, formulas []*expr.Node) (values [][]float64, constant bool) {
	values, constant = e.typical(append(formulas, e.Variances...)...), Order(formulas...) < 2
	for i, c := range mixed {
		for _, at := range values {
			if variances := at[len(mixed):]; at[i] != 0 {
				at[i] /= math.Sqrt(variances[c.row]) * math.Sqrt(variances[c.column])
			}
		}
		constant = constant && agree(values, i, 1)
	}
	return values, constant
}

// squareRoot returns a matrix whose product with its transpose is the given one, or else nil and the least eigenvalue.
func squareRoot(m *mat.SymDense) (root []float64, least float64) {
	size := m.SymmetricDim()
	var cholesky mat.Cholesky
	if cholesky.Factorize(m) {
		var lower mat.TriDense
		cholesky.LTo(&lower)
		return mat.DenseCopyOf(&lower).RawMatrix().Data, 0
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(m, true) {
		return nil, math.NaN()
	}
	// Entries that were rounded to six digits leave so much of a zero eigenvalue.
	values, rounding := eigen.Values(nil), 1e-6*math.Sqrt(float64(size))
	if !(values[0] >= -rounding) {
		return nil, values[0]
	}
	root = make([]float64, size*size)
	eigen.VectorsTo(mat.NewDense(size, size, root))
	for i := range root {
		root[i] *= math.Sqrt(max(values[i%size], 0))
	}
	return root, 0
}

// cholesky factors the covariance, given its entries below the diagonal by their places among the noisy axes.
func (e *Equation) cholesky(entries map[[2]int]*expr.Node) [][]*expr.Node {
	g := e.Graph
	root := make([][]*expr.Node, len(e.Noisy))
	for i, k := range e.Noisy {
		entries[[2]int{i, i}] = e.Variances[k]
		for j := range i + 1 {
			var terms []*expr.Node
			if entry := entries[[2]int{i, j}]; entry != nil {
				terms = append(terms, entry)
			}
			for m := range j {
				terms = append(terms, g.Neg(g.Mul(root[i][m], root[j][m])))
			}
			if rest := g.Sum(terms...); i == j {
				root[i] = append(root[i], e.Deviation(rest))
			} else {
				root[i] = append(root[i], g.If(root[j][j], g.Div(rest, root[j][j]), g.Const(0)))
			}
		}
	}
	return root
}
