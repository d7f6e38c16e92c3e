package expr

import (
	"math"
	"math/rand/v2"
	"testing"
)

// Arguments at which every function of the table is smooth. A family takes its order first.
var smoothPoints = [][]float64{{0.37, 0.81, 0.55}, {0.72, 0.23, -1.4}}

func at(n *Node, point []float64) float64 { return NewTape(n).At(point, nil)[0] }

func agree(got, want, tolerance float64) bool {
	return math.Abs(got-want) <= tolerance*(1+math.Abs(want))
}

// difference estimates a derivative by central differences of fourth order.
func difference(n *Node, point []float64, axis int) float64 {
	const h = 1e-4
	shifted := func(by float64) float64 {
		moved := append([]float64(nil), point...)
		moved[axis] += by
		return at(n, moved)
	}
	return (8*(shifted(h)-shifted(-h)) - shifted(2*h) + shifted(-2*h)) / (12 * h)
}

// checkSlopes compares the forward and reverse derivatives of n with differences.
func checkSlopes(t *testing.T, g *Graph, n *Node, point []float64) {
	t.Helper()
	axes := []*Node{g.Axis(0), g.Axis(1), g.Axis(2)}
	for axis, reverse := range g.Partials(n, axes) {
		want := difference(n, point, axis)
		if forward := at(g.Derivative(n, axis), point); !agree(forward, want, 1e-6) || !agree(at(reverse, point), want, 1e-6) {
			t.Errorf("%s along %d at %v: forward %v, reverse %v, want %v", show(n), axis, point, forward, at(reverse, point), want)
		}
	}
}

func TestFunctionsToFourthOrder(t *testing.T) {
	for _, f := range Functions() {
		if !f.Differentiable(f.Arity - 1) {
			continue
		}
		g := NewGraph()
		args := []*Node{g.Axis(0), g.Axis(1), g.Axis(2)}[:f.Arity]
		if !f.Differentiable(0) {
			args[0] = g.Const(2)
		}
		if f.Name == "clip" { // outside its bounds it keeps a slope that its value lacks
			args[1], args[2] = g.Const(0), g.Const(1)
		}
		for _, point := range smoothPoints {
			for order, n := 0, g.Apply(f, args...); order < 4; order++ {
				checkSlopes(t, g, n, point)
				n = g.Derivative(n, (f.Arity-1)*(1-order/2))
			}
		}
	}
}

func TestKnownValues(t *testing.T) {
	const euler = 0.5772156649015329
	for _, c := range []struct {
		name string
		args Args
		want float64
	}{
		{"polygamma", Args{0, 1}, -euler},
		{"polygamma", Args{0, -0.5}, 2 - euler - 2*math.Ln2},
		{"polygamma", Args{1, 1}, math.Pi * math.Pi / 6},
		{"polygamma", Args{1, -0.5}, math.Pi*math.Pi/2 + 4},
		{"sech", Args{math.Ln2}, 0.8},
		{"sign", Args{-3}, -1},
		{"riemann_rho", Args{1, 1.4, 1, 0, 1, 0.125, 0, 0.1}, 0.2655737117},
		{"riemann_u", Args{1, 1.4, 1, 0, 1, 0.125, 0, 0.1}, 0.9274526200},
		{"riemann_p", Args{1, 1.4, 1, 0, 1, 0.125, 0, 0.1}, 0.3031301781},
	} {
		if got := Lookup(c.name).Value(c.args); !agree(got, c.want, 1e-9) {
			t.Errorf("%s%v = %v, want %v", c.name, c.args, got, c.want)
		}
	}
}

func TestNoArgumentPanics(t *testing.T) {
	awkward := []float64{0, 1, 2, -1, -0.5, 1e300, -1e300, math.Inf(1), math.Inf(-1), math.NaN()}
	for _, f := range Functions() {
		for _, a := range awkward {
			for _, b := range awkward {
				f.Value(Args{a, b, a, b, a, b, a, b})
			}
		}
	}
}

func TestRandomFormulas(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		g := NewGraph()
		n, plain := randomFormula(g, random, 4)
		for _, point := range smoothPoints {
			if got, want := at(n, point), plain(point); !agree(got, want, 1e-12) {
				t.Errorf("%s at %v simplifies to %v, want %v", show(n), point, got, want)
			}
			checkSlopes(t, g, n, point)
		}
	}
}

// randomFormula returns a smooth formula of three axes, and the same one in plain arithmetic.
func randomFormula(g *Graph, random *rand.Rand, depth int) (*Node, func([]float64) float64) {
	if depth == 0 {
		if i := random.IntN(5); i < 3 {
			return g.Axis(i), func(p []float64) float64 { return p[i] }
		}
		value := float64(random.IntN(5)-2) / 2
		return g.Const(value), func([]float64) float64 { return value }
	}
	a, fa := randomFormula(g, random, depth-1)
	b, fb := randomFormula(g, random, random.IntN(depth))
	positive, power := g.Add(g.Const(1), g.Square(b)), float64(random.IntN(11)-6)/2
	switch random.IntN(6) {
	case 0:
		return g.Add(a, b), func(p []float64) float64 { return fa(p) + fb(p) }
	case 1:
		return g.Sub(a, b), func(p []float64) float64 { return fa(p) - fb(p) }
	case 2:
		return g.Mul(a, b), func(p []float64) float64 { return fa(p) * fb(p) }
	case 3:
		return g.Div(a, g.Scale(2, positive)), func(p []float64) float64 { return fa(p) / (2 + 2*fb(p)*fb(p)) }
	case 4:
		return g.Pow(positive, g.Const(power)), func(p []float64) float64 { return math.Pow(1+fb(p)*fb(p), power) }
	}
	return g.Call("sin", a), func(p []float64) float64 { return math.Sin(fa(p)) }
}

func TestBranchNotTaken(t *testing.T) {
	g := NewGraph()
	x, y := g.Axis(0), g.Axis(1)
	root := g.Call("sqrt", g.Mul(x, y))
	guarded := g.If(g.Less(g.Const(0), x), g.Mul(root, g.Call("log", root)), g.Mul(x, y))
	for _, n := range []*Node{guarded, g.Square(guarded), g.Derivative(guarded, 0), g.Call("max", guarded, y)} {
		checkSlopes(t, g, n, []float64{-0.5, 2, 0})
		checkSlopes(t, g, n, []float64{0.7, 2, 0})
	}
}

func TestAdjointsWeighRootsBySeeds(t *testing.T) {
	g := NewGraph()
	x, y := g.Axis(0), g.Axis(1)
	adjoints := g.Adjoints([]*Node{g.Mul(x, y), g.Square(x), y}, []*Node{g.Const(10), y, g.Const(1)}, []*Node{x, y, g.Axis(2)})
	for i, want := range []float64{10*3 + 3*2*2, 10*2 + 1, 0} {
		if got := at(adjoints[i], []float64{2, 3, 0}); got != want {
			t.Errorf("adjoint %d is %v, want %v", i, got, want)
		}
	}
}

func TestDerivativesOfFields(t *testing.T) {
	g := NewGraph()
	n := g.Mul(g.Slot(0), g.Square(g.Field(0, "")))
	if got, want := show(g.Derivatives(n, OrderOf(1, 0))), "2*k*(u_x*u_y + u*u_xy)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if o := OrderOf(300, 2).With(300); o.Len() != 3 || o.Count(300) != 2 || o.Without(0) != OrderOf(300, 300) {
		t.Errorf("the order has the axes %v", o.Axes())
	}
}

func TestAxesBelowAreNeverMissed(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 200 {
		g := NewGraph()
		var axes []*Node
		for range 1 + random.IntN(8) {
			axes = append(axes, g.Axis(random.IntN(40)))
		}
		for _, axis := range axes {
			if n := g.Product(axes...); !n.MayVaryAlong(axis.Index) {
				t.Fatalf("%v does not cover axis %d", n.axes, axis.Index)
			}
		}
	}
	g := NewGraph()
	if g.Product(g.Axis(0), g.Axis(5), g.Axis(6), g.Axis(99)).MayVaryAlong(50) {
		t.Error("an axis between three runs counts as used")
	}
}
