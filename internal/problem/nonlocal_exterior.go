package problem

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/quadrature"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// convexSpace describes space for fraclap. It has no axes after a mistake. The level is that of Fraction.
func (r *reader) convexSpace(n *syntax.Node) (region quadrature.Convex, level *expr.Node) {
	axes, body := r.spaceAxes(), BodyOf(r.Axes)
	if len(axes) < 1 || len(axes) > 2 || slices.ContainsFunc(axes, func(axis int) bool { return r.Axes[axis].Periodic }) {
		r.refuse(n, "fraclap needs one or two space axes that are not periodic", "use caputo for a fractional derivative along one axis")
		return region, nil
	}
	if body == nil || body.IsBox() {
		return quadrature.Convex{Axes: axes, Reach: func(direction []*expr.Node) *expr.Node { return r.reachInBox(axes, direction) }}, nil
	}
	g := r.g
	center, radii := body.Ellipse(g)
	if len(center) != len(axes) {
		r.Unsupported(r.Locate(n.Start), "fraclap on this shape", "use an interval, a box, a disk or an ellipse")
		return region, nil
	}
	dot := func(a, b []*expr.Node) *expr.Node {
		var terms []*expr.Node
		for i, radius := range radii {
			terms = append(terms, g.Div(g.Mul(a[i], b[i]), g.Square(radius)))
		}
		return g.Sum(terms...)
	}
	var offset []*expr.Node
	for i, axis := range axes {
		offset = append(offset, g.Sub(g.Axis(axis), center[i]))
	}
	level = g.Sub(g.Const(1), dot(offset, offset))
	return quadrature.Convex{Axes: axes, Reach: func(direction []*expr.Node) *expr.Node {
		square, outward := dot(direction, direction), dot(offset, direction)
		root := g.Call("sqrt", g.Add(g.Square(outward), g.Mul(square, level)))
		return g.If(g.Less(g.Const(0), outward), g.Div(level, g.Add(root, outward)), g.Div(g.Sub(root, outward), square))
	}}, level
}

func (r *reader) reachInBox(axes []int, direction []*expr.Node) *expr.Node {
	// A node must not round to beyond the boundary, where the solution has no value.
	const inside = 1 - 1e-15
	g := r.g
	var reach *expr.Node
	for i, axis := range axes {
		end := g.If(g.Less(direction[i], g.Const(0)), g.Const(r.Axes[axis].Lo), g.Const(r.Axes[axis].Hi))
		if own := g.Div(g.Sub(end, g.Axis(axis)), direction[i]); reach == nil {
			reach = own
		} else {
			reach = g.Call("min", reach, own)
		}
	}
	return g.Scale(inside, reach)
}

// checkExterior refuses conditions on the boundary that do not join the operand of a fraclap to the zero beyond it.
func (r *reader) checkExterior(f fractional) {
	for _, t := range r.terms[1:] {
		if t.Place.Patch == nil && len(t.Place.Faces) == 0 && !slices.ContainsFunc(t.Place.Bounds, r.isSide) {
			continue
		}
		for _, st := range t.statements {
			for _, operand := range f.operand.Parts {
				if own := expr.States(operand); len(own) == 1 && r.contradictsZero(st, t.Place, operand, own[0]) {
					r.Fail(st.Position,
						"fraclap takes "+syntax.Brief(f.tree.Args[0].Source)+" to be 0 outside the domain, so it must be 0 on the boundary",
						"write boundary: u = 0; for a constant value g outside, write fraclap(u - g, alpha) and boundary: u = g")
				}
			}
		}
	}
}

// contradictsZero reports whether a condition on a leaf's unknown alone does anything but make the operand vanish.
func (r *reader) contradictsZero(st statement, place Place, operand, leaf *expr.Node) bool {
	states := expr.States(st.Residual)
	if leaf.Order != "" || slices.ContainsFunc(states, func(other *expr.Node) bool { return other.Index != leaf.Index }) {
		return false
	}
	slope := r.g.PartialBy(st.Residual, leaf)
	if len(states) > 1 || states[0] != leaf || slope.Uses(expr.Field) {
		return true
	}
	value := r.rootOf(st.Residual, slope)
	p, a := r.probe(r.substituteIn(operand, expr.Field, func(*expr.Node) *expr.Node { return value })), r.area(place)
	for range r.draws(p, 20) {
		const rounding = 1e-9
		if s := r.draw(a); s != nil && math.Abs(s.eval(p)[0]) > rounding*math.Abs(r.spot(area{}).eval(p)[0]) {
			return true
		}
	}
	return false
}
