package cpu

import (
	"math"
	"testing"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/engine/enginetest"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/kernel"
)

// twoPoints is the rule of Gauss, whatever count is asked for.
var twoPoints = &expr.Measure{Typical: []float64{0.5}, Dimension: 1, Rule: func(int) []float64 {
	return []float64{0.5 - 0.5/math.Sqrt(3), 0.5, 0.5 + 0.5/math.Sqrt(3), 0.5}
}}

// nonlocalFormulas has sites, and means that are shared, vary with the point, and lie within each other.
func nonlocalFormulas(g *expr.Graph, mean func(func(s *expr.Node) *expr.Node) *expr.Node) []*expr.Node {
	x, t, u, v := g.Axis(0), g.Axis(2), g.Field(0, ""), g.Field(1, "")
	at := func(f *expr.Node, site expr.Site) *expr.Node { return g.Move(site, f)[0] }
	line := func(s *expr.Node) expr.Site { return expr.Site{0: s, 1: g.Const(0.2), 2: g.Square(s)} }
	shared := mean(func(s *expr.Node) *expr.Node { return at(g.Product(g.Slot(0), u, g.Derivative(v, 0)), line(s)) })
	memory := mean(func(s *expr.Node) *expr.Node {
		return g.Product(g.Call("cos", g.Mul(x, s)), v, g.Sub(at(u, expr.Site{2: g.Mul(t, s)}), shared))
	})
	return []*expr.Node{
		g.Derivative(g.Derivative(at(g.Mul(x, u), expr.Site{0: g.Mul(x, t)}), 0), 2),
		g.Mul(g.Call("exp", shared), g.Derivative(u, 1)),
		g.Mul(memory, g.Derivative(memory, 2)),
		mean(func(s *expr.Node) *expr.Node { return g.Square(at(memory, line(s))) }),
	}
}

func nonlocalCase() enginetest.Case {
	g, c := expr.NewGraph(), enginetest.Cases()[10]
	c.Name, c.Formulas = "integrals and sites", nonlocalFormulas(g, func(body func(*expr.Node) *expr.Node) *expr.Node {
		s := g.Variables(twoPoints)
		return g.Mean(s, body(s[0]))
	})
	return c
}

func TestIntegralsAndSitesAgreeWithSumsAtMovedPoints(t *testing.T) {
	c, g, nodes := nonlocalCase(), expr.NewGraph(), twoPoints.Rule(2)
	written := nonlocalFormulas(g, func(body func(*expr.Node) *expr.Node) *expr.Node {
		return g.Scale(0.5, g.Add(body(g.Const(nodes[0])), body(g.Const(nodes[2]))))
	})
	point, weights := []float64{0.3, -0.4, 0.8}, enginetest.RandomVector(2, c.Ansatz.Weights, 0.6)
	o := oracle{c.Ansatz, weights, enginetest.Slots}
	want := expr.NewTape(written...).Eval(func(leaf *expr.Node) float64 {
		if leaf.Kind != expr.Moved {
			return o.value(leaf, point)
		}
		moved := append([]float64(nil), point...)
		for axis, at := range leaf.Site() {
			moved[axis] = o.value(at, point)
		}
		return o.value(leaf.Args[0], moved)
	})
	s, _ := newTestSystem[float64](t, c, kernel.Supported()[0], 2, point)
	got := make([]float64, len(want))
	s.Residuals(weights, got)
	for i := range got {
		enginetest.ExpectClose(t, "a row", got[i:i+1], want[i:i+1], 1e-8)
	}
	if work := compile.Forward(c.Ansatz, c.Formulas[3:]).Work; work != 0 {
		t.Errorf("an integral that is the same everywhere costs %d multiplications a point", work)
	}
}

func TestSketchOfIntegrals(t *testing.T) {
	c := nonlocalCase()
	n := c.Ansatz.Weights
	weights, sketch := enginetest.RandomVector(2, n, 0.6), &engine.Sketch{Size: n, Factors: enginetest.RandomVector(3, n, 1)}
	for i := range n {
		sketch.Buckets = append(sketch.Buckets, int32(n-1-i))
	}
	s, matrix := newTestSystem[float64](t, c, kernel.Supported()[0], 2, enginetest.RandomVector(1, 40*enginetest.Axes, 1))
	s.Normal(weights, matrix)
	want := make([]float64, n*n)
	for i, element := range elements(matrix, n) {
		want[n*n-1-i] = element * sketch.Factors[i/n] * sketch.Factors[i%n]
	}
	s.SketchedNormal(weights, sketch, matrix)
	enginetest.ExpectClose(t, "the sketched matrix", elements(matrix, n), want, 1e-12)
}
