package sample

import (
	"math"
	"slices"
	"testing"
)

func sobolPoints(key Key, count, dimension int) [][]float64 {
	units := make([]float64, count*dimension)
	key.Sobol(units, dimension)
	return slices.Collect(slices.Chunk(units, dimension))
}

func TestSobolPutsOnePointInEachSliceOfEachAxis(t *testing.T) {
	for _, count := range []int{2, 64, 4096} {
		points := sobolPoints(7, count, sobolDimensions)
		for d := range sobolDimensions {
			hit := map[int]bool{}
			for _, point := range points {
				hit[int(point[d]*float64(count))] = true
			}
			if len(hit) != count {
				t.Errorf("%d points fill %d slices of axis %d", count, len(hit), d)
			}
		}
	}
}

func TestSobolPutsOnePointInEachDyadicBoxOfTheSquare(t *testing.T) {
	const count = 1024
	points := sobolPoints(3, count, 2)
	for columns := 1; columns <= count; columns *= 2 {
		hit := map[[2]int]bool{}
		for _, point := range points {
			hit[[2]int{int(point[0] * float64(columns)), int(point[1] * float64(count/columns))}] = true
		}
		if len(hit) != count {
			t.Errorf("%d of %d by %d boxes hold a point", len(hit), columns, count/columns)
		}
	}
}

func TestSobolIntegratesBetterThanUniformPoints(t *testing.T) {
	const count, keys = 1024, 30
	// Each factor has the mean 1.
	squaredError := func(units []float64, dimension int) float64 {
		sum := 0.0
		for point := range slices.Chunk(units, dimension) {
			product := 1.0
			for _, x := range point {
				product *= 1 + (3*x*x-1)/float64(dimension)
			}
			sum += product
		}
		return math.Pow(sum/count-1, 2)
	}
	for dimension, leastGain := range map[int]float64{1: 20, 2: 15, 5: 10, 20: 3} {
		units := make([]float64, count*dimension)
		var sobol, uniform float64
		for key := range Key(keys) {
			key.Sobol(units, dimension)
			sobol += squaredError(units, dimension)
			key.Fill(units)
			uniform += squaredError(units, dimension)
		}
		if gain := math.Sqrt(uniform / sobol); !(gain > leastGain) {
			t.Errorf("in %d dimensions the error is %.1f times smaller, want %g", dimension, gain, leastGain)
		}
	}
}

func TestSobolFillsAnyDimensionAndChangesWithTheKey(t *testing.T) {
	const count, dimension = 1000, sobolDimensions + 20
	points, others := sobolPoints(1, count, dimension), sobolPoints(2, count, dimension)
	for d := range dimension {
		mean := 0.0
		for i, point := range points {
			if !(0 < point[d] && point[d] < 1) || point[d] == others[i][d] {
				t.Fatalf("coordinate %d of point %d is %v, and %v with another key", d, i, point[d], others[i][d])
			}
			mean += point[d] / count
		}
		if math.Abs(mean-0.5) > 4/math.Sqrt(12*count) {
			t.Errorf("coordinate %d has the mean %.3f", d, mean)
		}
	}
}
