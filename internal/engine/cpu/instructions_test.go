package cpu

import (
	"math"
	"testing"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/kernel"
	"github.com/gridless-pde/gridless/internal/network"
)

func TestPowersWhoseExponentVaries(t *testing.T) {
	g := expr.NewGraph()
	program := compile.Forward(&network.Ansatz{Lengths: []float64{1, 1}}, []*expr.Node{g.Pow(g.Axis(0), g.Axis(1))})
	for _, isa := range kernel.Supported() {
		e, got := NewEvaluator(program, nil, isa), make([]float64, 1)
		for _, base := range []float64{-2, 0, 1e-9, 0.7, 1, 2, 1e6, math.Inf(1)} {
			for _, exponent := range []float64{-3, -1.4, 0, 0.5, 1, 2.6, 3} {
				e.Eval(got, []float64{base, exponent}, 2)
				want := math.Pow(base, exponent)
				near := !isWhole(exponent) && math.Abs(got[0]-want) < 1e-13*want
				if got[0] != want && !near && !(math.IsNaN(got[0]) && math.IsNaN(want)) {
					t.Errorf("%s: %v^%v is %v, want %v", isa, base, exponent, got[0], want)
				}
			}
		}
	}
}
