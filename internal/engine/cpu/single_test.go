package cpu

import (
	"math"
	"slices"
	"testing"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine/enginetest"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/kernel"
	"github.com/gridless-pde/gridless/internal/network"
)

func TestOnePointHasTheBitsOfMany(t *testing.T) {
	cases := enginetest.Cases()
	for _, c := range enginetest.Cases() {
		// These layers take several rows of lanes.
		g, wide := expr.NewGraph(), &network.Ansatz{Lengths: c.Ansatz.Lengths}
		shape, tanh := network.Shape{Kind: network.Gated, Inputs: enginetest.Axes, Layers: 2, Width: 70, Outputs: 2}, g.Call("tanh", g.Input(0))
		wide.Calls = []network.Call{{Network: wide.Add(shape, []*expr.Node{tanh, tanh}), Inputs: []*expr.Node{g.Axis(0), g.Axis(1), g.Axis(2)}}}
		wide.Unknowns = []*expr.Node{g.Field(0, ""), g.Field(1, "")}
		cases = append(cases, enginetest.Case{Name: "wide " + c.Name, Ansatz: wide, Formulas: c.Formulas})
	}
	for seed := range uint64(50) {
		cases = append(cases, enginetest.RandomCase(seed))
	}
	for i, c := range cases {
		p := compile.Forward(c.Ansatz, c.Formulas)
		for _, feed := range p.Slots { // an evaluator has no slots
			p.Coordinates, p.Slots = append(p.Coordinates, compile.Feed{Tensor: feed.Tensor}), nil
		}
		points, width := enginetest.RandomVector(uint64(i), 2*enginetest.Axes, 1), len(c.Formulas)
		for _, isa := range kernel.Supported() {
			e, many, one := NewEvaluator(p, enginetest.RandomVector(1, c.Ansatz.Weights, 0.3), isa), make([]float64, 2*width), make([]float64, width)
			e.Eval(many, points, enginetest.Axes)
			e.Eval(one, points[enginetest.Axes:], enginetest.Axes)
			if !slices.EqualFunc(one, many[width:], func(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }) {
				t.Errorf("%s on %s: %v, not %v", c.Name, isa, one, many[width:])
			}
		}
	}
}
