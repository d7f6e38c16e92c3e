package cpu

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/kernel"
	"github.com/gridless-pde/gridless/internal/network"
)

// inventor makes up networks, trial forms and residuals.
type inventor struct {
	*rand.Rand
	g *expr.Graph
}

func oneOf[T any](r inventor, choices ...T) T { return choices[r.IntN(len(choices))] }

// fixed returns a leaf that does not depend on the weights.
func (r inventor) fixed() *expr.Node {
	return oneOf(r, r.g.Axis(r.IntN(testAxes)), r.g.Axis(r.IntN(testAxes)), r.g.Slot(0), r.g.Const(oneOf(r, -1, 0.5, 2)))
}

// analytic returns a formula of the leaves that has no pole within the oracle's reach.
func (r inventor) analytic(depth int, leaf func() *expr.Node) *expr.Node {
	if depth == 0 {
		return leaf()
	}
	g, a, b := r.g, r.analytic(depth-1, leaf), r.analytic(r.IntN(depth), leaf)
	return oneOf(r, g.Add(a, b), g.Sub(a, b), g.Mul(a, b), g.Mul(a, b), g.Square(a), g.Scale(-0.7, a),
		g.Div(a, g.Add(g.Const(4), g.Call("cos", b))), g.Call("sin", a), g.Call("exp", g.Scale(0.3, a)))
}

func (r inventor) ansatz() *network.Ansatz {
	g, z := r.g, r.g.Input(0)
	a := &network.Ansatz{Lengths: []float64{2, 0.5, 1}}
	for range 1 + r.IntN(2) {
		call := network.Call{Inputs: []*expr.Node{g.Axis(0), g.Axis(1), g.Axis(2), r.analytic(1, r.fixed)}[r.IntN(2) : 3+r.IntN(2)]}
		if len(a.Calls) > 0 && len(a.Calls[0].Inputs) == len(call.Inputs) && r.IntN(2) == 0 {
			call.Inputs[0] = r.fixed() // the same network at another site
		} else {
			sizes, activations := []int{len(call.Inputs)}, []*expr.Node{}
			for range r.IntN(4) {
				sizes = append(sizes, oneOf(r, 1, 2, kernel.StripRows, kernel.StripRows+2))
				activations = append(activations, oneOf(r, g.Call("tanh", z), g.Call("sin", z), g.Mul(z, g.Call("cos", z)), g.Square(z), z))
			}
			call.Network = a.AddMLP(append(sizes, 1+r.IntN(2)), activations)
		}
		a.Calls = append(a.Calls, call)
	}
	output := func() *expr.Node { return g.Field(r.IntN(a.Fields()), "") }
	for range 2 {
		gated := g.Add(r.analytic(1, r.fixed), g.Mul(r.analytic(1, r.fixed), output()))
		a.Unknowns = append(a.Unknowns, oneOf(r, output(), gated, g.Add(output(), r.analytic(1, output))))
	}
	return a
}

// residual returns a sum of derivatives with coefficients of all kinds, so that some of them collapse.
func (r inventor) residual(orders []expr.Order) *expr.Node {
	g := r.g
	derivative := func() *expr.Node { return g.Field(r.IntN(2), oneOf(r, orders...)) }
	low := func() *expr.Node { return oneOf(r, r.fixed(), g.Field(r.IntN(2), "")) }
	sum := r.analytic(1, low)
	for range 1 + r.IntN(4) {
		coefficient := oneOf(r, g.Const(1), r.fixed(), r.analytic(2, r.fixed), r.analytic(1, low))
		sum = g.Add(sum, g.Mul(coefficient, derivative()))
	}
	x, other := g.Axis(0), r.analytic(2, func() *expr.Node { return oneOf(r, low(), derivative()) })
	root := g.Pow(g.Mul(x, g.Add(g.Const(2), g.Call("sin", other))), g.Const(oneOf(r, 0.5, 1.5))) // NaN where x < 0
	return oneOf(r, sum, sum, g.Mul(low(), sum), g.Div(sum, g.Call("cosh", low())), g.Add(sum, other),
		g.Add(sum, g.If(g.Less(g.Const(0), x), root, low())))
}

func randomCase(seed uint64) testCase {
	r := inventor{rand.New(rand.NewPCG(seed, 2)), expr.NewGraph()}
	c := testCase{name: fmt.Sprint("seed ", seed), ansatz: r.ansatz()}
	orders := make([]expr.Order, 4)
	for i := range orders {
		// The oracle's cost is exponential in the distinct axes of a derivative.
		a, b := r.IntN(testAxes), r.IntN(testAxes)
		orders[i] = expr.OrderOf([]int{a, oneOf(r, a, b), b}[:1+r.IntN(3)]...)
	}
	for range 1 + r.IntN(3) {
		c.formulas = append(c.formulas, r.residual(orders))
	}
	return c
}

func TestRandomResiduals(t *testing.T) {
	const cases, count, h = 250, 5, 1e-4
	for seed := range uint64(cases) {
		c := randomCase(seed)
		t.Run(c.name, func(t *testing.T) {
			expect := func(what string, got, want float64) {
				t.Helper()
				if !(math.Abs(got-want) <= 1e-7*(1+math.Abs(want))) {
					t.Errorf("%s is %v, want %v", what, got, want)
				}
			}
			n, isas := c.ansatz.Weights, kernel.Supported()
			points, weights, direction := randomVector(seed, count*testAxes, 1), randomVector(seed+cases, n, 0.5), randomVector(seed+2*cases, n, 1)
			s, matrix := newTestSystem[float64](t, c, isas[int(seed)%len(isas)], 1, points)
			rows, moved, slopes := make([]float64, s.Len()), make([]float64, n), make([]float64, s.Len())
			for _, stencil := range [][2]float64{{-2, 1}, {-1, -8}, {1, 8}, {2, -1}} {
				s.Residuals(floats.AddScaledTo(moved, weights, stencil[0]*h, direction), rows)
				floats.AddScaled(slopes, stencil[1]/(12*h), rows)
			}
			s.Residuals(weights, rows)
			for f, formula := range c.formulas {
				expect("a row", rows[f*count], oracle{c.ansatz, weights, testSlots}.value(formula, points[:testAxes]))
			}

			gradient := make([]float64, n)
			s.Gradient(weights, gradient)
			expect("the gradient along the direction", floats.Dot(gradient, direction), floats.Dot(rows, slopes))
			s.Pushforward(weights, direction, rows)
			for i := range rows {
				expect("a row's slope", rows[i], slopes[i])
			}
			s.Normal(weights, matrix)
			curvature := 0.0
			for i, element := range elements(matrix, n) {
				curvature += direction[i/n] * element * direction[i%n]
			}
			expect("JᵀJ along the direction", curvature, floats.Dot(slopes, slopes))
		})
	}
}
