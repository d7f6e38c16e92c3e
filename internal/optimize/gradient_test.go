package optimize

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestSGDStepsAlongTwiceItsArgument(t *testing.T) {
	weights := []float64{1, 2}
	new(SGD).Step(newEngine[float64](t, 1), weights, []float64{0.5, -3}, 0.1)
	expectClose(t, "the weights", weights, []float64{0.9, 2.6}, 1e-15)
}

func TestAdamAgreesWithStepsWorkedOut(t *testing.T) {
	var m Moments
	pairs := func(a, b float64) []float64 { return slices.Repeat([]float64{a, b}, 4097) }
	e, weights := newEngine[float64](t, 2), pairs(1, 2)
	m.Adam(e, weights, pairs(0.5, 0.5e-8), 0.1) // the second gradient equals epsilon
	expectClose(t, "the first step", weights, pairs(1-0.1/(1+1e-8), 1.95), 1e-14)
	m.Adam(e, weights, pairs(-1, 0.5e-8), 0.1)
	mean, square := (0.09-0.2)/0.19, (0.000999+0.004)/0.001999
	expectClose(t, "the second step", weights, pairs(1-0.1/(1+1e-8)-0.1*mean/(math.Sqrt(square)+1e-8), 1.9), 1e-12)
}

// Adam depends on the coordinates. SOAP must not, through all its changes of basis.
func TestSOAPCommutesWithRotations(t *testing.T) {
	const n, steps = 37, 40
	orthogonal := func(seed uint64) *mat.Dense {
		var qr mat.QR
		var q mat.Dense
		qr.Factorize(mat.NewDense(n, n, randomVector(seed, n*n, 1)))
		qr.QTo(&q)
		return &q
	}
	e, left, right := newEngine[float64](t, 2), orthogonal(1), orthogonal(2)
	plain, turned := SOAP{Blocks: []Block{{0, n, n}}}, SOAP{Blocks: []Block{{0, n, n}}}
	weights, turnedWeights := make([]float64, n*n), make([]float64, n*n)
	turn := func(x []float64) []float64 {
		var product mat.Dense
		product.Product(left, mat.NewDense(n, n, x), right)
		return product.RawMatrix().Data
	}
	for step := range uint64(steps) {
		gradient := randomVector(3+step, n*n, 1)
		plain.Step(e, weights, gradient, 0.1)
		turned.Step(e, turnedWeights, turn(gradient), 0.1)
	}
	expectClose(t, "the rotated run", turnedWeights, turn(weights), 1e-4)
}

func TestSOAPBeginsWithTheGradientsPolarFactor(t *testing.T) {
	const offset, rows, columns = 1, 35, 40
	gradient, weights := randomVector(1, offset+rows*columns, 1), make([]float64, offset+rows*columns)
	soap := SOAP{Blocks: []Block{{offset, rows, columns}}}
	soap.Step(newEngine[float64](t, 2), weights, gradient, 0.1)

	var svd mat.SVD
	var u, v, want mat.Dense
	svd.Factorize(mat.NewDense(rows, columns, gradient[offset:]), mat.SVDThin)
	svd.UTo(&u)
	svd.VTo(&v)
	want.Mul(&u, v.T())
	want.Scale(-0.1, &want)
	expectClose(t, "the block", weights[offset:], want.RawMatrix().Data, 1e-4)
	expectClose(t, "the weight outside it", weights[:offset], []float64{math.Copysign(0.1, -gradient[0])}, 1e-6)
}

func BenchmarkAdam(b *testing.B) {
	var m Moments
	e := newEngine[float64](b, 0)
	weights, gradient := randomVector(1, 250_000, 1), randomVector(2, 250_000, 1)
	for b.Loop() {
		m.Adam(e, weights, gradient, 1e-3)
	}
}
