package sample

import (
	"math"
	"slices"
	"testing"

	"github.com/gridless-pde/gridless/internal/problem"
)

func TestPlacesOnAShapeHaveTheirTrueMeasure(t *testing.T) {
	p, err := problem.Read("p.yaml", []byte(`
domain: {x, y: plate - hole}
shapes: {plate: "box([-2, -1.5], [2, 1.5])", hole: "disk([0, 0], 0.5)"}
unknowns: [u]
equations: [lap(u) = 0]
conditions: {hole and y > 0: dn(u) = 0, elsewhere: u = 0}`), "", nil)
	if err != nil {
		t.Fatal(err)
	}
	const count = 1 << 14
	var area, length float64
	for i, term := range p.Terms {
		region, measure := NewRegion(p.Axes, term.Place, nil), 0.0
		units, point := make([]float64, count*region.Dimension()), make([]float64, 2)
		Key(i).Sobol(units, region.Dimension())
		for unit := range slices.Chunk(units, region.Dimension()) {
			if !region.Map(point, unit) {
				continue
			}
			measure += region.Stretch / count
			x, y := point[0], point[1]
			if math.Hypot(x, y) < 0.5-1e-12 || i == 1 && (y < 0 || math.Hypot(region.Normal[0]+2*x, region.Normal[1]+2*y) > 1e-12) {
				t.Fatalf("%s has the point %v with the normal %v", term.Name, point, region.Normal)
			}
		}
		if i == 0 {
			area = measure
		} else {
			length += measure
		}
	}
	if math.Abs(area-11.21460) > 0.01 || math.Abs(length-(14+math.Pi)) > 1e-6 {
		t.Errorf("the area is %g and the boundary's length %g", area, length)
	}
}
