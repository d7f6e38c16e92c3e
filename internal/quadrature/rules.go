package quadrature

import (
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/gridless-pde/gridless/internal/expr"
)

// typical is a share of a range at which few integrands are special.
const typical = 0.41

// A measure on a line has two variables: the shares of the way from its start and from its end. Each is exact where it is small.
var (
	smoothLine   = onLine(gauss)
	gradedLine   = onLine(graded)
	singularLine = onLine(doubleExponential)
)

func onLine(rule func(count int) []float64) *expr.Measure {
	return &expr.Measure{Typical: []float64{typical, 1 - typical}, Dimension: 1, Rule: rule}
}

// Gauss returns the nodes and weights of Gauss and Legendre on [0, 1], at least count of them.
func Gauss(count int) (nodes, weights []float64) {
	if count == 26 { // gonum 0.18 gives the outermost nodes of this one rule no weight
		count++
	}
	nodes, weights = make([]float64, count), make([]float64, count)
	quad.Legendre{}.FixedLocations(nodes, weights, 0, 1)
	return nodes, weights
}

func gauss(count int) (rule []float64) {
	nodes, weights := Gauss(count)
	for i, x := range nodes {
		rule = append(rule, x, 1-x, weights[i])
	}
	return rule
}

// graded is the rule of Gauss in the angle of sin², under which roots at both ends are smooth.
func graded(count int) (rule []float64) {
	nodes, weights := Gauss(count)
	for i, x := range nodes {
		sin, cos := math.Sincos(math.Pi / 2 * x)
		rule = append(rule, sin*sin, cos*cos, weights[i]*sin*cos)
	}
	return Normalized(rule, 3)
}

// nearest is how close the double exponential rule comes to the ends.
const nearest = 1e-80

// doubleExponential is the tanh-sinh rule (Takahasi and Mori, 1974), for any integrable power or logarithm at the ends.
func doubleExponential(count int) (rule []float64) {
	reach := math.Asinh(-math.Log(nearest) / math.Pi)
	for _, step := range floats.Span(make([]float64, 2*count), -reach, reach) {
		growth := math.Exp(math.Pi * math.Sinh(step))
		x, rest := 1/(1+1/growth), 1/(1+growth)
		rule = append(rule, x, rest, x*rest*math.Cosh(step))
	}
	return Normalized(rule, 3)
}

// Normalized scales the weights of a rule, which end each run of width numbers, so that they add up to 1.
func Normalized(rule []float64, width int) []float64 {
	total := 0.0
	for at := width - 1; at < len(rule); at += width {
		total += rule[at]
	}
	for at := width - 1; at < len(rule); at += width {
		rule[at] /= total
	}
	return rule
}

// Cube returns about count nodes of the unit cube, each as its coordinates and then its weight.
func Cube(dimension, count int) []float64 {
	const mostTensorAxes = 4
	if dimension > mostTensorAxes {
		return kronecker(dimension, count)
	}
	rule := []float64{1}
	for axis := range dimension {
		nodes, weights := Gauss(int(math.Round(math.Pow(float64(count), 1/float64(dimension)))))
		var wider []float64
		for node := range slices.Chunk(rule, axis+1) {
			for i, x := range nodes {
				wider = append(append(wider, node[:axis]...), x, node[axis]*weights[i])
			}
		}
		rule = wider
	}
	return rule
}

// kronecker takes multiples of the roots of primes, folded so that the integrand is as good as periodic.
func kronecker(dimension, count int) []float64 {
	rule := slices.Repeat([]float64{1 / float64(count)}, count*(dimension+1))
	for axis, prime := 0, int64(2); axis < dimension; prime++ {
		if !big.NewInt(prime).ProbablyPrime(0) {
			continue
		}
		for i := range count {
			_, turn := math.Modf((float64(i) + 0.5) * math.Sqrt(float64(prime)))
			rule[i*(dimension+1)+axis] = math.Abs(2*turn - 1)
		}
		axis++
	}
	return rule
}
