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
	side problem.Bound
	// distance is that from the side in half lengths of the domain, or else the level of an ellipse.
	distance, power *expr.Node
}

func (s *survey) edges() (edges []edge) {
	g := s.g
	for _, fraction := range s.Fractions {
		order := s.own(fraction.Order)
		if fraction.Level != nil {
			edges = append(edges, edge{fraction, problem.Bound{Axis: -1}, g.Call("max", s.own(fraction.Level), g.Const(0)), g.Scale(0.5, order)})
			continue
		}
		for a, axis := range s.Names.Axes { // which no window narrows
			at := func(end float64, power *expr.Node) edge {
				return edge{fraction, problem.Bound{Axis: a, Lo: end, Hi: end},
					g.Scale(1/((axis.Lo+axis.Hi)/2-end), g.Sub(g.Axis(a), g.Const(end))), power}
			}
			if fraction.Axis == a {
				edges = append(edges, at(axis.Lo, order))
			} else if fraction.Axis < 0 && axis.Role == problem.Space {
				edges = append(edges, at(axis.Lo, g.Scale(0.5, order)), at(axis.Hi, g.Scale(0.5, order)))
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

// lineEllipse gives each unknown under a fraclap on an ellipse the lining that rises as it does.
func (pl *Plan) lineEllipse(s *survey) {
	const onBoundary = 1e-14
	g := s.g
	for _, e := range s.edges() {
		if u := s.Unknowns[e.Unknown]; e.Level == nil || !e.Leads || !pl.exact ||
			u.Form != nil || isBounded(u) && !pl.Start.Scales.AtBound[e.Unknown] {
			continue
		}
		if walls, _ := s.walls(e.Unknown); len(walls) == 1 && walls[0].value != nil && s.extends(walls[0].value, pl.Start.Scales) {
			gate := g.If(g.Less(g.Const(onBoundary), e.distance), g.Pow(e.distance, e.power), g.Const(0))
			pl.linings[e.Unknown] = &lining{data: walls[0].value, gate: gate, held: []*problem.Equation{walls[0].source}}
		}
	}
}

// edgeFeatures are the powers of the distance from each edge in which the solution is smooth.
func (f *formulator) edgeFeatures() (features []*expr.Node) {
	// An offset keeps the slope on the edge finite. It is negligible for the power that rules there.
	const most, negligible, small = 6, 1e-30, 1e-4
	g := f.g
	add := func(e edge, offset float64, power *expr.Node) {
		distance := g.Add(g.Scale(0.5, e.distance), g.Const(offset))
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
			weights[e.side] = f.g.Pow(e.distance, e.power)
			weight = f.g.Mul(weight, weights[e.side])
		}
	}
	return weight
}

// likened returns a residual as a survey should size it.
func (s *survey) likened(residual *expr.Node) *expr.Node {
	for _, pair := range s.Likenesses {
		residual = s.g.Replace(residual, s.own(pair[0]), s.own(pair[1]))
	}
	return residual
}
