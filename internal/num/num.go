package num

import "math"

// Finite reports whether x is neither infinite nor NaN.
func Finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// NotFinite is the opposite, for the functions that search a slice.
func NotFinite(x float64) bool { return !Finite(x) }

// CeilDiv returns how many groups of a size hold count things.
func CeilDiv(count, size int) int { return (count + size - 1) / size }

// Resized returns a buffer of length n, in the memory of the old one if that is large enough, and with any content.
// A new one has room to spare, since draws of points vary a little in size.
func Resized[T any](buffer []T, n int) []T {
	if n > cap(buffer) {
		return make([]T, n, n+n/4)
	}
	return buffer[:n]
}
