package sample

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

var axes = []problem.Axis{{Lo: -1, Hi: 3}, {Lo: 10, Hi: 20}, {Lo: 1e-4, Hi: 1, Log: true}}

func pin(axis int, at float64) problem.Bound { return problem.Bound{Axis: axis, Lo: at, Hi: at} }

func TestRegionMapsTheCubeOntoItsPlace(t *testing.T) {
	faces := []problem.Bound{pin(0, -1), pin(0, 3), pin(1, 20)}
	for _, c := range []struct {
		name       string
		place      problem.Place
		unit, want []float64
	}{
		{"whole domain", problem.Place{}, []float64{0.25, 0.5, 0.75}, []float64{0, 15, 0.1}},
		{"pin", problem.Place{Bounds: []problem.Bound{pin(0, 3)}}, []float64{0.1, 0.5}, []float64{3, 11, 0.01}},
		{"narrowed axes", problem.Place{Bounds: []problem.Bound{{Axis: 1, Lo: 12, Hi: 14}, {Axis: 2, Lo: 0.01, Hi: 1}}}, []float64{1, 0.5, 0.5}, []float64{3, 13, 0.1}},
		{"point", problem.Place{Bounds: []problem.Bound{pin(0, 2), pin(1, 10), pin(2, 0.5)}}, nil, []float64{2, 10, 0.5}},
		{"first face", problem.Place{Faces: faces}, []float64{0.5, 0.5, 0, 0.3}, []float64{-1, 15, 1e-4}},
		{"second face", problem.Place{Faces: faces}, []float64{0.5, 0.5, 0, 0.4}, []float64{3, 15, 1e-4}},
		{"last face", problem.Place{Faces: faces}, []float64{0.5, 0.5, 0, 1}, []float64{1, 20, 1e-4}},
	} {
		region, point := NewRegion(axes, c.place, nil), make([]float64, len(axes))
		if region.Dimension() != len(c.unit) {
			t.Errorf("%s has the dimension %d, want %d", c.name, region.Dimension(), len(c.unit))
		} else if inside := region.Map(point, c.unit); !inside || !floats.EqualApprox(point, c.want, 1e-14) {
			t.Errorf("%s maps %v to %v (inside: %t), want %v", c.name, c.unit, point, inside, c.want)
		}
	}
}

func TestSpreadKeepsThePointsThatPassTheTest(t *testing.T) {
	const count, squareRadius = 4096, 2.25
	g := expr.NewGraph()
	inDisk := g.Less(g.Add(g.Square(g.Sub(g.Axis(0), g.Const(1))), g.Square(g.Sub(g.Axis(1), g.Const(15)))), g.Slot(0))
	points := NewRegion(axes, problem.Place{Test: inDisk}, []float64{squareRadius}).Spread(1, count)
	for _, p := range points {
		if math.Hypot(p[0]-1, p[1]-15) >= math.Sqrt(squareRadius) {
			t.Fatalf("%v is outside the disk", p)
		}
	}
	if area := 40 * float64(len(points)) / count; math.Abs(area/(math.Pi*squareRadius)-1) > 0.02 {
		t.Errorf("the disk has the area %.3f, want %.3f", area, math.Pi*squareRadius)
	}
}

func TestSpreadFillsEachDecadeOfALogAxisAlike(t *testing.T) {
	var decades [4]int
	for _, p := range NewRegion(axes, problem.Place{}, nil).Spread(5, 256) {
		decades[int(-math.Log10(p[2]))]++
	}
	if decades != [4]int{64, 64, 64, 64} {
		t.Errorf("the decades hold %v points", decades)
	}
}

func TestSpreadGivesAPointOnce(t *testing.T) {
	points := NewRegion(axes[:1], problem.Place{Bounds: []problem.Bound{pin(0, 3)}}, nil).Spread(1, 100)
	if len(points) != 1 || !slices.Equal(points[0], []float64{3}) {
		t.Errorf("got %v", points)
	}
}
