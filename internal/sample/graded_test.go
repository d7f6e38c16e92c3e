package sample

import (
	"math"
	"testing"

	"github.com/gridless-pde/gridless/internal/problem"
)

func TestGradingCrowdsPointsAndKeepsMeans(t *testing.T) {
	const count = 2000
	for _, origin := range []float64{0.999, 3.001} {
		r := NewRegion([]problem.Axis{{Lo: 1, Hi: 3}}, problem.Place{}, nil)
		r.Grade([]Grading{{0, origin}})
		point, mean, near := []float64{0}, 0.0, 0
		for i := range count {
			r.Map(point, []float64{(float64(i) + 0.5) / count})
			mean += r.Stretch * point[0] * point[0] / count
			if math.Abs(point[0]-origin) < 0.02 {
				near++
			}
		}
		if math.Abs(mean-13.0/3) > 1e-4 || near < count/3 {
			t.Errorf("origin %g: the mean of x^2 is %g, and %d points are near", origin, mean, near)
		}
	}
}
