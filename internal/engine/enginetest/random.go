package enginetest

import (
	"fmt"
	"math/rand/v2"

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
	return oneOf(r, r.g.Axis(r.IntN(Axes)), r.g.Axis(r.IntN(Axes)), r.g.Slot(0), r.g.Const(oneOf(r, -1, 0.5, 2)))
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

// RandomCase returns the case of a seed.
func RandomCase(seed uint64) Case {
	r := inventor{rand.New(rand.NewPCG(seed, 2)), expr.NewGraph()}
	c := Case{Name: fmt.Sprint("seed ", seed), Ansatz: r.ansatz()}
	orders := make([]expr.Order, 4)
	for i := range orders {
		// The oracle's cost is exponential in the distinct axes of a derivative.
		a, b := r.IntN(Axes), r.IntN(Axes)
		orders[i] = expr.OrderOf([]int{a, oneOf(r, a, b), b}[:1+r.IntN(3)]...)
	}
	for range 1 + r.IntN(3) {
		c.Formulas = append(c.Formulas, r.residual(orders))
	}
	return c
}
