package plan

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Growth finds how much the linearized equations amplify an error on its way
// from the end of an axis that holds all the data. A network cannot express a
// mode that grows by much, so a small residual can hide a large error along it.
type Growth struct {
	// Coefficients are the partial derivatives of the equations by each of their leaves.
	Coefficients []*expr.Node

	leaves [][]*expr.Node // of each equation
	orders []int          // of each unknown along the axis
	axes   []problem.Axis
	axis   int
	length float64 // negative if the data are at the upper end
	// memory is the length from the data to the far end, which an integral along the axis may span, in lengths.
	memory float64
}

// mostGrowthStates bounds the eigenproblems that Growth solves.
const mostGrowthStates = 32

// growth returns nil where there is no such axis, or frozen coefficients say nothing.
func (s *survey) growth(origin []problem.Term) *Growth {
	g := &Growth{axes: s.Axes, axis: -1}
	if len(s.Axes) > mostBalancedAxes || len(s.interior()) != len(s.Unknowns) || len(s.Data) > 0 {
		return nil
	}
	for a, axis := range s.Axes {
		if t := problem.TimeAxis(s.Axes); t >= 0 && a != t || axis.Periodic || a != t && hasPatches(origin) || !s.marchesAlong(a) {
			continue
		}
		orders := s.ordersAlong(a)
		if end, ok := startingEnd(origin, a, orders); ok && (end <= axis.Lo || end >= axis.Hi) {
			g.axis, g.orders, g.length = a, orders, math.Copysign(axis.Hi-axis.Lo, axis.Lo+axis.Hi-2*end)
			g.memory = max(axis.Hi-end, end-axis.Lo) / (axis.Hi - axis.Lo)
		}
	}
	// The mean of a nonlinear system's matrices can have complex speeds that no state has.
	if g.axis < 0 || len(s.Unknowns) > 1 && len(s.Axes) > 1 && s.convectsItself() {
		return nil
	}
	for _, e := range s.interior() {
		g.leaves, g.Coefficients = append(g.leaves, e.leaves), append(g.Coefficients, e.partials...)
	}
	return g
}

// startingEnd returns the coordinate of an axis that holds all its conditions, if they are enough for the unknowns' orders along it.
func startingEnd(terms []problem.Term, axis int, orders []int) (end float64, ok bool) {
	conditions, states := map[float64]int{}, 0
	for _, term := range terms {
		if i := slices.IndexFunc(term.Place.Bounds, func(b problem.Bound) bool { return b.Axis == axis && b.Lo == b.Hi }); i >= 0 {
			end = term.Place.Bounds[i].Lo
			conditions[end] += len(term.Equations)
		}
	}
	for _, order := range orders {
		states += order
	}
	return end, len(conditions) == 1 && states > 0 && states <= min(conditions[end], mostGrowthStates)
}

// Exponent returns the logarithm of the largest amplification, given the mean of each coefficient.
// It is infinite if ever shorter waves grow ever faster.
func (g *Growth) Exponent(means []float64) float64 {
	const octaves, steps, unbounded = 12, 4, 1e3
	waves := make([]float64, len(g.axes))
	for a, axis := range g.axes {
		if axis.Role == problem.Space && !axis.Periodic {
			waves[a] = slowestWave / halfLength(axis)
		}
	}
	largest := g.exponentWithMemory(means, waves, true)
	for a, axis := range g.axes {
		if a == g.axis || axis.Role != problem.Space {
			continue
		}
		slowest, last := waves[a], 0.0
		for step := range octaves * steps {
			waves[a] = math.Pi / halfLength(axis) * math.Exp2(float64(step)/steps)
			last = g.exponentWithMemory(means, waves, false)
			largest = max(largest, last)
		}
		waves[a] = slowest
		if last > unbounded {
			return math.Inf(1)
		}
	}
	return largest
}

// exponentWithMemory is exponentAt where an integral along the axis sees less of a mode the faster that grows.
func (g *Growth) exponentWithMemory(means, waves []float64, longest bool) float64 {
	const rounds = 8
	seen := 1.0
	exponent := g.exponentAt(means, waves, longest, seen)
	for i := 0; i < rounds && exponent > 0 && slices.ContainsFunc(slices.Concat(g.leaves...), g.remembers); i++ {
		seen = math.Sqrt(seen / max(1, exponent*g.memory))
		exponent = g.exponentAt(means, waves, longest, seen)
	}
	return exponent
}

func (g *Growth) remembers(leaf *expr.Node) bool { return integratesAlong(leaf, g.axis) }

// exponentAt returns the exponent for one wave along the other axes. The state
// is each unknown's derivatives below its highest, which the equations give.
// Only the longest wave outlasts an integral over space. Any other site is taken for the point itself.
func (g *Growth) exponentAt(means, waves []float64, longest bool, seen float64) float64 {
	n, states := len(g.orders), 0
	first := make([]int, n)
	for k, order := range g.orders {
		first[k], states = states, states+order
	}
	highest, lower := newComplexMatrix(n, n), newComplexMatrix(n, states)
	for i, leaves := range g.leaves {
		for _, leaf := range leaves {
			z := complex(means[0], 0)
			if !longest && integratesAcross(leaf, g.axis) {
				z = 0
			} else if g.remembers(leaf) {
				z *= complex(seen, 0)
			}
			for _, axis := range leaf.Order.Axes() {
				if axis == g.axis {
					z /= complex(g.length, 0)
				} else {
					z *= complex(0, waves[axis])
				}
			}
			if order := leaf.Order.Count(g.axis); order == g.orders[leaf.Index] {
				highest.add(i, leaf.Index, z)
			} else {
				lower.add(i, first[leaf.Index]+order, -z)
			}
			means = means[1:]
		}
	}
	rates, ok := highest.solve(lower)
	if !ok {
		return 0
	}
	system := newComplexMatrix(states, states)
	for k, order := range g.orders {
		for j := range order - 1 {
			system.add(first[k]+j, first[k]+j+1, 1)
		}
		for j := 0; j < states && order > 0; j++ {
			system.add(first[k]+order-1, j, rates.at(k, j))
		}
	}
	return system.fastestGrowth()
}

// fastestGrowth returns the largest real part of an eigenvalue, or 0 if none is clearly positive.
func (m complexMatrix) fastestGrowth() float64 {
	const rounding = 1e-6 // of a double eigenvalue
	var eigen mat.Eigen
	exponent, size := 0.0, 0.0
	if eigen.Factorize(m, mat.EigenNone) {
		for _, value := range eigen.Values(nil) {
			exponent, size = max(exponent, real(value)), max(size, math.Hypot(real(value), imag(value)))
		}
	}
	return max(0, exponent-rounding*size)
}
