package enginetest

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
)

// Axes is the number of axes of every case.
const Axes = 3

// Case is some formulas of a solution.
type Case struct {
	Name     string
	Ansatz   *network.Ansatz
	Formulas []*expr.Node
}

// Cases covers each way in which a program can be put together.
func Cases() []Case {
	g := expr.NewGraph()
	x, y, t, z := g.Axis(0), g.Axis(1), g.Axis(2), g.Input(0)
	u := func(axes ...int) *expr.Node { return g.Field(0, expr.OrderOf(axes...)) }
	v := func(axes ...int) *expr.Node { return g.Field(1, expr.OrderOf(axes...)) }
	tanh := g.Call("tanh", z)
	swish := g.Mul(z, g.Add(g.Const(0.5), g.Scale(0.5, g.Call("tanh", g.Scale(0.5, z)))))
	mlp := func(first, second *expr.Node) *network.Ansatz {
		a := &network.Ansatz{Lengths: []float64{2, 0.5, 1}, Unknowns: []*expr.Node{u(), v()}}
		a.Calls = []network.Call{{Network: a.AddMLP([]int{3, 11, 5, 2}, []*expr.Node{first, second}), Inputs: []*expr.Node{g.Scale(0.5, x), y, g.Sub(t, g.Const(0.3))}}}
		return a
	}
	shaped := mlp(tanh, tanh)
	shaped.Calls[0].Inputs = []*expr.Node{g.Call("cos", x), g.Call("sin", g.Mul(x, y)), g.Mul(g.Slot(0), t)}
	shaped.Unknowns = []*expr.Node{g.Add(g.Call("sin", x), g.Product(t, y, u())), g.Call("exp", v())}

	twoSites := mlp(tanh, tanh)
	twoSites.Calls = append(twoSites.Calls,
		network.Call{Inputs: []*expr.Node{g.Const(0), y, t}},
		network.Call{Network: twoSites.AddMLP([]int{1, 1, 1}, []*expr.Node{g.Call("atan", z)}), Inputs: []*expr.Node{t}})
	twoSites.Unknowns = []*expr.Node{g.Sub(u(), g.Field(2, "")), g.Mul(v(), g.Field(4, ""))}

	gated := mlp(tanh, tanh)
	layers := gated.Networks[0].Layers
	skip := network.Block{Offset: gated.Weights, Rows: 5, Columns: 3}
	gated.Weights += 15
	layers[2].Sources, layers[2].Weights = append(layers[2].Sources, 0), append(layers[2].Weights, skip)
	layers[4].Sources = []int{5}
	gated.Networks[0].Layers = slices.Insert(layers, 4, network.Layer{Units: 5, Sources: []int{3, 4}, Formula: g.Mul(z, g.Call("sin", g.Input(1)))})

	blocks := &network.Ansatz{Lengths: gated.Lengths, Unknowns: gated.Unknowns}
	shape := network.Shape{Kind: network.Gated, Inputs: Axes, Layers: 2, Width: 3, Outputs: 2}
	blocks.Calls = []network.Call{{Network: blocks.Add(shape, []*expr.Node{tanh, tanh}), Inputs: gated.Calls[0].Inputs}}

	laplacian := func(f func(...int) *expr.Node) *expr.Node { return g.Add(f(0, 0), f(1, 1)) }
	flow := []*expr.Node{
		g.Sum(u(2), g.Mul(u(), u(0)), g.Mul(v(), u(1)), g.Scale(-0.1, laplacian(u))),
		g.Sum(v(2), g.Mul(u(), v(0)), g.Mul(v(), v(1)), g.Scale(-0.1, laplacian(v))),
	}
	return []Case{
		{"values", mlp(tanh, tanh), []*expr.Node{u(), g.Sub(v(), g.Call("sin", x)), u(), g.Const(2), x}},
		{"each order", mlp(tanh, tanh), []*expr.Node{u(0), v(0, 0), u(0, 2), u(1, 1, 1), v(0, 0, 1), u(0, 0, 0, 0), v(0, 0, 1, 1), u(0, 1, 1, 1)}},
		{"sine and swish", mlp(g.Call("sin", z), swish), []*expr.Node{u(0, 0, 0, 0), v(1, 2)}},
		{"collapsed flow", mlp(tanh, swish), flow},
		{"collapsed biharmonic", mlp(tanh, tanh), []*expr.Node{g.Sum(u(0, 0, 0, 0), g.Scale(2, u(0, 0, 1, 1)), u(1, 1, 1, 1))}},
		{"collapsed first order", mlp(tanh, tanh), []*expr.Node{g.Sum(u(2), g.Mul(y, u(0)), g.Mul(g.Slot(0), u(1)))}},
		{"per-point coefficients", mlp(tanh, tanh), []*expr.Node{g.Sum(u(2), g.Mul(x, u(0, 0)), g.Mul(g.Call("cos", y), u(0, 1)), g.Mul(g.Slot(0), u(1, 1)))}},
		{"coefficient of the unknown", mlp(tanh, tanh), []*expr.Node{g.Sub(u(2), g.Mul(g.Call("exp", v()), laplacian(u)))}},
		{"nonlinear in the top order", mlp(tanh, tanh), []*expr.Node{g.Sum(g.Mul(u(0, 0), u(1, 1)), g.Square(u(0, 1)), g.Call("sin", u(2)))}},
		{"branch not taken", mlp(tanh, tanh), []*expr.Node{g.If(g.Less(g.Const(0), x), g.Pow(g.Mul(x, g.Call("exp", u())), g.Const(1.5)), g.Div(v(0), g.Call("cosh", u())))}},
		{"forms and features", shaped, flow},
		{"several sites", twoSites, flow},
		{"gate and skip", gated, flow},
		{"gated block", blocks, flow},
	}
}

// RandomVector returns n numbers between -size and size.
func RandomVector(seed uint64, n int, size float64) []float64 {
	random := rand.New(rand.NewPCG(seed, 1))
	vector := make([]float64, n)
	for i := range vector {
		vector[i] = size * (2*random.Float64() - 1)
	}
	return vector
}

// Slots holds the value of each slot that a case may use.
var Slots = []float64{0.7}

// ExpectClose compares vectors by the length of their difference, relative to the wanted one.
func ExpectClose(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if miss := floats.Distance(got, want, 2) / floats.Norm(want, 2); !(miss <= tolerance) {
		t.Errorf("%s is off by %.2g, more than %.2g", what, miss, tolerance)
	}
}
