package gridless

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAnyRunOfAGridHasItsCoordinates(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 5))
	for range 200 {
		p := &Points{count: 1}
		for axis := range 1 + random.IntN(4) {
			c := coordinates{count: []int{0, 2, 3, 7}[random.IntN(4)], fixed: random.Float64()}
			p.axes, p.along, p.count = append(p.axes, Axis{Lo: float64(axis), Hi: 9}), append(p.along, c), p.count*max(c.count, 1)
		}
		first, counts := random.IntN(p.count), p.Counts()
		end, want := first+random.IntN(p.count+2), []float64{-1}
		for number := first; number < min(end, p.count); number++ {
			point := make([]float64, len(counts))
			for axis, rest := len(counts)-1, number; axis >= 0; axis, rest = axis-1, rest/counts[axis] {
				point[axis] = p.Coordinate(axis, rest%counts[axis])
			}
			want = append(want, point...)
		}
		if got := p.Append([]float64{-1}, first, end); !slices.Equal(got, want) {
			t.Fatalf("points %d to %d of %v are %v, want %v", first, end, counts, got, want)
		}
	}
}
