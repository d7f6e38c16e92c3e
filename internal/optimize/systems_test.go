package optimize

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/kernel"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/team"
)

func newEngine[T kernel.Float](t testing.TB, threads int) engine.Engine {
	workers := team.New(threads)
	t.Cleanup(workers.Close)
	return cpu.New[T](workers, kernel.Supported()[0])
}

func randomVector(seed uint64, n int, size float64) []float64 {
	random := rand.New(rand.NewPCG(seed, 1))
	vector := make([]float64, n)
	for i := range vector {
		vector[i] = size * (2*random.Float64() - 1)
	}
	return vector
}

// counter returns a key that is new at each call.
func counter() func() uint64 {
	var count uint64
	return func() uint64 { count++; return count }
}

func expectClose(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if miss := floats.Distance(got, want, 2) / floats.Norm(want, 2); !(miss <= tolerance) {
		t.Errorf("%s is off by %.2g, more than %.2g", what, miss, tolerance)
	}
}

// oscillator is u' = v, v' = -u + u² - sin²(x) with u(0) = 0 and v(0) = 1, whose solution is u = sin(x).
type oscillator struct {
	engine.System
	engine  engine.Engine
	ansatz  *network.Ansatz
	weights []float64
}

func newOscillator(e engine.Engine, width, points int) *oscillator {
	g := expr.NewGraph()
	x, u, v, tanh := g.Axis(0), g.Field(0, ""), g.Field(1, ""), g.Call("tanh", g.Input(0))
	a := &network.Ansatz{Lengths: []float64{1}, Unknowns: []*expr.Node{u, v}}
	a.Calls = []network.Call{{Network: a.AddMLP([]int{1, width, width, 2}, []*expr.Node{tanh, tanh}), Inputs: []*expr.Node{x}}}
	equations := []*expr.Node{g.Sub(g.Derivative(u, 0), v), g.Sum(g.Derivative(v, 0), u, g.Neg(g.Square(u)), g.Square(g.Call("sin", x)))}
	conditions := []*expr.Node{u, g.Sub(v, g.Const(1))}
	o := &oscillator{engine: e, ansatz: a, weights: randomVector(1, a.Weights, 1.5/math.Sqrt(float64(width)))}
	o.System = e.NewSystem(a.Weights, compile.Differentiable(a, equations), compile.Differentiable(a, conditions))
	o.draw(points)
	o.Bind(1, []float64{0}, 1)
	return o
}

func (o *oscillator) draw(points int) { o.Bind(0, floats.Span(make([]float64, points), -1, 1), 1) }

// worstError compares u with the closed form.
func (o *oscillator) worstError() float64 {
	points, values := floats.Span(make([]float64, 41), -1, 1), make([]float64, 41)
	cpu.NewEvaluator(compile.Forward(o.ansatz, o.ansatz.Unknowns[:1]), o.weights, kernel.Plain).Eval(values, points, 1)
	for i, x := range points {
		values[i] -= math.Sin(x)
	}
	return floats.Norm(values, math.Inf(1))
}

// differenceJacobian returns J by fourth-order differences of the rows.
func differenceJacobian(s engine.System, weights []float64) *mat.Dense {
	const h = 1e-3
	j, rows := mat.NewDense(s.Len(), len(weights), nil), make([]float64, s.Len())
	for i := range weights {
		moved, column := slices.Clone(weights), make([]float64, s.Len())
		for _, stencil := range [][2]float64{{-2, 1}, {-1, -8}, {1, 8}, {2, -1}} {
			moved[i] = weights[i] + stencil[0]*h
			s.Residuals(moved, rows)
			floats.AddScaled(column, stencil[1]/(12*h), rows)
		}
		j.SetCol(i, column)
	}
	return j
}
