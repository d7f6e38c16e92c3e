package eigen

import "math"

// Measured is what training knows of an unknown: its mean, its mean square, and the estimated mean square of its error.
type Measured struct{ Mean, Square, Error float64 }

// yardstick returns what the error of an eigenvalue is relative to: itself, unless it is near 0.
func (s *Subspace) yardstick(mode int, value float64) float64 {
	const nearZero, share = 1e-3, 0.1
	if math.Abs(s.value(mode)) < nearZero*s.height(mode) {
		return share * s.height(mode)
	}
	return math.Abs(value)
}

// Judge stores the relative error of each unknown. A mode's is relative to its norm. It includes the mixing with others
// of its block, unless their eigenvalues are the same within the tolerance, so that any mixture is a mode.
func (s *Subspace) Judge(errors []float64, measured func(unknown int) Measured, tolerance float64) {
	for _, b := range s.blocks {
		for k := b.first; k < b.end; k++ {
			var wrong, square, mixed float64
			for field := range s.fields {
				m := measured(k*s.fields + field)
				wrong, square = wrong+m.Error, square+m.Square
			}
			own := measured(b.entry(k, k)).Mean
			scale := s.yardstick(k, own)
			for j := b.first; j < b.end; j++ {
				entry := measured(b.entry(j, k))
				errors[b.entry(j, k)] = math.Sqrt(entry.Error) / scale
				gap := math.Hypot(own-measured(b.entry(j, j)).Mean, 2*math.Sqrt(math.Abs(entry.Mean*measured(b.entry(k, j)).Mean)))
				if j != k && gap > tolerance*scale {
					mixed += entry.Error / (gap * gap)
				}
			}
			for field := range s.fields {
				errors[k*s.fields+field] = math.Sqrt(wrong/square + mixed)
			}
		}
	}
}
