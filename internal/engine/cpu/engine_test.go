package cpu

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/kernel"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/team"
)

const testAxes = 3

type testCase struct {
	name     string
	ansatz   *network.Ansatz
	formulas []*expr.Node
}

func testCases() []testCase {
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

	laplacian := func(f func(...int) *expr.Node) *expr.Node { return g.Add(f(0, 0), f(1, 1)) }
	flow := []*expr.Node{
		g.Sum(u(2), g.Mul(u(), u(0)), g.Mul(v(), u(1)), g.Scale(-0.1, laplacian(u))),
		g.Sum(v(2), g.Mul(u(), v(0)), g.Mul(v(), v(1)), g.Scale(-0.1, laplacian(v))),
	}
	return []testCase{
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
	}
}

func randomVector(seed uint64, n int, size float64) []float64 {
	random := rand.New(rand.NewPCG(seed, 1))
	vector := make([]float64, n)
	for i := range vector {
		vector[i] = size * (2*random.Float64() - 1)
	}
	return vector
}

var testSlots = []float64{0.7}

func newTestSystem[T kernel.Float](t *testing.T, c testCase, isa kernel.ISA, threads int, points []float64) (engine.System, *kernel.Symmetric) {
	workers := team.New(threads)
	t.Cleanup(workers.Close)
	e := New[T](workers, isa)
	e.SetSlots(testSlots)
	s := e.NewSystem(c.ansatz.Weights, compile.Differentiable(c.ansatz, c.formulas))
	s.Bind(0, points, testAxes)
	return s, e.NewMatrix(c.ansatz.Weights).(*kernel.Symmetric)
}

func expectClose(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if miss := floats.Distance(got, want, 2) / floats.Norm(want, 2); !(miss <= tolerance) {
		t.Errorf("%s is off by %.2g, more than %.2g", what, miss, tolerance)
	}
}

func TestRowsAgreeWithCauchyIntegrals(t *testing.T) {
	const count = 3
	for _, c := range testCases() {
		t.Run(c.name, func(t *testing.T) {
			points, weights := randomVector(1, count*testAxes, 1), randomVector(2, c.ansatz.Weights, 0.6)
			o := oracle{c.ansatz, weights, testSlots}
			for f, formula := range c.formulas {
				want := make([]float64, count)
				for p := range want {
					want[p] = o.value(formula, points[p*testAxes:][:testAxes])
				}
				for _, isa := range kernel.Supported() {
					rows := make([]float64, count*len(c.formulas))
					double, _ := newTestSystem[float64](t, c, isa, 1, points)
					double.Residuals(weights, rows)
					expectClose(t, fmt.Sprintf("formula %d in float64 on %s", f, isa), rows[f*count:][:count], want, 1e-8)
					single, _ := newTestSystem[float32](t, c, isa, 1, points)
					single.Residuals(weights, rows)
					expectClose(t, fmt.Sprintf("formula %d in float32 on %s", f, isa), rows[f*count:][:count], want, 1e-4)
				}
			}
		})
	}
}

// differenceJacobian returns the columns of J, by fourth-order differences of the rows.
func differenceJacobian(s engine.System, weights []float64) [][]float64 {
	const h = 1e-3
	columns := make([][]float64, len(weights))
	rows := make([]float64, s.Len())
	for i := range weights {
		columns[i] = make([]float64, s.Len())
		moved := slices.Clone(weights)
		for _, stencil := range [][2]float64{{-2, 1}, {-1, -8}, {1, 8}, {2, -1}} {
			moved[i] = weights[i] + stencil[0]*h
			s.Residuals(moved, rows)
			floats.AddScaled(columns[i], stencil[1]/(12*h), rows)
		}
	}
	return columns
}

func TestGradientsAndJacobiansAgreeWithDifferences(t *testing.T) {
	for _, c := range testCases() {
		t.Run(c.name, func(t *testing.T) {
			n := c.ansatz.Weights
			points, weights := randomVector(3, 77*testAxes, 1), randomVector(4, n, 0.6)
			exact, _ := newTestSystem[float64](t, c, kernel.Supported()[0], 1, points)
			rows, seeds := make([]float64, exact.Len()), randomVector(5, exact.Len(), 1)
			exact.Residuals(weights, rows)
			var gradient, pullback, normal []float64
			columns := differenceJacobian(exact, weights)
			for _, column := range columns {
				gradient, pullback = append(gradient, floats.Dot(column, rows)), append(pullback, floats.Dot(column, seeds))
				for _, other := range columns {
					normal = append(normal, floats.Dot(column, other))
				}
			}
			direction, pushforward := randomVector(6, n, 1), make([]float64, len(rows))
			for i, column := range columns {
				floats.AddScaled(pushforward, direction[i], column)
			}
			check := func(label string, tolerance float64, s engine.System, matrix *kernel.Symmetric) {
				got := make([]float64, n)
				squares := s.Gradient(weights, got)
				expectClose(t, label+" sum of squares", []float64{squares}, []float64{floats.Dot(rows, rows)}, tolerance)
				expectClose(t, label+" gradient", got, gradient, tolerance)
				s.Pullback(weights, seeds, got)
				expectClose(t, label+" pullback", got, pullback, tolerance)
				slopes := make([]float64, len(rows))
				s.Pushforward(weights, direction, slopes)
				expectClose(t, label+" pushforward", slopes, pushforward, tolerance)
				s.Normal(weights, matrix)
				expectClose(t, label+" normal matrix", elements(matrix, n), normal, tolerance)
			}
			for _, isa := range kernel.Supported() {
				double, matrix := newTestSystem[float64](t, c, isa, 2, points)
				check(string(isa)+" float64", 1e-8, double, matrix)
				single, matrix := newTestSystem[float32](t, c, isa, 2, points)
				check(string(isa)+" float32", 1e-4, single, matrix)
			}
		})
	}
}

func elements(matrix *kernel.Symmetric, n int) []float64 {
	all := make([]float64, n*n)
	for i := range all {
		all[i] = matrix.At(i/n, i%n)
	}
	return all
}

func TestThreadsDoNotChangeTheBits(t *testing.T) {
	c := testCases()[3]
	n := c.ansatz.Weights
	points, weights := randomVector(6, 3001*testAxes, 1), randomVector(7, n, 0.6)
	var first []float64
	for _, threads := range []int{1, 2, 5} {
		s, matrix := newTestSystem[float32](t, c, kernel.Supported()[0], threads, points)
		gradient := make([]float64, n)
		s.Normal(weights, matrix)
		squares := s.Gradient(weights, gradient)
		all := slices.Concat([]float64{squares}, gradient, elements(matrix, n))
		if first == nil {
			first = all
		}
		if !slices.Equal(all, first) {
			t.Errorf("%d threads give other bits than one", threads)
		}
	}
}

func TestSlotsAndPointsTakeEffect(t *testing.T) {
	g := expr.NewGraph()
	workers := team.New(1)
	defer workers.Close()
	e := New[float64](workers, kernel.Supported()[0])
	s := e.NewSystem(0, compile.Forward(&network.Ansatz{}, []*expr.Node{g.Mul(g.Slot(0), g.Axis(0))}))
	points := []float64{3}
	s.Bind(0, points, 1)
	for _, step := range []struct{ slot, x float64 }{{2, 3}, {5, 3}, {5, 7}} {
		e.SetSlots([]float64{step.slot})
		if step.x != points[0] {
			points[0] = step.x
			s.Bind(0, points, 1)
		}
		if got, want := s.Residuals(nil, nil), math.Pow(step.slot*step.x, 2); got != want {
			t.Errorf("%+v gives %v, want %v", step, got, want)
		}
	}
}

func TestInterruptedWorkIsMarkedAndLeavesNoTrace(t *testing.T) {
	c := testCases()[3]
	points, weights := randomVector(6, 500*testAxes, 1), randomVector(7, c.ansatz.Weights, 0.6)
	undisturbed, _ := newTestSystem[float64](t, c, kernel.Supported()[0], 2, points)
	s, matrix := newTestSystem[float64](t, c, kernel.Supported()[0], 2, points)
	s.(*system[float64]).Interrupt(true)
	s.Normal(weights, matrix)
	if squares := s.Residuals(weights, nil); !math.IsNaN(squares) {
		t.Errorf("an interrupted sweep gives %v, not NaN", squares)
	}
	s.(*system[float64]).Interrupt(false)
	if got, want := s.Residuals(weights, nil), undisturbed.Residuals(weights, nil); got != want {
		t.Errorf("after an interruption the sum of squares is %v, want %v", got, want)
	}
}

func TestCollapsedOperatorsSaveChannels(t *testing.T) {
	const dimensions, width = 20, 8
	g := expr.NewGraph()
	a := &network.Ansatz{Lengths: slices.Repeat([]float64{1}, dimensions), Unknowns: []*expr.Node{g.Call("exp", g.Field(0, ""))}}
	var inputs, terms []*expr.Node
	for axis := range dimensions {
		inputs, terms = append(inputs, g.Axis(axis)), append(terms, g.Field(0, expr.OrderOf(axis, axis)))
	}
	tanh := g.Call("tanh", g.Input(0))
	a.Calls = []network.Call{{Network: a.AddMLP([]int{dimensions, width, width, 1}, []*expr.Node{tanh, tanh}), Inputs: inputs}}
	want := 2*dimensions*width + (dimensions+2)*(width*width+width)
	if got := compile.Forward(a, []*expr.Node{g.Sum(terms...)}).Work; got != want {
		t.Errorf("a Laplacian costs %d multiplications, want %d for d + 2 channels", got, want)
	}
}

func TestCollapsedCoefficientsFitFloat32InAnyUnits(t *testing.T) {
	for _, unit := range []float64{1e-25, 1, 1e25} {
		g := expr.NewGraph()
		u := func(axes ...int) *expr.Node { return g.Field(0, expr.OrderOf(axes...)) }
		a := &network.Ansatz{Lengths: []float64{unit, unit, 1}, Unknowns: []*expr.Node{u()}}
		inputs := []*expr.Node{g.Scale(1/unit, g.Axis(0)), g.Scale(1/unit, g.Axis(1)), g.Axis(2)}
		a.Calls = []network.Call{{Network: a.AddMLP([]int{3, 5, 1}, []*expr.Node{g.Call("tanh", g.Input(0))}), Inputs: inputs}}
		c := testCase{ansatz: a, formulas: []*expr.Node{g.Sum(u(2), g.Mul(g.Square(g.Axis(0)), u(0, 0)), g.Mul(g.Square(g.Axis(1)), u(1, 1)))}}
		points, weights := []float64{0.7 * unit, -0.4 * unit, 0.2}, randomVector(1, a.Weights, 1)
		got, want := make([]float64, a.Weights), make([]float64, a.Weights)
		single, _ := newTestSystem[float32](t, c, kernel.Supported()[0], 1, points)
		single.Gradient(weights, got)
		double, _ := newTestSystem[float64](t, c, kernel.Supported()[0], 1, points)
		double.Gradient(weights, want)
		expectClose(t, fmt.Sprint("the gradient for lengths of ", unit), got, want, 1e-4)
	}
}

func TestCompilingSeparateNetworksTakesLinearWork(t *testing.T) {
	allocations := func(unknowns int) float64 {
		g, a := expr.NewGraph(), &network.Ansatz{Lengths: []float64{1}}
		var rows []*expr.Node
		for k := range unknowns {
			a.Unknowns = append(a.Unknowns, g.Field(k, ""))
			a.Calls = append(a.Calls, network.Call{Network: a.AddMLP([]int{1, 1}, nil), Inputs: []*expr.Node{g.Axis(0)}})
			rows = append(rows, g.Sub(g.Field(k, expr.OrderOf(0)), g.Field((k+1)%unknowns, "")))
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		compile.Forward(a, rows)
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	if growth := allocations(400) / allocations(50); growth > 16 {
		t.Errorf("8 times the unknowns allocate %.0f times the memory", growth)
	}
}
