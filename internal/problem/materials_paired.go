package problem

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// An unknown may have one equation in one material, and another in the next. The two are then paired, to find the flux of each.

// ownEquation returns which of the equations that hold on one side only is of second order in an unknown, or -1 unless just one is.
func (r *reader) ownEquation(b *border, side, unknown int) int {
	own := -1
	for i, st := range r.terms[0].statements {
		if r.appliesIn(st, b.sides[side]) && !r.appliesIn(st, b.sides[1-side]) && r.diffusion(st, unknown) != nil {
			if own >= 0 || r.highestSpaceOrder(st.Residual) > 2 {
				return -1
			}
			own = i
		}
	}
	return own
}

// diffusion returns the sum of the coefficients of an unknown's second derivatives along the space axes, or nil if it has none.
func (r *reader) diffusion(st statement, unknown int) *expr.Node {
	var seconds []*expr.Node
	for _, axis := range r.spaceAxes() {
		seconds = append(seconds, r.g.Field(unknown, expr.OrderOf(axis, axis)))
	}
	if sum := r.g.Sum(r.g.Partials(st.Residual, seconds)...); !sum.Is(0) {
		return sum
	}
	return nil
}

// pairedJoins matches the value and the flux of each unknown that has one equation behind a border and another ahead.
func (r *reader) pairedJoins(b *border, balances []balance) (joins []join) {
	statements := r.terms[0].statements
	var covered []*expr.Node
	for k, u := range r.Unknowns {
		own := [2]int{r.ownEquation(b, 0, k), r.ownEquation(b, 1, k)}
		if !r.isShared(b, k) || min(own[0], own[1]) < 0 {
			continue
		}
		st, field := statements[own[1]], r.g.Field(k, "")
		fluxes := [2]*expr.Node{r.conormal(b, 0, own[0], balances[own[0]], k), r.conormal(b, 1, own[1], balances[own[1]], k)}
		flux := r.newJoin(b, st, "the flux of "+u.Name, r.g.Sub(r.onSide(b, 0, fluxes[0]), r.onSide(b, 1, fluxes[1])), r.g.Square(fluxes[0]))
		joins, covered = slices.Concat(joins, r.continuity(b, st, field), flux), append(covered, statements[own[0]].Residual, st.Residual)
		isGiven := slices.ContainsFunc(b.given, func(j join) bool { return flux != nil && j.replaces(flux[0]) })
		if !isGiven && !(r.showsFlux(statements[own[0]].tree) && r.showsFlux(st.tree)) {
			leading := [2]*expr.Node{r.diffusion(statements[own[0]], k), r.diffusion(st, k)}
			if r.g.Square(leading[0]) != r.g.Square(leading[1]) {
				r.Warn(st.Position, fmt.Sprintf("the flux of %s that is matched from %s to %s is read off the second derivatives of their equations",
					u.Name, r.materials[b.sides[0]].name, r.materials[b.sides[1]].name),
					fmt.Sprintf("if either has been divided by a factor such as a heat capacity, that is the wrong flux; write both with div(k*grad(%s)), or give the condition under between", u.Name))
			}
		}
	}
	for _, st := range statements {
		if r.appliesIn(st, b.sides[0]) && r.appliesIn(st, b.sides[1]) {
			covered = append(covered, st.Residual)
		}
	}
	r.checkJoined(b, covered)
	return joins
}

// checkJoined refuses an unknown whose derivatives across a border are in no covered equation, and in none of the file's conditions there.
func (r *reader) checkJoined(b *border, covered []*expr.Node) {
	statements := r.terms[0].statements
	for _, side := range b.sides {
		if !slices.ContainsFunc(statements, func(st statement) bool { return r.appliesIn(st, side) }) {
			return // the count of equations says so
		}
	}
	for _, st := range statements {
		for _, leaf := range expr.Leaves(expr.Field, st.Residual) {
			isCovered := slices.ContainsFunc(expr.Leaves(expr.Field, covered...), func(other *expr.Node) bool {
				return other.Index == leaf.Index && r.spaceOrder(other) >= r.spaceOrder(leaf)
			})
			if isCovered || b.used[leaf.Index] || r.spaceOrder(leaf) == 0 || !r.isShared(b, leaf.Index) {
				continue
			}
			if name := r.Unknowns[leaf.Index].Name; r.appliesIn(st, b.sides[0]) != r.appliesIn(st, b.sides[1]) {
				r.Fail(st.Position, fmt.Sprintf("nothing joins %s %s, where its equation changes", name, b.name),
					fmt.Sprintf("add conditions under between, with the first shape's side on the left, as in %s = %[1]s", name))
				return
			}
		}
	}
}

// conormal returns the flux across a border that an equation of second order in an unknown implies, with the sign of the unknown's slope.
func (r *reader) conormal(b *border, side, equation int, found balance, unknown int) *expr.Node {
	st, s := r.terms[0].statements[equation], r.spot(area{})
	diffusion := r.diffusion(st, unknown)
	for axis, at := range b.pairs[0][side] {
		s.values[r.g.Axis(axis)] = at
	}
	for _, leaf := range expr.Leaves(expr.Field, diffusion) {
		s.values[leaf] = min(max(1, r.Unknowns[leaf.Index].Min), r.Unknowns[leaf.Index].Max)
	}
	var terms []*expr.Node
	for _, f := range found.flows {
		// A bare slope is convection, unless it is that of something like a pressure.
		isSlope := f.of.IsLeaf() && r.spaceOrder(f.of) == 0
		isPressure := f.factor.Kind == expr.Const && !slices.ContainsFunc(fields(r.terms[0]), func(leaf *expr.Node) bool {
			return leaf.Index == f.of.Index && r.spaceOrder(leaf) > 1
		})
		if normal := b.normal[f.axis]; normal != nil && (!isSlope || isPressure) {
			terms = append(terms, r.g.Product(f.factor, normal, f.of))
		}
	}
	if s.eval(r.probe(diffusion))[0] < 0 {
		return r.g.Neg(r.g.Sum(terms...))
	}
	return r.g.Sum(terms...)
}

// showsFlux reports whether an equation has a term that is typed as the derivative of a flux, with no factor before it.
func (r *reader) showsFlux(tree *syntax.Node) bool {
	if tree.Kind == syntax.Call {
		symbol := r.scope.Find(strings.TrimPrefix(tree.Text, "d"))
		return tree.Text == "div" || symbol != nil && symbol.Kind == scope.Axis && symbol.Name != "t"
	}
	return (tree.Kind == syntax.Sum || tree.Kind == syntax.Relation || tree.Is("neg")) && slices.ContainsFunc(tree.Args, r.showsFlux)
}
