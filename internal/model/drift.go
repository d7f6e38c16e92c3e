package model

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Drift lists the axes along which the free constant of an unknown may change, as that of a pressure does with time.
type Drift []int

// Remove subtracts from values at points their mean over the other axes, as a polynomial in these. It returns that polynomial.
func (d Drift) Remove(g *expr.Graph, axes []problem.Axis, points, values []float64) *expr.Node {
	const mostTerms, pointsPerTerm, ridge = 120, 20, 1e-13
	terms := d.polynomials(g, axes, min(mostTerms, len(values)/pointsPerTerm))
	design, tape := mat.NewDense(len(values), len(terms), nil), expr.NewTape(terms...)
	known := make([]float64, len(values))
	for p, value := range values {
		if !math.IsNaN(value) {
			known[p] = value
			design.SetRow(p, tape.At(points[p*len(axes):][:len(axes)], nil))
		}
	}
	var normal mat.SymDense
	normal.SymOuterK(1, design.T())
	for i := 1; i < len(terms); i++ { // an axis with few values cannot tell the terms apart
		normal.SetSym(i, i, normal.At(i, i)+ridge*float64(len(values)))
	}
	var moments, coefficients, means mat.VecDense
	var factor mat.Cholesky
	moments.MulVec(design.T(), mat.NewVecDense(len(known), known))
	if !factor.Factorize(&normal) || factor.SolveVecTo(&coefficients, &moments) != nil && coefficients.IsEmpty() {
		return g.Const(0)
	}
	means.MulVec(design, &coefficients)
	for p := range values {
		values[p] -= means.AtVec(p)
	}
	for i := range terms {
		terms[i] = g.Scale(coefficients.AtVec(i), terms[i])
	}
	return g.Sum(terms...)
}

// polynomials returns the products of Chebyshev's up to the highest total degree that has at most so many, and at least the constant.
func (d Drift) polynomials(g *expr.Graph, axes []problem.Axis, most int) []*expr.Node {
	const mostDegree = 32
	degree := 0
	for count := 1; degree < mostDegree; degree++ {
		if count = count * (degree + 1 + len(d)) / (degree + 1); count > most {
			break
		}
	}
	terms, degrees := []*expr.Node{g.Const(1)}, []int{0}
	for _, axis := range d {
		factors := g.Chebyshev(axes[axis].Centered(g, axis), degree)
		for i, term := range terms {
			for n, factor := range factors[:degree-degrees[i]] {
				terms, degrees = append(terms, g.Mul(term, factor)), append(degrees, degrees[i]+n+1)
			}
		}
	}
	return terms
}
