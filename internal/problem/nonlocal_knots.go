package problem

import (
	"math"

	"github.com/gridless-pde/gridless/internal/expr"
)

// A rule has fixed nodes, so an integral over a shape that changes along an axis is interpolated between
// its values at some knots of that axis. They are part of the rule, and so are refined and judged with it.

// A knot's variables are its coordinate, that coordinate mapped onto [-1, 1], the number of knots, and a factor.
const knotVariables = 4

// knots returns an axis's values, or else at least count points of Chebyshev. An even number of them misses the middle.
func knots(a Axis, count int) (list [][knotVariables]float64) {
	if a.Values != nil {
		for _, value := range a.Values.Numbers {
			list = append(list, [knotVariables]float64{value})
		}
		return list
	}
	count += count % 2
	for i := range count {
		sin, cos := math.Sincos(math.Pi * (float64(i) + 0.5) / float64(count))
		at := a.Lo + (a.Hi-a.Lo)*(1+cos)/2
		if a.Log {
			at = a.Lo * math.Pow(a.Hi/a.Lo, (1+cos)/2)
		}
		list = append(list, [knotVariables]float64{at, cos, float64(count), float64(1-i%2*2) * sin / float64(count)})
	}
	return list
}

// cardinal returns the formula of an axis that is 1 at a knot, and 0 at the others.
func (r *reader) cardinal(axis int, knot []*expr.Node) *expr.Node {
	g, a, x := r.g, r.Axes[axis], r.g.Axis(axis)
	if a.Values != nil {
		return g.Less(g.Call("abs", g.Sub(x, knot[0])), g.Const(2*a.closeness(a.Hi)))
	}
	if a.Log {
		x, a.Lo, a.Hi = g.Call("log", x), math.Log(a.Lo), math.Log(a.Hi)
	}
	const inside = 1 - 1e-13 // keeps the slope of acos finite
	x = g.Scale(2*inside/(a.Hi-a.Lo), g.Sub(x, g.Const((a.Lo+a.Hi)/2)))
	return g.Div(g.Mul(knot[3], g.Call("cos", g.Mul(knot[2], g.Call("acos", x)))), g.Sub(x, knot[1]))
}
