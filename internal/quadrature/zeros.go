package quadrature

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

// zero is where a part of an integrand vanishes. If that makes the integrand singular, the part equals slope*(variable - root).
type zero struct {
	level, slope, root *expr.Node
	singular           bool
}

type variableZero struct {
	zero
	variable *expr.Node
}

// zeros finds the places within the range at which body switches or is singular, as far as a line or a parabola in one variable gives them.
func (q *Integrator) zeros(variables []*expr.Node, body *expr.Node) (zeros []variableZero) {
	const mostLevels = 64
	g, tried := q.g, 0
	own := func(n *expr.Node) []*expr.Node { return among(variables, n) }
	try := func(level *expr.Node, singular bool) {
		if p, ok := q.asParabola(variables, level); ok && (!singular || p.bend.Is(0)) && tried < mostLevels {
			tried++
			zeros = append(zeros, q.zerosOf(p, singular)...)
		}
	}
	nodes := expr.Sorted([]*expr.Node{body}, func(n *expr.Node) bool { return !n.Uses(expr.Variable) })
	for _, base := range bases(nodes) {
		try(base, true)
	}
	for _, n := range nodes {
		switch {
		case !n.Uses(expr.Variable):
		case n.Calls("abs", "sign"):
			try(n.Args[0], false)
		case n.Calls("<", "<=", "min", "max"):
			for _, level := range q.branches(g.Sub(n.Args[0], n.Args[1]), 2) {
				try(level, false)
			}
		case n.Kind == expr.Pin:
			if seam, ok := q.Seams[n.Index]; ok {
				try(g.Sub(n.Args[0], g.Const(seam)), false)
			}
		case n.Kind == expr.Call && len(own(n)) == 1:
			for _, level := range q.pulseLevels(n, own(n)[0]) {
				try(level, false)
			}
		}
	}
	return zeros
}

// parabola is a level that is at most quadratic in one variable, with its first two derivatives by it.
type parabola struct{ variable, level, slope, bend *expr.Node }

// asParabola reports whether a level is one in just one of the variables, with no unknown and no inner mean in it.
func (q *Integrator) asParabola(variables []*expr.Node, level *expr.Node) (p parabola, ok bool) {
	own := among(variables, level)
	isBound := func(v *expr.Node) bool { return v.Value > 0 }
	if level.Uses(expr.Field, expr.Mean) || len(own) != 1 || slices.ContainsFunc(expr.Leaves(expr.Variable, level), isBound) {
		return p, false
	}
	p = parabola{variable: own[0], level: level, slope: q.g.PartialBy(level, own[0])}
	p.bend = q.g.PartialBy(p.slope, p.variable)
	isFixed := func(n *expr.Node) bool { return len(among(variables, n)) == 0 }
	return p, isFixed(p.bend) && !p.slope.Is(0) && (!p.bend.Is(0) || isFixed(p.slope))
}

// zerosOf returns those that may lie within the range.
func (q *Integrator) zerosOf(p parabola, singular bool) (zeros []variableZero) {
	atStart := map[*expr.Node]*expr.Node{p.variable: q.g.Const(0)}
	for _, root := range q.roots(q.replaced(p.level, atStart), q.replaced(p.slope, atStart), p.bend) {
		lo, hi := q.span(root)
		if hi-lo < rounding && math.Abs(lo-math.Round(lo)) < rounding {
			root = q.g.Const(math.Round(lo))
		}
		if lo < 1+rounding && hi > -rounding {
			zeros = append(zeros, variableZero{zero{p.level, p.slope, root, singular}, p.variable})
		}
	}
	return zeros
}

// among returns those of one mean's variables that a formula holds.
func among(variables []*expr.Node, n *expr.Node) []*expr.Node {
	return slices.DeleteFunc(expr.Leaves(expr.Variable, n), func(v *expr.Node) bool { return v.Value != variables[0].Value })
}

// branches returns the formulas that a level equals on either side of its kinks, of which it follows only so many.
func (q *Integrator) branches(level *expr.Node, kinks int) []*expr.Node {
	nodes := expr.Sorted([]*expr.Node{level}, func(n *expr.Node) bool { return !n.Uses(expr.Variable) })
	i := slices.IndexFunc(nodes, func(n *expr.Node) bool { return n.Calls("abs") && n.Uses(expr.Variable) })
	if i < 0 || kinks == 0 {
		return []*expr.Node{level}
	}
	side := func(sign float64) []*expr.Node {
		return q.branches(q.replaced(level, map[*expr.Node]*expr.Node{nodes[i]: q.g.Scale(sign, nodes[i].Args[0])}), kinks-1)
	}
	return append(side(1), side(-1)...)
}

// roots returns those of value + slope*v + bend*v^2/2. A parabola that has none gives its vertex twice.
func (q *Integrator) roots(value, slope, bend *expr.Node) []*expr.Node {
	g := q.g
	if bend.Is(0) {
		return []*expr.Node{g.Neg(g.Div(value, slope))}
	}
	square := g.Sub(g.Square(slope), g.Scale(2, g.Mul(bend, value)))
	gap := g.If(g.Less(g.Const(0), square), g.Call("sqrt", square), g.Const(0))
	return []*expr.Node{g.Div(g.Sub(gap, slope), bend), g.Neg(g.Div(g.Add(gap, slope), bend))}
}

// bases returns the factors of all that stands under a root, a power or a logarithm, or divides.
func bases(nodes []*expr.Node) []*expr.Node {
	var whole []*expr.Node
	for _, n := range nodes {
		if n.Kind == expr.Div {
			whole = append(whole, n.Args[1])
		} else if n.Calls("sqrt", "^", "log", "log10") {
			whole = append(whole, n.Args[0])
		}
	}
	return slices.DeleteFunc(expr.Factors(whole...), func(n *expr.Node) bool { return !n.Uses(expr.Variable) || n.Uses(expr.Field) })
}
