package network

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
)

func TestBlocksTileTheWeightsThatAShapeCounts(t *testing.T) {
	g, r := expr.NewGraph(), rand.New(rand.NewPCG(1, 2))
	for range 200 {
		s := Shape{[]Kind{MLP, Residual, Gated}[r.IntN(3)], 1 + r.IntN(4), r.IntN(3), 1 + r.IntN(5), 1 + r.IntN(9), 1 + r.IntN(3)}
		var a Ansatz
		for range 2 {
			a.Add(s, slices.Repeat([]*expr.Node{g.Call("tanh", g.Input(0))}, s.Layers))
		}
		end, names := 0, map[string]bool{}
		for _, b := range a.Blocks() {
			if b.Offset != end || names[b.Name] {
				t.Fatalf("%+v: %+v leaves a gap or repeats a name", s, b)
			}
			end, names[b.Name] = end+b.Rows*b.Columns, true
		}
		if end != a.Weights || float64(end) != 2*s.Weights() {
			t.Fatalf("%+v: the blocks hold %d of %d weights, and one network should have %g", s, end, a.Weights, s.Weights())
		}
	}
}
