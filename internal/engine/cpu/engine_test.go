package cpu

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/engine/enginetest"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/kernel"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/team"
)

func newTestSystem[T kernel.Float](t *testing.T, c enginetest.Case, isa kernel.ISA, threads int, points []float64) (engine.System, *kernel.Symmetric) {
	workers := team.New(threads)
	t.Cleanup(workers.Close)
	e := New[T](workers, isa)
	e.SetSlots(enginetest.Slots)
	s := e.NewSystem(c.Ansatz.Weights, compile.Differentiable(c.Ansatz, c.Formulas))
	s.Bind(0, points, enginetest.Axes)
	return s, e.NewMatrix(c.Ansatz.Weights).(*kernel.Symmetric)
}

func TestRowsAgreeWithCauchyIntegrals(t *testing.T) {
	const count = 3
	for _, c := range enginetest.Cases() {
		t.Run(c.Name, func(t *testing.T) {
			points, weights := enginetest.RandomVector(1, count*enginetest.Axes, 1), enginetest.RandomVector(2, c.Ansatz.Weights, 0.6)
			o := oracle{c.Ansatz, weights, enginetest.Slots}
			for f, formula := range c.Formulas {
				want := make([]float64, count)
				for p := range want {
					want[p] = o.value(formula, points[p*enginetest.Axes:][:enginetest.Axes])
				}
				for _, isa := range kernel.Supported() {
					rows := make([]float64, count*len(c.Formulas))
					double, _ := newTestSystem[float64](t, c, isa, 1, points)
					double.Residuals(weights, rows)
					enginetest.ExpectClose(t, fmt.Sprintf("formula %d in float64 on %s", f, isa), rows[f*count:][:count], want, 1e-8)
					single, _ := newTestSystem[float32](t, c, isa, 1, points)
					single.Residuals(weights, rows)
					enginetest.ExpectClose(t, fmt.Sprintf("formula %d in float32 on %s", f, isa), rows[f*count:][:count], want, 1e-4)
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
	for _, c := range append(enginetest.Cases(), nonlocalCase()) {
		t.Run(c.Name, func(t *testing.T) {
			n := c.Ansatz.Weights
			points, weights := enginetest.RandomVector(3, 77*enginetest.Axes, 1), enginetest.RandomVector(4, n, 0.6)
			exact, _ := newTestSystem[float64](t, c, kernel.Supported()[0], 1, points)
			rows, seeds := make([]float64, exact.Len()), enginetest.RandomVector(5, exact.Len(), 1)
			exact.Residuals(weights, rows)
			var gradient, pullback, normal []float64
			columns := differenceJacobian(exact, weights)
			for _, column := range columns {
				gradient, pullback = append(gradient, floats.Dot(column, rows)), append(pullback, floats.Dot(column, seeds))
				for _, other := range columns {
					normal = append(normal, floats.Dot(column, other))
				}
			}
			direction, pushforward := enginetest.RandomVector(6, n, 1), make([]float64, len(rows))
			for i, column := range columns {
				floats.AddScaled(pushforward, direction[i], column)
			}
			check := func(label string, tolerance float64, s engine.System, matrix *kernel.Symmetric) {
				got := make([]float64, n)
				squares := s.Gradient(weights, got)
				enginetest.ExpectClose(t, label+" sum of squares", []float64{squares}, []float64{floats.Dot(rows, rows)}, tolerance)
				enginetest.ExpectClose(t, label+" gradient", got, gradient, tolerance)
				s.Pullback(weights, seeds, got)
				enginetest.ExpectClose(t, label+" pullback", got, pullback, tolerance)
				slopes := make([]float64, len(rows))
				s.Pushforward(weights, direction, slopes)
				enginetest.ExpectClose(t, label+" pushforward", slopes, pushforward, tolerance)
				s.Normal(weights, matrix)
				enginetest.ExpectClose(t, label+" normal matrix", elements(matrix, n), normal, tolerance)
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
	c := enginetest.Cases()[3]
	n := c.Ansatz.Weights
	points, weights := enginetest.RandomVector(6, 3001*enginetest.Axes, 1), enginetest.RandomVector(7, n, 0.6)
	var first []float64
	defer func(usual int) { mostDrawn = usual }(mostDrawn)
	for _, threads := range []int{1, 2, 5} {
		if threads == 5 {
			mostDrawn = 0 // nor does computing the per-draw values anew
		}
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
	c := enginetest.Cases()[3]
	points, weights := enginetest.RandomVector(6, 500*enginetest.Axes, 1), enginetest.RandomVector(7, c.Ansatz.Weights, 0.6)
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
		c := enginetest.Case{Ansatz: a, Formulas: []*expr.Node{g.Sum(u(2), g.Mul(g.Square(g.Axis(0)), u(0, 0)), g.Mul(g.Square(g.Axis(1)), u(1, 1)))}}
		points, weights := []float64{0.7 * unit, -0.4 * unit, 0.2}, enginetest.RandomVector(1, a.Weights, 1)
		got, want := make([]float64, a.Weights), make([]float64, a.Weights)
		single, _ := newTestSystem[float32](t, c, kernel.Supported()[0], 1, points)
		single.Gradient(weights, got)
		double, _ := newTestSystem[float64](t, c, kernel.Supported()[0], 1, points)
		double.Gradient(weights, want)
		enginetest.ExpectClose(t, fmt.Sprint("the gradient for lengths of ", unit), got, want, 1e-4)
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
