package expr

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func show(n *Node) string {
	return Print(n, func(leaf *Node) string {
		name := map[Kind]string{Axis: "xyz"[leaf.Index:][:1], Slot: "k", Field: "u_", Input: "in"}[leaf.Kind]
		for _, axis := range leaf.Order.Axes() {
			name += "xyz"[axis:][:1]
		}
		return strings.TrimSuffix(name, "_")
	})
}

func TestSimplifyAndPrint(t *testing.T) {
	g := NewGraph()
	x, y, z, c := g.Axis(0), g.Axis(1), g.Axis(2), g.Const
	for want, n := range map[string]*Node{
		"0":                  g.Sub(g.Mul(x, y), g.Mul(y, x)),
		"5*x":                g.Add(g.Scale(2, x), g.Mul(x, c(3))),
		"-3*x*y":             g.Mul(g.Neg(x), g.Scale(3, y)),
		"x":                  g.Div(g.Pow(x, c(1)), g.Call("cos", c(0))),
		"y":                  g.If(c(0), x, g.If(z, y, y)),
		"2/x^2":              g.Scale(2, g.Pow(x, c(-2))),
		"sqrt(x)":            g.Pow(x, c(0.5)),
		"x - (y + z)":        g.Sub(x, g.Add(y, z)),
		"x + y - z":          g.Add(x, g.Sub(y, z)),
		"x/(y*z)":            g.Div(x, g.Mul(y, z)),
		"(x + y)^2":          g.Square(g.Add(x, y)),
		"(-2)^(x^y)":         g.Pow(c(-2), g.Pow(x, y)),
		"if(x < y, -1, 0.5)": g.If(g.Less(x, y), c(-1), c(0.5)),
		"z*(x <= y)":         g.Mul(g.LessEqual(x, y), z),
	} {
		if got := show(n); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestPrintCutsSharedGraphsShort(t *testing.T) {
	g := NewGraph()
	n := g.Axis(0)
	for range 1000 {
		n = g.Add(g.Call("sin", n), n)
	}
	if text := show(n); len(text) > 2*longestPrint || !strings.HasSuffix(text, "…") {
		t.Errorf("got %d bytes: %.50s", len(text), text)
	}
}

func TestCommonFactor(t *testing.T) {
	g := NewGraph()
	x, y, z := g.Axis(0), g.Axis(1), g.Axis(2)
	for want, products := range map[string][]*Node{
		"x*y": {g.Scale(2, g.Product(x, x, y)), g.Product(y, z, x), g.Mul(x, y)},
		"x^2": {g.Product(x, x, x), g.Product(x, y, x)},
		"1":   {x, g.Const(3)},
	} {
		common, rests := g.CommonFactor(products)
		if show(common) != want {
			t.Errorf("the common factor is %s, want %s", show(common), want)
		}
		for i, rest := range rests {
			if point := []float64{2, 3, 5}; at(g.Mul(common, rest), point) != at(products[i], point) {
				t.Errorf("%s is not %s times %s", show(products[i]), show(common), show(rest))
			}
		}
	}
}

func TestRewrite(t *testing.T) {
	from, to := NewGraph(), NewGraph()
	n := from.Add(from.Mul(from.Input(0), from.Axis(0)), from.Call("exp", from.Slot(0)))
	got := to.Rewrite([]*Node{n}, func(n *Node) *Node { return map[Kind]*Node{Input: to.Const(2), Slot: to.Const(0)}[n.Kind] })[0]
	if got != to.Add(to.Scale(2, to.Axis(0)), to.Const(1)) || got.Uses(Slot, Input) || len(Leaves(Axis, got, got)) != 1 {
		t.Errorf("got %s", show(got))
	}
}

func TestStoreAndLoad(t *testing.T) {
	g, random := NewGraph(), rand.New(rand.NewPCG(3, 3))
	roots := []*Node{g.Field(1, OrderOf(0, 2)), g.Slot(2), g.Input(1), g.Const(math.Inf(-1)), g.Scale(1.0/3, g.Less(g.Axis(0), g.Axis(1)))}
	for range 50 {
		n, _ := randomFormula(g, random, 4)
		roots = append(roots, n)
	}
	data, err := json.Marshal(Store(roots...))
	if err != nil {
		t.Fatal(err)
	}
	var stored Stored
	if err := json.Unmarshal(data, &stored); err != nil {
		t.Fatal(err)
	}
	loaded, err := NewGraph().Load(stored)
	if err != nil {
		t.Fatal(err)
	}
	for i, n := range g.Rewrite(loaded, nil) {
		if n != roots[i] {
			t.Errorf("%s comes back as %s", show(roots[i]), show(n))
		}
	}
}

func TestLoadRefusesDamage(t *testing.T) {
	for name, stored := range map[string]Stored{
		"missing root":      {Roots: []int{0}},
		"cycle":             {Nodes: []StoredNode{{Op: "sin", Args: []int{0}}}},
		"unknown operation": {Nodes: []StoredNode{{Op: "launch"}}},
		"too few arguments": {Nodes: []StoredNode{{Op: "axis"}, {Op: "add", Args: []int{0}}}},
		"not a number":      {Nodes: []StoredNode{{Op: "const", Value: "one"}}},
	} {
		if _, err := NewGraph().Load(stored); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
