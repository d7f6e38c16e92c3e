package sample

import (
	"math/bits"
	"sync"
)

// sobolDimensions is how many coordinates follow Sobol's sequence. It gains nothing on further ones, which are uniform.
const sobolDimensions = 48

// Sobol fills points, each of the given dimension, with Sobol's sequence under a random digital shift.
func (k Key) Sobol(points []float64, dimension int) {
	if dimension > sobolDimensions {
		k.Child(0).Fill(points)
	}
	table := directions()
	for d := range min(dimension, sobolDimensions) {
		x := uint32(k.bits(d))
		for i, at := uint32(1), d; at < len(points); i, at = i+1, at+dimension {
			points[at] = (float64(x) + 0.5) / (1 << 32)
			x ^= table[d][bits.TrailingZeros32(i)]
		}
	}
}

// directions derives Sobol's direction numbers from the primitive polynomials
// over GF(2), in rising order, with free initial numbers from a fixed stream.
var directions = sync.OnceValue(func() *[sobolDimensions][32]uint32 {
	table := new([sobolDimensions][32]uint32)
	for j := range table[0] {
		table[0][j] = 1 << (31 - j)
	}
	polynomial := uint32(1)
	for d := 1; d < sobolDimensions; d++ {
		for polynomial += 2; !isPrimitive(polynomial); {
			polynomial += 2
		}
		degree, v := bits.Len32(polynomial)-1, &table[d]
		for j := range v {
			if j < degree {
				v[j] = (uint32(Key(d).bits(j)) | 1) << (31 - j)
				continue
			}
			v[j] = v[j-degree] >> degree
			for i := 1; i <= degree; i++ {
				v[j] ^= (polynomial >> (degree - i) & 1) * v[j-i]
			}
		}
	}
	return table
})

// isPrimitive reports whether the powers of x run through all nonzero remainders of the polynomial.
func isPrimitive(polynomial uint32) bool {
	degree := bits.Len32(polynomial) - 1
	power := uint32(1)
	for period := 1; ; period++ {
		if power <<= 1; power>>degree != 0 {
			power ^= polynomial
		}
		if power == 1 {
			return period == 1<<degree-1
		}
	}
}
