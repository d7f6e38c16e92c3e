package plan

import (
	"math"

	"github.com/gridless-pde/gridless/internal/expr"
)

// Near a wedge the solution is a smooth function of z to the wedge's power, where z = x + iy is measured from
// its tip. The network gets that as inputs, and the residual is weighted so that it stays square integrable.

// polar returns the squared distance and the angle from a point so far along a wedge's cut, in the given unit of length.
// All depths share one formula across the cut, so that their angles jump at the very same points.
func (f *formulator) polar(w wedge, depth, unit float64) (square, angle *expr.Node) {
	// Starting just outside the domain keeps derivatives finite at the tip.
	const outside = 1e-9
	g := f.g
	var offset [2]*expr.Node
	for k, axis := range w.axes {
		offset[k] = g.Scale(1/(unit*w.stretch[k]), g.Sub(g.Axis(axis), g.Const(w.At[k])))
	}
	x, y := -w.cut[0]/w.stretch[0], -w.cut[1]/w.stretch[1]
	sin, cos := math.Sincos(math.Atan2(y, x))
	along := g.Add(g.Add(g.Scale(cos, offset[0]), g.Scale(sin, offset[1])), g.Const(outside+depth/unit*math.Hypot(x, y)))
	across := g.Sub(g.Scale(cos, offset[1]), g.Scale(sin, offset[0]))
	return g.Add(g.Square(along), g.Square(across)), g.Call("atan2", across, along)
}

// reach returns the length over which a wedge shapes the solution.
func (f *formulator) reach(w wedge) float64 {
	return min(w.depth, math.Sqrt(halfLength(f.Axes[w.axes[0]])*halfLength(f.Axes[w.axes[1]])))
}

func (f *formulator) wedgeFeatures() (features []*expr.Node) {
	g := f.g
	for _, w := range f.wedges {
		unit := f.reach(w)
		square, angle := f.polar(w, 0, unit)
		// power returns the parts of z^p. A cut that ends takes a factor that makes this z + O(1) far away, and the z is removed.
		power := func(p float64) []*expr.Node {
			size, phase := g.Pow(square, g.Const(p/2)), g.Scale(p, angle)
			if math.IsInf(w.depth, 1) {
				return f.cartesian(size, phase)
			}
			endSquare, endAngle := f.polar(w, w.depth, unit)
			parts := f.cartesian(g.Mul(size, g.Pow(endSquare, g.Const((1-p)/2))), g.Add(phase, g.Scale(1-p, endAngle)))
			for k, plain := range f.cartesian(g.Call("sqrt", square), angle) {
				parts[k] = g.Scale(3, g.Sub(parts[k], plain))
			}
			return parts
		}
		if w.power <= mildestPower {
			features = append(features, power(w.power)...)
		}
		if len(f.Problem.Unknowns) > 1 && w.Angle > math.Pi/mildestPower {
			features = append(features, power(flowPower(w.Angle))...)
		}
		if w.jumps && math.IsInf(w.depth, 1) {
			features = append(features, angle)
		} else if w.jumps {
			_, endAngle := f.polar(w, w.depth, unit)
			features = append(features, g.Sub(angle, endAngle))
		}
	}
	return features
}

// flowPower returns the lowest power in slow flow around a re-entrant corner, and in the strain at a free one:
// the root of sin(p angle) = -p sin(angle).
func flowPower(angle float64) float64 {
	power := 0.5
	for range 100 {
		power = (math.Pi + math.Asin(power*math.Sin(angle))) / angle
	}
	return power
}

func (f *formulator) cartesian(size, phase *expr.Node) []*expr.Node {
	return []*expr.Node{f.g.Mul(size, f.g.Call("cos", phase)), f.g.Mul(size, f.g.Call("sin", phase))}
}

// wedgeWeight lowers an equation's residual near each wedge by a power of the distance. With r^b on the interior,
// the problem stays well posed for b from 1 - power up to 1, and up to 1 + power where both sides have values (Kondratiev, 1967).
func (f *formulator) wedgeWeight(e *surveyed) *expr.Node {
	g, weight := f.g, f.g.Const(1)
	for _, w := range f.wedges {
		order := 0
		for _, leaf := range e.leaves {
			order = max(order, leaf.Order.Count(w.axes[0])+leaf.Order.Count(w.axes[1]))
		}
		exponent := float64(order) - 1 - w.power/2
		if w.jumps {
			exponent = float64(order) - 1 + min(w.power, 1)/2
		}
		if place := f.survey.placeOf(e); place.Patch != nil || isPinned(place, w.axes[0]) || isPinned(place, w.axes[1]) {
			exponent += 0.5 // a boundary has one dimension less
		}
		if exponent > 0 {
			square, _ := f.polar(w, 0, f.reach(w)/2)
			weight = g.Mul(weight, g.Pow(g.Div(square, g.Add(g.Const(1), square)), g.Const(exponent/2)))
		}
	}
	return weight
}

// wedgeRelief raises a trimmed gate, which goes as the distance from a wedge, to the wedge's own power, so that the network stays bounded.
func (f *formulator) wedgeRelief(l *lining) *expr.Node {
	g, relief := f.g, f.g.Const(1)
	for _, w := range f.wedges {
		if square, _ := f.polar(w, 0, f.reach(w)); l.trimmed && w.power <= mildestPower {
			relief = g.Mul(relief, g.Pow(g.Div(square, g.Add(g.Const(1), square)), g.Const((w.power-1)/2)))
		}
	}
	return relief
}
