package kernel

import "unsafe"

// Float is the element type of a tensor.
type Float interface{ float32 | float64 }

// RowBytes is the size of a row: one value at each point of a tile.
const RowBytes = 256

const cacheLine = 64

// Lanes returns the number of points in a tile.
func Lanes[T Float]() int { return RowBytes / sizeOf[T]() }

// Aligned returns n zeros that start on a 64-byte boundary.
func Aligned[T Float](n int) []T {
	padded := make([]T, n+cacheLine/sizeOf[T]())
	preferHugePages(padded)
	skip := int(-uintptr(unsafe.Pointer(&padded[0]))%cacheLine) / sizeOf[T]()
	return padded[skip : skip+n : skip+n]
}

func sizeOf[T Float]() int { return int(unsafe.Sizeof(T(0))) }
