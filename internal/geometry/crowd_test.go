package geometry

import (
	"math"
	"testing"
)

// A plate has 5 by 5 round holes, and a row of square tabs that share their sides with it and with each other.
func TestManyParts(t *testing.T) {
	plate := boxOf(0, 0, 10, 10)
	for i := range 10 {
		plate = plus(plate, boxOf(float64(i), 10, float64(i+1), 11))
	}
	for i := range 25 {
		plate = minus(plate, ballOf(0.5, float64(1+i%5*2), float64(1+i/5*2)))
	}
	b := bodyOf(plate)
	near(t, "the area", b.Measure(nil), 110-25*math.Pi/4, 1e-9)
	near(t, "the length of the boundary", measureOf(b.Boundary()...), 42+25*math.Pi, 1e-7)
	if b.Contains(at(7.2, 3), 0) || !b.Contains(at(8, 10.5), 0) {
		t.Error("a point in a hole or on a tab is misplaced")
	}
}
