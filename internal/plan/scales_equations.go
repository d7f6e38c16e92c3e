package plan

import (
	"math"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/problem"
)

// balance holds, for the highest derivative of an unknown along one axis in one
// equation, the sizes of the terms that it can balance, each over its own.
type balance struct {
	axis, order int
	// lower has the lower derivatives of the unknown along the axis, by order, and so its value first.
	lower []float64
	// damping has the unknown's even derivatives along other axes, and coupling all else.
	damping, coupling float64
	// restoring is set where the value's sign makes a second derivative oscillate.
	restoring bool
}

// mostBalancedAxes limits the search for an equation's own lengths, whose cost is the square of the axes.
const mostBalancedAxes = 8

func (s *survey) balances(e *surveyed, sc Scales) (balances []balance) {
	slopes := s.sensitivities(e, sc)
	for i := range e.leaves {
		if s.setsPace(e, i, slopes, sc) {
			balances = append(balances, s.balanceOf(e, i, slopes, sc))
		}
	}
	return balances
}

// setsPace reports whether the i-th leaf of an equation is its highest derivative along one axis.
// Of several unknowns under the same derivative, as in dt(rho*u), the one with the largest term is.
func (s *survey) setsPace(e *surveyed, i int, slopes []float64, sc Scales) bool {
	leaf := e.leaves[i]
	axes := leaf.Order.Axes()
	if len(axes) == 0 || leaf.Kind == expr.Moved || axes[0] != axes[len(axes)-1] || slopes[i] == 0 {
		return false
	}
	if len(s.Axes) > mostBalancedAxes && s.Axes[axes[0]].Role != problem.Time {
		return false
	}
	for j, other := range e.leaves {
		isLarger := other.Order == leaf.Order && slopes[j]*sc.Sizes[other.Index] > slopes[i]*sc.Sizes[leaf.Index]
		if isLarger || other.Order.Count(axes[0]) > len(axes) {
			return false
		}
	}
	return true
}

// balanceOf weighs the other terms of an equation against its i-th leaf.
func (s *survey) balanceOf(e *surveyed, i int, slopes []float64, sc Scales) balance {
	leaf := e.leaves[i]
	b := balance{axis: leaf.Order.Axes()[0], order: leaf.Order.Len(), lower: make([]float64, leaf.Order.Len())}
	for j, other := range e.leaves {
		count, ratio := other.Order.Count(b.axis), slopes[j]/slopes[i]/sc.Sizes[leaf.Index]
		switch own := other.Index == leaf.Index && other.Kind == expr.Field; {
		case own && count == other.Order.Len() && count < b.order:
			b.lower[count] = slopes[j] / slopes[i]
			if count == 0 {
				b.restoring = s.mostlyPositive(s.g.Mul(e.partials[i], e.partials[j]), e, sc)
			}
		case count > 0:
		case own && other.Order.Len()%2 == 0:
			b.damping = max(b.damping, ratio*sc.of(other))
		default:
			b.coupling = max(b.coupling, remembered(other, s.Axes[b.axis], b.axis, b.order, ratio*sc.of(other)))
		}
	}
	return b
}

func (s *survey) mostlyPositive(n *expr.Node, e *surveyed, sc Scales) bool {
	const clearShare = 0.6
	sum, size := 0.0, 0.0
	for _, value := range s.valuesOf(n, s.pointsOf(e), s.typicalState(e, sc)) {
		sum, size = sum+value, size+math.Abs(value)
	}
	return sum > clearShare*size
}

// scaleFromEquations finds the rates that equations set by themselves: how fast
// they move and oscillate in time, how they oscillate in space, and how thin a layer they allow.
func (s *survey) scaleFromEquations(sc *Scales) {
	found := sc.clone()
	raise := func(list []float64, axis int, rate float64) {
		if num.Finite(rate) {
			list[axis] = max(list[axis], rate)
		}
	}
	for _, e := range s.interior() {
		for _, b := range s.balances(e, *sc) {
			root := func(size float64) float64 { return math.Pow(max(0, size), 1/float64(b.order)) }
			isTime := s.Axes[b.axis].Role == problem.Time
			oscillates := b.order == 2 && b.restoring
			switch {
			case isTime && b.order == 1:
				raise(found.Waves, b.axis, max(b.lower[0], b.damping, b.coupling))
				raise(found.Oscillations, b.axis, b.coupling-b.lower[0]-b.damping)
				raise(found.Layers, b.axis, max(b.lower[0], b.damping))
			case isTime:
				raise(found.Oscillations, b.axis, root(max(b.lower[0], b.damping, b.coupling)))
			case oscillates && problem.TimeAxis(s.Axes) < 0:
				raise(found.Oscillations, b.axis, root(b.lower[0]))
			}
			for order, size := range b.lower {
				if b.order == 2 && (order == 1 || !oscillates) && (isTime || problem.TimeAxis(s.Axes) < 0) || b.order == 1 && len(s.Axes) == 1 {
					raise(found.Layers, b.axis, math.Pow(size, 1/float64(b.order-order)))
				}
			}
		}
	}
	for axis, rate := range found.Oscillations {
		raise(found.Waves, axis, rate)
	}
	*sc = found
}
