package classic

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
)

// randomFormula is positive where its leaves are.
func randomFormula(g *expr.Graph, random *rand.Rand, depth int) *expr.Node {
	if depth == 0 {
		return g.Scale(0.5+random.Float64(), g.Field(random.IntN(3), ""))
	}
	a, b := randomFormula(g, random, depth-1), randomFormula(g, random, random.IntN(depth))
	return []*expr.Node{g.Add(a, b), g.Add(a, g.Const(1)), g.Mul(a, b), g.Div(a, b), g.Pow(a, g.Const(1.5)), g.Call("tanh", a)}[random.IntN(6)]
}

func TestPolynomialsKeepValuesAndDerivatives(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 500 {
		g := expr.NewGraph()
		a := algebra{g, map[*expr.Node]polynomial{}}
		n, leaf := randomFormula(g, random, 4), g.Field(0, "")
		p := a.expand(n)
		pairs := []*expr.Node{n, a.formula(p), g.Partials(n, []*expr.Node{leaf})[0], a.formula(a.partial(p, leaf))}
		if integral, ok := a.integral(p, leaf); ok {
			pairs = append(pairs, n, g.Partials(a.formula(integral), []*expr.Node{leaf})[0])
		}
		if slope, rest, ok := p.linear(leaf); ok {
			pairs = append(pairs, n, g.Add(g.Mul(a.formula(slope), leaf), a.formula(rest)))
		}
		point := each(3, func(int) float64 { return 0.5 + random.Float64() })
		values := expr.NewTape(pairs...).Eval(func(leaf *expr.Node) float64 { return point[leaf.Index] })
		for i := 0; i < len(values); i += 2 {
			if !(math.Abs(values[i]-values[i+1]) <= 1e-8*(1+math.Abs(values[i]))) {
				t.Fatalf("pair %d: %v and %v", i/2, values[i], values[i+1])
			}
		}
	}
}

func TestSumsCancelInQuotients(t *testing.T) {
	g := expr.NewGraph()
	a := algebra{g, map[*expr.Node]polynomial{}}
	r, s, u := g.Field(0, ""), g.Field(1, ""), g.Field(2, "")
	if got := a.formula(a.expand(g.Div(g.Add(g.Mul(r, u), g.Mul(u, s)), g.Add(r, s)))); got != u {
		t.Error("(r*u + u*s)/(r + s) is not u")
	}
}
