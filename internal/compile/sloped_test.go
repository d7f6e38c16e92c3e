package compile_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/kernel"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/sample"
)

func TestSlopedAgreesWithForward(t *testing.T) {
	for _, kind := range []network.Kind{network.MLP, network.Residual, network.Gated} {
		g := expr.NewGraph()
		x, y := g.Axis(0), g.Axis(1)
		a := &network.Ansatz{
			Lengths:  []float64{2, 0.5},
			Calls:    []network.Call{{Inputs: []*expr.Node{x, g.Call("sin", g.Mul(x, y)), g.Square(y)}}},
			Unknowns: []*expr.Node{g.Add(g.Call("exp", x), g.Mul(y, g.Field(0, "")))},
		}
		a.Add(network.Shape{Kind: kind, Inputs: 3, Layers: 3, Width: 11, Outputs: 1}, slices.Repeat([]*expr.Node{g.Call("tanh", g.Input(0))}, 3))
		formulas := []*expr.Node{g.Field(0, ""), g.Field(0, expr.OrderOf(0)), g.Mul(x, g.Square(g.Field(0, expr.OrderOf(1))))}
		weights, points := make([]float64, a.Weights), make([]float64, 2*50)
		sample.Key(1).Fill(points)
		for i := range weights {
			weights[i] = sample.Key(2).Signed(i) / 2
		}
		got, want := make([]float64, 3*50), make([]float64, 3*50)
		cpu.NewEvaluator(compile.Sloped(a, formulas), weights, kernel.Supported()[0]).Eval(got, points, 2)
		cpu.NewEvaluator(compile.Forward(a, formulas), weights, kernel.Supported()[0]).Eval(want, points, 2)
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
			t.Errorf("%s: got %v, want %v", kind, got[:3], want[:3])
		}
	}
}
