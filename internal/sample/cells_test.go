package sample

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// peak is 1 plus a Gaussian of integral 1, well inside the unit cube.
type peak struct {
	center []float64
	width  float64
}

const peakIntegral = 2

func (p peak) at(x []float64) float64 {
	r := floats.Distance(x, p.center, 2) / p.width
	return 1 + math.Exp(-r*r)/math.Pow(p.width*math.SqrtPi, float64(len(x)))
}

func (p peak) on(cloud *Cloud) []float64 {
	values := make([]float64, len(cloud.Volumes))
	for i := range values {
		values[i] = p.at(cloud.Unit(i))
	}
	return values
}

// refined returns cells that have followed the peak for some draws.
func (p peak) refined(draws, count int, foci ...[]float64) *Cells {
	var cells Cells
	var cloud Cloud
	var refiner Refiner
	for draw := range draws {
		cells.Draw(&cloud, len(p.center), count, Key(99).Child(draw))
		refiner.Refine(&cells, &cloud, p.on(&cloud), foci)
	}
	return &cells
}

// integrals returns the peak's integral by each of many draws, and by the points that thinning keeps of each.
func (p peak) integrals(cells *Cells, count int) (drawn, thinned []float64) {
	const draws = 200
	var cloud Cloud
	for key := range Key(draws) {
		cells.Draw(&cloud, len(p.center), count, key)
		values, sum := p.on(&cloud), 0.0
		density := make([]float64, len(values))
		for i, value := range values {
			density[i] = math.Sqrt(value)
		}
		cloud.Thin(density, count/4, key.Child(0), func(i int, volume float64) { sum += volume * values[i] })
		drawn, thinned = append(drawn, floats.Dot(values, cloud.Volumes)), append(thinned, sum)
	}
	return drawn, thinned
}

var peaks = []peak{{[]float64{0.37}, 3e-4}, {[]float64{0.37, 0.61}, 0.01}, {[]float64{0.37, 0.61, 0.5}, 0.04}}

func TestIntegralsAreUnbiasedAndRefiningSharpensThem(t *testing.T) {
	const count = 1000
	for _, p := range peaks {
		plain, plainThinned := p.integrals(&Cells{}, count)
		refined, refinedThinned := p.integrals(p.refined(8, count), count)
		for name, integrals := range map[string][]float64{"one box": plain, "one box, thinned": plainThinned, "refined": refined, "refined and thinned": refinedThinned} {
			mean, spread := stat.MeanStdDev(integrals, nil)
			if noise := spread / math.Sqrt(float64(len(integrals))); !(math.Abs(mean-peakIntegral) < 4*noise) {
				t.Errorf("%v, %s: the integral is %.5f ± %.5f", p, name, mean, noise)
			}
		}
		if before, after := stat.StdDev(plain, nil), stat.StdDev(refined, nil); !(after < before/4) {
			t.Errorf("%v: refining takes the noise from %.2g to %.2g", p, before, after)
		}
	}
}

func TestRefinedCellsTileTheCube(t *testing.T) {
	const count = 1000
	for _, p := range peaks {
		cells, dimension := p.refined(5, count, p.center), len(p.center)
		for _, probe := range sobolPoints(4, 200, dimension) {
			holders := 0
			for box := range slices.Chunk(cells.Boxes, 2*dimension) {
				inside := true
				for d, x := range probe {
					inside = inside && box[d] <= x && x < box[d]+box[dimension+d]
				}
				if inside {
					holders++
				}
			}
			if holders != 1 {
				t.Fatalf("%v lies in %d boxes", probe, holders)
			}
		}
		var cloud Cloud
		cells.Draw(&cloud, dimension, count, 1)
		if n, volume, shares := len(cloud.Volumes), floats.Sum(cloud.Volumes), floats.Sum(cells.Shares); math.Abs(volume-1) > 1e-12 || math.Abs(shares-1) > 1e-12 || n < count*9/10 || n > 2*count {
			t.Errorf("%v: %d points have the volume %v, and the shares add up to %v", p, n, volume, shares)
		}
	}
}

func TestFociResolvePeaksThatPointsMiss(t *testing.T) {
	const count = 2000
	for _, p := range []peak{{[]float64{0.37}, 1e-7}, {[]float64{0.5}, 1e-7}, {[]float64{0.37, 0.61}, 1e-6}, {[]float64{0.25, 0.5}, 1e-6}} {
		if blind, _ := p.integrals(p.refined(3, count), count); math.Abs(blind[0]-1) > 1e-6 {
			t.Errorf("%v is too broad for this test: it gives %.4f without a focus", p, blind[0])
		}
		focused, _ := p.integrals(p.refined(3, count, p.center), count)
		if mean, least := stat.Mean(focused, nil), slices.Min(focused); !(math.Abs(mean-peakIntegral) < 0.01 && least > peakIntegral-0.15) {
			t.Errorf("%v: draws give the integral %.4f in the mean, and at least %.4f", p, mean, least)
		}
	}
}

func TestThinKeepsPointsByTheirDensity(t *testing.T) {
	const candidates, count = 4000, 400
	cloud, density := Cloud{}, slices.Repeat([]float64{1}, candidates)
	cloud.Resize(1, candidates)
	floats.Scale(3, density[candidates/2:])
	var kept, volumes [2]float64
	cloud.Thin(density, count, 1, func(i int, volume float64) {
		kept[2*i/candidates]++
		volumes[2*i/candidates] += volume
	})
	if !floats.EqualApprox(kept[:], []float64{100, 300}, 0.02) || !floats.EqualApprox(volumes[:], []float64{0.5, 0.5}, 0.01) {
		t.Errorf("the halves keep %v points, with the volumes %v", kept, volumes)
	}
}

func TestManyDimensionsStayOneBox(t *testing.T) {
	p := peak{slices.Repeat([]float64{0.5}, MostRefinedDimensions+1), 0.2}
	if cells := p.refined(2, 500, p.center); len(cells.Shares) != 0 {
		t.Errorf("there are %d boxes", len(cells.Shares))
	}
}
