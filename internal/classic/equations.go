package classic

import (
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// balance is an equation on its way to the form dt(under[t]) + dx(under[x]) + rest + plain = 0.
type balance struct {
	*Laws
	// typed finds the derivation that gave a node, less its literal factor.
	typed map[*expr.Node]expr.Derivation
	under map[int]*expr.Node
	rest  polynomial
	// plain holds terms with no derivative as they were typed, since expanding them can lose digits.
	plain *expr.Node
}

func (l *Laws) readEquations() error {
	typed := map[*expr.Node]expr.Derivation{}
	for _, d := range slices.Backward(l.problem.Derivations) {
		if _, rest := expr.Split(d.Result); d.Axis == l.x.Index || d.Axis == l.t.Index {
			typed[rest] = d
		}
	}
	var mistakes problem.Mistakes
	for _, e := range l.equations() {
		zero := l.g.Const(0)
		b := balance{Laws: l, typed: typed, plain: zero, under: map[int]*expr.Node{l.x.Index: zero, l.t.Index: zero}}
		if cause, remedy := b.read(e.Residual); cause != "" {
			mistakes = append(mistakes, l.problem.MistakeAt(e.Position, "this is not a balance law dt(U) + dx(F) = S: "+cause, remedy))
			continue
		}
		whole := b.under[l.x.Index]
		flux := l.substitute([]*expr.Node{whole}, l.slopes, slices.Repeat([]*expr.Node{zero}, len(l.w)))[0]
		l.conserved, l.flux = append(l.conserved, b.under[l.t.Index]), append(l.flux, flux)
		l.diffusive = append(l.diffusive, l.formula(l.expand(whole).minus(l.expand(flux))))
		l.source = append(l.source, l.g.Neg(l.g.Add(b.plain, l.formula(b.rest))))
	}
	if mistakes != nil {
		return mistakes
	}
	return nil
}

// read takes an equation apart, or says why it cannot.
func (b *balance) read(residual *expr.Node) (cause, remedy string) {
	x, t := b.x.Index, b.t.Index
	for _, leaf := range expr.Leaves(expr.Field, b.adopt(residual)) {
		switch order := leaf.Order; {
		case order.Count(t) > 0 && order.Len() > 1:
			return b.problem.Print(leaf) + " is more than a first derivative in time", "make the inner derivative an unknown of its own, or " + useSolve
		case order.Count(x) > 2 || order.Count(x)+order.Count(t) < order.Len():
			return b.problem.Print(leaf) + " is not a first or second derivative in space", useSolve
		}
	}
	b.collect(residual, b.g.Const(1))
	for _, along := range [][]int{{t}, {x, x}, {x}} {
		for j := range b.w {
			if leaf := b.g.Field(j, expr.OrderOf(along...)); !b.integrate(leaf) {
				return b.stuck(leaf)
			}
		}
	}
	// What one unknown's terms lack of a whole derivative comes back as a term of an earlier one.
	if leaf := derivativeIn(b.formula(b.rest)); leaf != nil {
		return b.stuck(leaf)
	}
	if leaf := derivativeIn(b.under[t]); leaf != nil {
		return b.stuck(leaf)
	}
	if leaf := derivativeIn(b.under[x], b.slopes...); leaf != nil {
		return b.stuck(leaf)
	}
	if !b.under[t].Uses(expr.Field) {
		return "it has no derivative in time", "move a formula for one unknown to define, or " + useSolve
	}
	return "", ""
}

func (b *balance) stuck(leaf *expr.Node) (cause, remedy string) {
	return fmt.Sprintf("the terms with %s were not recognised as part of a derivative of U or F", b.problem.Print(leaf)),
		fmt.Sprintf("write them inside dt(...) or d%s(...), with no unknown and no jump as a factor outside; or %s", b.space.Name, useSolve)
}

// collect sorts the terms of factor*n, a formula of the problem, into those typed as derivatives and the rest.
// Those keep the form that they were typed in, which is short, and may have no integral that polynomials find.
func (b *balance) collect(n, factor *expr.Node) {
	g := b.g
	literal, rest := expr.Split(n)
	known := func(n *expr.Node) bool { return !n.Uses(expr.Field) }
	d, typed := b.typed[rest]
	switch scaled := g.Scale(literal, factor); {
	case derivativeIn(n) == nil:
		b.keep(g.Mul(factor, b.adopt(n)))
	case typed && !jumpsAlong(factor, d.Axis):
		own, _ := expr.Split(d.Result)
		inner, outer := b.adopt(d.Of), g.Scale(1/own, scaled)
		b.under[d.Axis] = g.Add(b.under[d.Axis], g.Mul(outer, inner))
		b.keep(g.Neg(g.Mul(g.Derivative(outer, d.Axis), inner)))
	case rest.Kind == expr.Add:
		b.collect(rest.Args[0], scaled)
		b.collect(rest.Args[1], scaled)
	case rest.Kind == expr.Mul && known(rest.Args[0]):
		b.collect(rest.Args[1], g.Mul(scaled, b.adopt(rest.Args[0])))
	case rest.Kind == expr.Mul && known(rest.Args[1]):
		b.collect(rest.Args[0], g.Mul(scaled, b.adopt(rest.Args[1])))
	case rest.Kind == expr.Div && known(rest.Args[1]):
		b.collect(rest.Args[0], g.Div(scaled, b.adopt(rest.Args[1])))
	default:
		b.keep(g.Mul(factor, b.adopt(n)))
	}
}

func (b *balance) keep(term *expr.Node) {
	if derivativeIn(term) == nil {
		b.plain = b.g.Add(b.plain, term)
	} else {
		b.rest = sum(b.rest, b.expand(term))
	}
}

// integrate moves the terms with a derivative of an unknown under dt or dx, by parts.
func (b *balance) integrate(leaf *expr.Node) bool {
	axis, below := leaf.Order.Axes()[0], b.g.Field(leaf.Index, leaf.Order.Without(0))
	slope, rest, linear := b.rest.linear(leaf)
	potential, found := b.integral(slope, below)
	formula := b.formula(potential)
	if !linear || !found || jumpsAlong(formula, axis) {
		return false
	}
	b.under[axis] = b.g.Add(b.under[axis], formula)
	for _, other := range append(expr.Leaves(expr.Field, formula), b.g.Axis(axis)) {
		if other != below {
			rest = rest.minus(b.times(b.partial(potential, other), b.expand(b.g.Derivative(other, axis))))
		}
	}
	b.rest = rest
	return true
}

// jumpsAlong reports whether n may jump along an axis, where its derivative would drop a delta.
func jumpsAlong(n *expr.Node, axis int) bool {
	var switches, kinks, divides bool
	for _, part := range expr.Sorted([]*expr.Node{n}, nil) {
		if !part.IsLeaf() && part.MayVaryAlong(axis) {
			call := part.Kind == expr.Call
			switches = switches || call && part.Func.Jumps && part.Func.Name != "if" // an if jumps where its test does
			kinks = kinks || call && part.Func.Name == "abs" && !part.Uses(expr.Field)
			divides = divides || part.Kind == expr.Div
		}
	}
	return switches || kinks && divides // as in x/abs(x)
}
