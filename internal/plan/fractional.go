package plan

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Under a fractional derivative of order a, a solution leaves the start of
// time as t^a, and the boundary as distance^(a/2). No smooth network does.

// edge is a side at which a fractional derivative makes an unknown rise as a power of the distance.
type edge struct {
	problem.Fraction
	side  problem.Bound
	power *expr.Node
}

func (s *survey) edges() (edges []edge) {
	for _, fraction := range s.Fractions {
		for a, axis := range s.Axes {
			lower, upper := problem.Bound{Axis: a, Lo: axis.Lo, Hi: axis.Lo}, problem.Bound{Axis: a, Lo: axis.Hi, Hi: axis.Hi}
			if order := s.own(fraction.Order); fraction.Axis == a {
				edges = append(edges, edge{fraction, lower, order})
			} else if half := s.g.Scale(0.5, order); fraction.Axis < 0 && axis.Role == problem.Space {
				edges = append(edges, edge{fraction, lower, half}, edge{fraction, upper, half})
			}
		}
	}
	return edges
}

// edgePower returns the power with which an unknown leaves a side on which a trial form holds some values, or nil if it is whole.
func (s *survey) edgePower(unknown int, side problem.Bound, values int) (power *expr.Node) {
	for _, e := range s.edges() {
		switch needed := e.Whole; {
		case e.Unknown != unknown || e.side != side || !e.Leads || e.Axis >= 0 && needed != values || e.Axis < 0 && values != 1:
		case power == nil:
			power = e.power
		default:
			power = s.g.Call("max", power, e.power)
		}
	}
	return power
}

// edgeFeatures are the powers of the distance from each edge in which the solution is smooth.
func (f *formulator) edgeFeatures() (features []*expr.Node) {
	// An offset keeps the slope on the edge finite. It is negligible for the power that rules there.
	const most, negligible, small = 6, 1e-30, 1e-4
	g := f.g
	add := func(e edge, offset float64, power *expr.Node) {
		distance := g.Add(g.Scale(0.5, f.distanceFrom(e.side.Axis, e.side.Lo)), g.Const(offset))
		if feature := g.Sub(g.Scale(2, g.Pow(distance, power)), g.Const(1)); len(features) < most && !slices.Contains(features, feature) {
			features = append(features, feature)
		}
	}
	for _, e := range f.survey.edges() {
		if !f.mayAddFeatures() {
			break
		}
		if e.Leads {
			add(e, negligible, e.power)
		} else {
			add(e, small, e.power)
		}
		if e.Axis >= 0 { // a solution may also be smooth, which undoes the power of its gate
			add(e, small, g.Sub(g.Const(float64(e.Whole)), e.power))
		}
	}
	return features
}

// edgeWeight lowers the residual of fraclap near the boundary as its Green's function does. The terms that cancel in it grow without bound there.
func (f *formulator) edgeWeight() *expr.Node {
	weights := map[problem.Bound]*expr.Node{}
	weight := f.g.Const(1)
	for _, e := range f.survey.edges() {
		if e.Axis < 0 && weights[e.side] == nil {
			weights[e.side] = f.g.Pow(f.distanceFrom(e.side.Axis, e.side.Lo), e.power)
			weight = f.g.Mul(weight, weights[e.side])
		}
	}
	return weight
}
