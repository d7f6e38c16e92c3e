package problem

import (
	"math"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/geometry"
)

// Role tells what an axis measures.
type Role string

// The roles of an axis.
const (
	Space     Role = "space"
	Time      Role = "time"
	Parameter Role = "parameter"
)

// Axis is one scalar coordinate. The domain's axes come in the file's order, then the parameters.
type Axis struct {
	// Name is x1, x2, ... for the components of the vector axis x.
	Name string `json:"name"`
	// Vector names the vector axis that this is a component of, if any.
	Vector   string  `json:"vector,omitempty"`
	Role     Role    `json:"role"`
	Lo       float64 `json:"lo"`
	Hi       float64 `json:"hi"`
	Periodic bool    `json:"periodic,omitempty"`
	Log      bool    `json:"log,omitempty"`
	// An open end lies at infinity. Lo or Hi is then how far the solution reaches from Around.
	OpenBelow bool    `json:"open_below,omitempty"`
	OpenAbove bool    `json:"open_above,omitempty"`
	Around    float64 `json:"around,omitempty"`
	// End, unless nil, is the finite end of a half-line, where the solution does not reach that either.
	End *float64 `json:"end,omitempty"`
	// Shape, if not empty, is the shape as typed that confines this axis and others. Lo and Hi are then its bounds.
	Shape string `json:"shape,omitempty"`
	body  *geometry.Body
	// Values is nil unless a parameter takes only some.
	Values *Discrete `json:"values,omitempty"`
}

// IsUnbounded reports whether the axis has an end at infinity.
func (a Axis) IsUnbounded() bool { return a.OpenBelow || a.OpenAbove }

// Limits returns the ends of the axis, which may be infinite.
func (a Axis) Limits() (lo, hi float64) {
	lo, hi = a.Lo, a.Hi
	if a.End != nil {
		lo, hi = min(lo, *a.End), max(hi, *a.End)
	}
	if a.OpenBelow {
		lo = math.Inf(-1)
	}
	if a.OpenAbove {
		hi = math.Inf(1)
	}
	return lo, hi
}

// Remoteness measures how far a point lies from around, in units of the way to Lo or Hi.
// It returns the root mean square over the unbounded axes, and the largest.
func Remoteness(axes []Axis, point []float64) (typical, most float64) {
	count := 0.0
	for k := range axes {
		a, offset := &axes[k], 0.0
		switch {
		case !a.IsUnbounded():
			continue
		case point[k] > a.Around:
			offset = (point[k] - a.Around) / (a.Hi - a.Around)
		case point[k] < a.Around:
			offset = (point[k] - a.Around) / (a.Lo - a.Around)
		}
		count, typical, most = count+1, typical+offset*offset, max(most, offset)
	}
	return math.Sqrt(typical / max(count, 1)), most
}

// snap returns the point of the axis that value stands for: itself, or an end that is within slack or a millionth of the extent.
func (a Axis) snap(value, slack float64) (snapped float64, inside bool) {
	lo, hi := a.Limits()
	inner := min(max(value, lo), hi)
	if a.Values != nil {
		inner = a.Values.Numbers[a.Values.Nearest(value)]
	}
	return inner, value-inner <= max(slack, a.closeness(inner)) && inner-value <= max(slack, a.closeness(inner))
}

// snapToEnd returns a coordinate, or the end that it is close to.
func (a Axis) snapToEnd(value float64) float64 {
	lo, hi := a.Limits()
	for _, end := range []float64{lo, hi} {
		if math.Abs(value-end) <= a.closeness(end) {
			return end
		}
	}
	return value
}

// closeness is the distance within which two coordinates near value count as one.
func (a Axis) closeness(value float64) float64 {
	if a.Log {
		return 1e-6 * min(value, a.Hi-a.Lo)
	}
	return 1e-6 * (a.Hi - a.Lo)
}

func axesWhere(axes []Axis, chosen func(Axis) bool) (indices []int) {
	for i, a := range axes {
		if chosen(a) {
			indices = append(indices, i)
		}
	}
	return indices
}

// Centered returns the formula that maps the axis with the given index onto [-1, 1], by its logarithm if it has that scale.
func (a Axis) Centered(g *expr.Graph, index int) *expr.Node {
	x, lo, hi := g.Axis(index), a.Lo, a.Hi
	if a.Log {
		x, lo, hi = g.Call("log", x), math.Log(lo), math.Log(hi)
	}
	return g.Scale(2/(hi-lo), g.Sub(x, g.Const((lo+hi)/2)))
}
