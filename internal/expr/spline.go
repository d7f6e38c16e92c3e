package expr

// slopesAlong returns the slopes of the splines through the lines of a grid, whose values lie a stride apart.
func slopesAlong(knots, values []float64, stride int) []float64 {
	n := len(knots)
	slopes, line := make([]float64, len(values)), make([]float64, n)
	for block := 0; block < len(values); block += n * stride {
		for first := block; first < block+stride; first++ {
			for i := range line {
				line[i] = values[first+i*stride]
			}
			for i, slope := range splineSlopes(knots, line) {
				slopes[first+i*stride] = slope
			}
		}
	}
	return slopes
}

// splineSlopes returns the slopes at the knots of the not-a-knot cubic spline. Through three points that is a parabola.
func splineSlopes(x, y []float64) []float64 {
	last := len(x) - 1
	width := func(i int) float64 { return x[i+1] - x[i] }
	secant := func(i int) float64 { return (y[i+1] - y[i]) / width(i) }
	if last == 1 {
		return []float64{secant(0), secant(0)}
	}
	// end gives the equation own*s[end] + next*s[neighbour] = right, from the outer and the inner interval there.
	end := func(outer, inner int) (own, next, right float64) {
		if last == 2 {
			return 1, 1, 2 * secant(outer)
		}
		a, b := width(outer), width(inner)
		return b, a + b, ((3*a+2*b)*b*secant(outer) + a*a*secant(inner)) / (a + b)
	}
	// The system is tridiagonal. After elimination, s[i] = slopes[i] - above[i]*s[i+1].
	slopes, above := make([]float64, len(x)), make([]float64, len(x))
	own, next, right := end(0, 1)
	slopes[0], above[0] = right/own, next/own
	for i := 1; i < last; i++ {
		a, b := width(i-1), width(i)
		pivot := 2*(a+b) - b*above[i-1]
		slopes[i], above[i] = (3*(b*secant(i-1)+a*secant(i))-b*slopes[i-1])/pivot, a/pivot
	}
	own, next, right = end(last-1, last-2)
	slopes[last] = (right - next*slopes[last-1]) / (own - next*above[last-1])
	for i := last - 1; i >= 0; i-- {
		slopes[i] -= above[i] * slopes[i+1]
	}
	return slopes
}
