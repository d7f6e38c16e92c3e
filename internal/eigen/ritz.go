package eigen

import (
	"cmp"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/num"
)

// pair is a rough eigenvalue, with the coefficients of its mode.
type pair struct {
	value  complex128
	vector []float64
	// misfit is the part of the equations that the mode leaves, relative to the part that it meets.
	misfit float64
}

// nearest returns some pairs whose values are nearest to a shift, in rising order. They are those of the least-squares inverse
// of A - shift*B, which has no large eigenvalue but where some function nearly meets the equations.
func (c *collocation) nearest(shift float64, count int) []pair {
	const mostWhole, iterations = 200, 30
	shifted, b := c.matrices(shift)
	rows, n := shifted.Dims()
	reflectors, tau := shifted.RawMatrix(), make([]float64, n)
	withWork(func(work []float64, size int) { lapack64.Geqrf(reflectors, tau, work, size) })
	withWork(func(work []float64, size int) {
		lapack64.Ormqr(blas.Left, blas.Trans, reflectors, tau, b.RawMatrix(), work, size)
	})
	// In the coordinates y = Rc, lengths are those of functions, however ill-conditioned the basis is.
	r := blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: n, Stride: reflectors.Stride, Data: reflectors.Data}
	inverse := mat.DenseCopyOf(b.Slice(0, n, 0, n))
	blas64.Trsm(blas.Right, blas.NoTrans, 1, r, inverse.RawMatrix())

	if n <= mostWhole {
		count = n
	}
	span, image := mat.NewDense(n, min(count, n), nil), new(mat.Dense)
	for i := range span.RawMatrix().Data {
		span.RawMatrix().Data[i] = pointKey.Signed(i)
	}
	orthonormalize(span)
	image.Mul(inverse, span)
	for i := 0; i < iterations && count < n; i++ {
		span.Copy(image)
		orthonormalize(span)
		image.Mul(inverse, span)
	}
	var small mat.Dense
	small.Mul(span.T(), image)
	values, vectors := decompose(&small)

	var pairs []pair
	for k, value := range values {
		y, left := mat.NewVecDense(n, nil), mat.NewVecDense(rows-n, nil)
		y.MulVec(span, mat.NewVecDense(len(values), vectors[k]))
		length := floats.Norm(y.RawVector().Data, 2)
		blas64.Trsv(blas.NoTrans, r, y.RawVector())
		left.MulVec(b.Slice(n, rows, 0, n), y)
		if value != 0 {
			pairs = append(pairs, pair{complex(shift, 0) + 1/value, y.RawVector().Data, mat.Norm(left, 2) / (length * cmplx.Abs(value))})
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(real(a.value), real(b.value)) })
	return pairs
}

// withWork calls a routine of LAPACK to ask for its work space, and again with that.
func withWork(routine func(work []float64, size int)) {
	work := []float64{0}
	routine(work, -1)
	routine(make([]float64, int(work[0])), int(work[0]))
}

func orthonormalize(columns *mat.Dense) {
	raw := columns.RawMatrix()
	tau := make([]float64, raw.Cols)
	withWork(func(work []float64, size int) { lapack64.Geqrf(raw, tau, work, size) })
	withWork(func(work []float64, size int) { lapack64.Orgqr(raw, tau, work, size) })
}

// decompose returns the eigenvalues of a matrix with real vectors, or none if that fails. A conjugate pair gets the two parts of its vector.
func decompose(m *mat.Dense) (values []complex128, vectors [][]float64) {
	var eigen mat.Eigen
	if !num.Finite(mat.Sum(m)) || !eigen.Factorize(m, mat.EigenRight) {
		return nil, nil
	}
	var all mat.CDense
	eigen.VectorsTo(&all)
	values = eigen.Values(nil)
	for k, value := range values {
		vector := make([]float64, len(values))
		for i := range vector {
			if vector[i] = real(all.At(i, k)); imag(value) < 0 {
				vector[i] = imag(all.At(i, k))
			}
		}
		vectors = append(vectors, vector)
	}
	return values, vectors
}
