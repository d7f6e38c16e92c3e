package sample

import "math"

// Grading spreads points along an axis evenly in the logarithm of their distance from an origin outside its range.
type Grading struct {
	Axis   int
	Origin float64
}

// Grade makes the region follow the gradings. Its Stretch then makes up for them, so that means stay the same.
func (r *Region) Grade(gradings []Grading) { r.gradings = gradings }

// graded moves a point of the even map to its place under the gradings, and returns the stretch of that move.
func (r *Region) graded(point []float64) (stretch float64) {
	stretch = 1
	for _, g := range r.gradings {
		if lo, hi := r.Lo[g.Axis], r.Hi[g.Axis]; lo < hi {
			rate := math.Log((hi-g.Origin)/(lo-g.Origin)) / (hi - lo)
			distance := (lo - g.Origin) * math.Exp(rate*(point[g.Axis]-lo))
			point[g.Axis], stretch = min(max(g.Origin+distance, lo), hi), stretch*rate*distance
		}
	}
	return stretch
}
