package optimize

import "math"

// probe is a function's value and slope at some length along a line.
type probe struct{ length, value, slope float64 }

// searchLine looks for a length that meets the strong Wolfe conditions (Nocedal
// and Wright, Numerical Optimization, section 3.5), starting at 1. The one that
// it returns is the last that it tried. A value that is not finite counts as too far.
func searchLine(start probe, at func(length float64) probe) (found probe, ok bool) {
	const decrease, curvature, mostTries, expansion, margin = 1e-4, 0.9, 20, 3, 0.1
	const underflow = 1e-200 // below it, the products that update a method's memory are zero
	if !(start.slope < 0) || math.Abs(start.value) < underflow && -start.slope < underflow {
		return start, false
	}
	low, high, length := start, probe{length: math.Inf(1)}, 1.0
	for range mostTries {
		switch p := at(length); {
		case !(p.value < low.value && p.value <= start.value+decrease*length*start.slope && p.slope <= -curvature*start.slope):
			high = p
		case p.slope >= curvature*start.slope:
			return p, true
		default:
			low = p
		}
		width := high.length - low.length
		if math.IsInf(width, 1) {
			length *= expansion
			continue
		}
		// The minimum of the parabola through both values with the slope at low.
		share := -low.slope * width / (2 * (high.value - low.value - low.slope*width))
		if !(share > margin) {
			share = margin
		}
		length = low.length + min(share, 1-margin)*width
	}
	return start, false
}
