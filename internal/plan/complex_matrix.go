package plan

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/num"
)

// complexMatrix is a complex matrix as a real one of twice the size, which gonum can factor.
type complexMatrix struct {
	*mat.Dense
	rows, columns int
}

func newComplexMatrix(rows, columns int) complexMatrix {
	return complexMatrix{mat.NewDense(2*rows, 2*columns, nil), rows, columns}
}

func (m complexMatrix) at(i, j int) complex128 { return complex(m.At(i, j), m.At(m.rows+i, j)) }

func (m complexMatrix) add(i, j int, z complex128) {
	z += m.at(i, j)
	m.Set(i, j, real(z))
	m.Set(m.rows+i, j, imag(z))
	m.Set(i, m.columns+j, -imag(z))
	m.Set(m.rows+i, m.columns+j, real(z))
}

// solve returns x for which m x = b. Units alone can make the condition number
// huge, so only a singular matrix or a result that is not finite is a failure.
func (m complexMatrix) solve(b complexMatrix) (x complexMatrix, ok bool) {
	if !num.Finite(mat.Sum(m)) {
		return x, false
	}
	var factors mat.LU
	factors.Factorize(m)
	x = newComplexMatrix(b.rows, b.columns)
	condition, _ := errors.AsType[mat.Condition](factors.SolveTo(x.Dense, false, b))
	return x, !math.IsInf(float64(condition), 1) && num.Finite(mat.Sum(x))
}
