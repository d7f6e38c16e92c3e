package sample

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/problem"
)

func TestABoxedRegionIsTheSameShapeWithFreeAxes(t *testing.T) {
	text := "domain: {'x, y': 'disk([0, 0], 1)', t: [0, 1]}\nunknowns: [u]\nequations: [u_t = 1]\nconditions: {t = 0: u = 0}"
	p, err := problem.Read("p.yaml", []byte(text), "", nil)
	if err != nil {
		t.Fatal(err)
	}
	region, spot := NewRegion(p.Axes, problem.Place{}, nil), []float64{0.3, 0.4, 0.6}
	boxed, moved := region.Boxed(p.Axes, [][]float64{spot})
	before, after := make([]float64, 3), make([]float64, 3)
	region.Map(before, spot)
	if boxed.Map(after, moved[0]); len(boxed.Free) != 3 || !floats.EqualApprox(before, after, 1e-12) {
		t.Errorf("the free axes are %v, and %v has moved to %v", boxed.Free, before, after)
	}
	if share := float64(len(boxed.Spread(1, 4096))) / 4096; math.Abs(share-math.Pi/4) > 0.01 {
		t.Errorf("the disk takes %v of its box", share)
	}
}
