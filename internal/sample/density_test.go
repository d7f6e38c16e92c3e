package sample

import (
	"math"
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

func TestPointsAndWeightsFollowADensity(t *testing.T) {
	g, axes := expr.NewGraph(), []problem.Axis{{Lo: -1, Hi: 1}, {Lo: 0, Hi: 1}}
	for seed := range Key(12) {
		// x is normal, and y has the density 2y.
		centre, deviation := 0.4*seed.Signed(0), math.Pow(10, -1-2*seed.Uniform(1))
		bell := g.Call("exp", g.Scale(-0.5/(deviation*deviation), g.Square(g.Sub(g.Axis(0), g.Const(centre)))))
		var count, within, total, spread, height float64
		NewDensity(NewRegion(axes, problem.Place{}, nil), g.Mul(bell, g.Axis(1)), 4000).Draw(seed, 1000, func(point []float64, weight float64) {
			z := (point[0] - centre) / deviation
			if count++; math.Abs(z) < 1 {
				within++
			}
			total, spread, height = total+weight, spread+weight*z*z, height+weight*point[1]
		})
		if !(math.Abs(count-1000) < 150 && math.Abs(within/count-0.683) < 0.05 && math.Abs(total-1) < 0.02 && math.Abs(spread-1) < 0.12 && math.Abs(height-2.0/3) < 0.02) {
			t.Errorf("deviation %.2g: %g of %g points within it; moments %g, %g, %g", deviation, within, count, total, spread, height)
		}
	}
}

func TestDensityOfZeroDrawsNothing(t *testing.T) {
	g := expr.NewGraph()
	if NewDensity(NewRegion([]problem.Axis{{Lo: -2, Hi: -1}}, problem.Place{}, nil), g.Call("sqrt", g.Axis(0)), 40).Draw(1, 10, nil) {
		t.Error("it reports points")
	}
}
