package sample

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// The slope of a front integrates to its jump. Boxes alone would have no point within this one.
func TestLinesIntegrateAThinSlantedFront(t *testing.T) {
	const width = 1e-6
	front := func(p []float64) float64 { return math.Tanh((p[0] - 0.2 - 0.6*p[1]) / width) }
	var bent []bool
	bends := func(probes []float64) []bool {
		bent = bent[:0]
		for p := range slices.Chunk(probes, 6) {
			start, middle, end := front(p), front(p[2:]), front(p[4:])
			bent = append(bent, math.Abs(middle-(start+end)/2) > 0.01 || math.Abs(end-start) > 0.3)
		}
		return bent
	}
	var lines Lines
	var cells Cells
	var cloud Cloud
	for draw := range 4 {
		lines.Draw(&cloud, &cells, 2, 400, []int{0}, Key(draw), bends)
		var volume, jump float64
		var density []float64
		for i, v := range cloud.Volumes {
			u := front(cloud.Unit(i))
			volume, jump, density = volume+v, jump+v*(1-u*u)/width, append(density, 1+9*cloud.Unit(i)[1])
		}
		if math.Abs(volume-1) > 0.02 || math.Abs(jump-2) > 0.1 {
			t.Errorf("draw %d has the volume %.3f, and finds a jump of %.3f", draw, volume, jump)
		}
		new(Refiner).Refine(&cells, &cloud, density, nil)
	}
}

func TestLinesAndBoxesDoNotMultiplyEachOther(t *testing.T) {
	const count = 100
	var lines Lines
	var cells Cells
	var cloud Cloud
	for draw := range 12 {
		lines.Draw(&cloud, &cells, 2, count, []int{0}, Key(draw), func(probes []float64) []bool { return make([]bool, len(probes)/6) })
		// This density draws all lines into one thin strip.
		var density []float64
		for i := range cloud.Volumes {
			density = append(density, math.Pow(1e-9+cloud.Unit(i)[1], -2))
		}
		if new(Refiner).Refine(&cells, &cloud, density, nil); len(density) > 2*mostCrossed*count {
			t.Fatalf("draw %d has %d points and makes %d boxes", draw, len(density), len(cells.Shares))
		}
	}
}

func TestLinesStopHalvingAFieldThatBendsEverywhere(t *testing.T) {
	const count = 3
	var lines Lines
	var cloud Cloud
	lines.Draw(&cloud, &Cells{}, 2, count, []int{0}, 1, func(probes []float64) []bool {
		return slices.Repeat([]bool{true}, len(probes)/6)
	})
	if spans, volume := len(cloud.Volumes), floats.Sum(cloud.Volumes); spans > 2*(mostHalvings+1)*count || math.Abs(volume-1) > 1e-12 {
		t.Errorf("%d spans with a volume of %g", spans, volume)
	}
}
