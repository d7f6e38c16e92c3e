package cpu

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/kernel"
	"github.com/gridless-pde/gridless/internal/team"
)

// The pass swaps two columns as it changes them, reads neighbours, and calls a function that has no vector code.
func TestSheetAgainstTheTape(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for _, isa := range kernel.Supported() {
		for _, length := range []int{1, 31, 32, 257, 1000} {
			g, workers := expr.NewGraph(), team.New(1+length%3)
			s := NewSheet(g, length, isa, workers)
			a, b, c, d, k := s.Column(), s.Column(), s.Column(), s.Column(), s.Number()
			before, after := s.Shift([]*expr.Node{c}, -1)[0], s.Shift([]*expr.Node{c}, 1)[0]
			formulas := []*expr.Node{
				g.Add(g.Mul(k, b), g.Apply(Minmod, g.Sub(after, c), g.Sub(c, before), g.Sub(a, b))),
				g.Add(g.Call("max", g.Call("erf", a), g.Const(0.5)), g.Apply(HalfSlope, before, c, after)),
				g.Div(g.Pow(a, g.Const(1.5)), g.Add(b, g.Const(1))),
			}
			pass := s.Compile([]*expr.Node{a, b, d}, formulas)
			s.Allocate()
			s.Set(k, 3)
			for _, column := range []*expr.Node{a, b, c} {
				for i := -1; i <= length; i++ {
					*s.At(column, i) = random.Float64()
				}
			}
			for range 2 {
				var want []float64
				tape := expr.NewTape(formulas...)
				for i := range length {
					want = append(want, tape.Eval(func(leaf *expr.Node) float64 {
						if leaf == k {
							return 3
						}
						return *s.At(leaf, i)
					})...)
				}
				pass.Run()
				for i, value := range want {
					if got := *s.At([]*expr.Node{a, b, d}[i%3], i/3); math.IsNaN(got) != math.IsNaN(value) || math.Abs(got-value) > 1e-13 {
						t.Fatalf("%s, length %d: formula %d at %d is %v, want %v", isa, length, i%3, i/3, got, value)
					}
				}
			}
			workers.Close()
		}
	}
}
