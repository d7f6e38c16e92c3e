package plan

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// shockSpeed returns, for a problem whose waves can break, their speed in half
// lengths of space for a half length of time, and else 0. They can in equations
// of first order whose speeds depend on the solution.
func (s *survey) shockSpeed(sc Scales) float64 {
	isFirstOrder := func(e *surveyed) bool {
		return all(e.leaves, func(leaf *expr.Node) bool { return leaf.Order.Len() <= 1 })
	}
	if len(s.Axes) > mostBalancedAxes || !s.convectsItself() || !all(s.interior(), isFirstOrder) {
		return 0
	}
	return s.waveSpeed(sc)
}

// waveSpeed returns the highest speed in the equations that are of first order in time, in the same units.
func (s *survey) waveSpeed(sc Scales) (speed float64) {
	t := problem.TimeAxis(s.Axes)
	if t < 0 {
		return 0
	}
	for _, e := range s.interior() {
		if along, order := s.rates(e, t, sc); order == 1 {
			speed = max(speed, along[1])
		}
	}
	return speed
}

// convectsItself reports whether the coefficient of some slope in space depends on the solution.
func (s *survey) convectsItself() bool {
	t := problem.TimeAxis(s.Axes)
	return slices.ContainsFunc(s.interior(), func(e *surveyed) bool {
		for i, leaf := range e.leaves {
			if leaf.Order.Len() == 1 && leaf.Order.Count(t) == 0 && e.partials[i].Uses(expr.Field) {
				return true
			}
		}
		return false
	})
}
