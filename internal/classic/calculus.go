package classic

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

func holds(n, leaf *expr.Node) bool { return slices.Contains(expr.Leaves(leaf.Kind, n), leaf) }

// hides reports whether the leaf occurs in m inside an atom.
func (m monomial) hides(leaf *expr.Node) bool {
	return slices.ContainsFunc(m.powers, func(p power) bool { return p.atom != leaf && holds(p.atom, leaf) })
}

// linear writes p as slope*leaf + rest, if it can.
func (p polynomial) linear(leaf *expr.Node) (slope, rest polynomial, ok bool) {
	with, rest := p.split(func(m monomial) bool { return m.exponent(leaf) == 1 })
	nonlinear := func(m monomial) bool { return m.hides(leaf) || m.exponent(leaf) != 0 && m.exponent(leaf) != 1 }
	return sum(with.timesTerm(raised(leaf, -1)[0])), rest, !slices.ContainsFunc(p, nonlinear)
}

// partial differentiates by a leaf.
func (a *algebra) partial(p polynomial, leaf *expr.Node) polynomial {
	var parts []polynomial
	for _, m := range p {
		for _, f := range m.powers {
			if holds(f.atom, leaf) {
				outer := m.times(monomial{1 / f.exponent, []power{{f.atom, 1}}}, -1)
				parts = append(parts, a.times(polynomial{outer}, a.expand(a.g.Partials(f.atom, []*expr.Node{leaf})[0])))
			}
		}
	}
	return sum(parts...)
}

// integral undoes partial, if each term holds the leaf as a power, or in one simple function.
func (a *algebra) integral(p polynomial, leaf *expr.Node) (integral polynomial, ok bool) {
	for _, m := range p {
		varying := slices.DeleteFunc(slices.Clone(m.powers), func(f power) bool { return !holds(f.atom, leaf) })
		if len(varying) > 1 {
			return nil, false
		}
		f := append(varying, power{leaf, 0})[0]
		inner, primitive := a.primitive(f)
		slope, _, linear := a.expand(inner).linear(leaf)
		if primitive == nil || !linear || len(slope) == 0 {
			return nil, false
		}
		integral = sum(integral, a.divide(primitive, slope).timesTerm(m.times(monomial{1, varying}, -1)))
	}
	return integral, true
}

// primitive integrates a power of an atom by the formula inside it. It is nil if the table has no such row.
func (a *algebra) primitive(f power) (inner *expr.Node, primitive polynomial) {
	g, name := a.g, ""
	if inner = f.atom; f.atom.Kind == expr.Call {
		inner, name = f.atom.Args[0], f.atom.Func.Name
	}
	switch {
	case name == "sqrt":
		f.exponent /= 2
	case name == "^" && f.atom.Args[1].Kind == expr.Const:
		f.exponent *= f.atom.Args[1].Value
	case name == "exp":
		return inner, polynomial{{1 / f.exponent, []power{f}}}
	case name == "sin" && f.exponent == 1:
		return inner, raised(g.Call("cos", inner), 1).scaled(-1)
	case name == "cos" && f.exponent == 1:
		return inner, raised(g.Call("sin", inner), 1)
	case name == "abs" && f.exponent == 1:
		return inner, a.expand(g.Scale(0.5, g.Mul(inner, f.atom)))
	case name != "":
		return inner, nil
	}
	if f.exponent == -1 {
		return inner, raised(g.Call("log", g.Call("abs", inner)), 1)
	}
	return inner, a.expand(g.Pow(inner, g.Const(f.exponent+1))).scaled(1 / (f.exponent + 1))
}
