package classic

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// balance is an equation on its way to the form dt(under[t]) + dx(under[x]) + rest + plain = 0.
type balance struct {
	*Laws
	typed []expr.Derivation
	under map[int]*expr.Node
	rest  polynomial
	// plain holds terms with no derivative as they were typed, since expanding them can lose digits.
	plain *expr.Node
}

func (l *Laws) readEquations() error {
	typed := slices.DeleteFunc(slices.Clone(l.problem.Derivations), func(d expr.Derivation) bool { return d.Axis != l.x.Index && d.Axis != l.t.Index })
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
	// What is typed as a derivative keeps its form, which is short, and may have no integral that polynomials find.
	divergence := b.g.AsDivergence(residual, b.typed, b.adopt)
	maps.Copy(b.under, divergence.Under)
	for _, term := range divergence.Rest {
		b.keep(term)
	}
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
	if !linear || !found || formula.MayJumpAlong(axis) {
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
