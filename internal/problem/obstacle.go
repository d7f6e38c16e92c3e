package problem

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

// applyObstacles joins each inequality at the place domain that bounds an unknown to that unknown's equation. The equation
// then holds where the bound is not touched, and elsewhere pushes the unknown against it: max(a, b) = 0.
func (r *reader) applyObstacles() {
	if !r.soundDomain || !r.soundEquations {
		return
	}
	for _, t := range r.terms[1:] {
		if t.Place.IsWhole() {
			t.statements = slices.DeleteFunc(t.statements, r.applyObstacle)
		}
	}
	r.dropEmptyConditions()
}

func (r *reader) dropEmptyConditions() {
	r.terms = append(r.terms[:1], slices.DeleteFunc(r.terms[1:], func(t *term) bool { return len(t.statements) == 0 })...)
}

// excessOf returns what an inequality keeps from rising above 0, the one unknown that it bounds, and
// the sign of its slope by that unknown. The sign is 0 if the inequality is of another kind.
func (r *reader) excessOf(st statement) (excess, unknown *expr.Node, side float64) {
	if !st.Inequality || st.Residual.IsNonlocal() {
		return nil, nil, 0
	}
	excess = st.Residual.Args[0]
	leaves := slices.DeleteFunc(expr.Leaves(expr.Field, excess), func(leaf *expr.Node) bool { return r.Unknowns[leaf.Index].Fitted })
	if len(leaves) != 1 || leaves[0].Order != "" {
		return nil, nil, 0
	}
	return excess, leaves[0], r.signOf(r.g.Partials(excess, leaves)[0], area{})
}

// applyObstacle reports whether an inequality has become part of an equation.
func (r *reader) applyObstacle(bound statement) bool {
	excess, unknown, side := r.excessOf(bound)
	if side == 0 {
		return false
	}
	for _, order := range []int{2, 1} {
		for i := range r.terms[0].statements {
			st := &r.terms[0].statements[i]
			if sign := r.orientation(st.Residual, unknown.Index, order); sign != 0 {
				st.Residual = r.g.Call("max", r.g.Scale(side*sign, st.Residual), excess)
				st.Text += ", except where " + bound.Text + " is touched"
				return true
			}
		}
	}
	return false
}

// orientation returns the sign that makes an equation grow with a bump in an unknown, as -u_xx and u_t do. It is 0 unless the
// equation has a maximum principle: it is of second order in space and at most first in time, or else only of first order in time.
func (r *reader) orientation(residual *expr.Node, unknown, order int) float64 {
	leaves := slices.DeleteFunc(expr.Leaves(expr.Field, residual), func(leaf *expr.Node) bool { return leaf.Index != unknown })
	time, orders := r.timeAxis(), ordersOf(leaves)
	if orders.total != order || orders.along[time] > 1 {
		return 0
	}
	sign := -1.0
	if order == 1 &&
		!slices.ContainsFunc(r.terms[1:], func(t *term) bool { at, pinned := t.Place.pins()[time]; return pinned && at == r.Axes[time].Hi }) {
		sign = 1 // time runs forward
	}
	leading := slices.DeleteFunc(leaves, func(leaf *expr.Node) bool {
		axes := leaf.Order.Axes()
		return len(axes) != order || axes[0] != axes[order-1] || order == 1 && axes[0] != time
	})
	return sign * r.signOf(r.g.Sum(r.g.Partials(residual, leading)...), area{})
}

// signOf returns the sign that a formula has wherever it is not 0, at random states in an area, or 0 if it has both.
func (r *reader) signOf(formula *expr.Node, a area) (sign float64) {
	p := r.probe(formula)
	for range r.draws(p, 200) {
		switch value := r.spot(a).eval(p)[0]; {
		case value*sign < 0:
			return 0
		case math.Abs(value) > 0:
			sign = math.Copysign(1, value)
		}
	}
	return sign
}
