package model

import (
	"math"

	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/problem"
)

// TimeAxis returns the index of time, or -1.
func (m *Model) TimeAxis() int { return problem.TimeAxis(m.Names.Axes) }

// reach is the share of an axis by which a point may miss it.
const reach = 1e-6

// Contains reports whether a point lies in the domain, or near enough to snap onto it.
func (m *Model) Contains(point []float64) bool {
	for i := range m.Names.Axes {
		a, x := &m.Names.Axes[i], point[i]
		lo, hi := a.Limits()
		if lo <= x && x <= hi && num.Finite(x) && a.Values == nil {
			continue
		}
		extent, gap := a.Hi-a.Lo, max(lo-x, x-hi)
		if a.Values != nil {
			gap = math.Abs(x - a.Values.Numbers[a.Values.Nearest(x)])
		} else if a.Log {
			extent, gap = math.Log(a.Hi/a.Lo), max(math.Log(a.Lo/x), math.Log(x/a.Hi))
		}
		if !(gap <= reach*extent) {
			return false
		}
	}
	return problem.InShape(m.Names.Axes, point)
}

// box returns finite limits for each axis, or nil if the domain is not all that lies between them.
func (m *Model) box() (limits [][2]float64) {
	for _, a := range m.Names.Axes {
		if a.Values != nil || a.Shape != "" {
			return nil
		}
		lo, hi := a.Limits()
		limits = append(limits, [2]float64{max(lo, -math.MaxFloat64), min(hi, math.MaxFloat64)})
	}
	return limits
}

// Coordinate returns the place that lies part/whole of the way along an axis, in the logarithm if the axis is so.
// The ends are exact, and so are the round numbers of an even grid between round ends. A discrete axis gives its values in turn.
func Coordinate(a problem.Axis, part, whole float64) float64 {
	switch {
	case a.Values != nil:
		return a.Values.Pick(a.Lo, a.Hi, part/max(whole, 1))
	case part == 0:
		return a.Lo
	case part == whole:
		return a.Hi
	case a.Log:
		return math.Pow(10, between(log10(a.Lo), log10(a.Hi), part, whole))
	}
	return between(a.Lo, a.Hi, part, whole)
}

func between(lo, hi, part, whole float64) float64 { return (lo*(whole-part) + hi*part) / whole }

// log10 is exact at the powers of ten, which math.Log10 is not.
func log10(x float64) float64 {
	power := math.Log10(x)
	if whole := math.Round(power); math.Pow10(int(whole)) == x {
		return whole
	}
	return power
}

// Middle returns that of an axis' range, or the point that an unbounded axis was solved around.
func Middle(a problem.Axis) float64 {
	if a.IsUnbounded() {
		return a.Around
	}
	return Coordinate(a, 1, 2)
}

// IsRemote reports whether a point of the domain lies far from where the solution on its unbounded axes was trained and judged.
// In many dimensions that is so for most of the box from Lo to Hi.
func (m *Model) IsRemote(point []float64) bool {
	const farthestAlongOne = 1.75
	typical, most := problem.Remoteness(m.Names.Axes, point)
	return typical > m.Names.Radius || most > farthestAlongOne
}
