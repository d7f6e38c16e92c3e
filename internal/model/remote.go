package model

import "github.com/gridless-pde/gridless/internal/problem"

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
