package problem

import (
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/words"
)

// join is a condition across a border. One of the file's takes the place of the defaults that have its order and share an unknown with it.
type join struct {
	Equation
	// order counts the derivatives across space in what it matches: 0 for a value, and 1 for a flux.
	order    int
	unknowns []int
}

func (j join) replaces(other join) bool {
	return j.order == other.order && slices.ContainsFunc(j.unknowns, func(k int) bool { return slices.Contains(other.unknowns, k) })
}

func (r *reader) isShared(b *border, unknown int) bool {
	return r.Unknowns[unknown].Pieces != nil && r.livesIn(unknown, b.sides[0]) && r.livesIn(unknown, b.sides[1])
}

// sharedIn returns the leaves of a formula whose unknowns exist on both sides of a border, and those unknowns.
func (r *reader) sharedIn(b *border, formula *expr.Node) (leaves []*expr.Node, unknowns []int) {
	for _, leaf := range expr.Leaves(expr.Field, formula) {
		if r.isShared(b, leaf.Index) {
			leaves, unknowns = append(leaves, leaf), append(unknowns, leaf.Index)
		}
	}
	return leaves, unknowns
}

// givenJoin works out what a condition of the file, with its two sides, takes the place of.
func (r *reader) givenJoin(b *border, st statement, parts [2]*expr.Node) join {
	left, inLeft := r.sharedIn(b, parts[0])
	right, inRight := r.sharedIn(b, parts[1])
	j := join{Equation: st.Equation, unknowns: slices.Concat(inLeft, inRight)}
	switch all := slices.Concat(left, right); {
	case left != nil && right != nil:
		j.order = min(r.highestSpaceOrder(left...), r.highestSpaceOrder(right...))
	case slices.ContainsFunc(expr.Leaves(expr.Field, parts[:]...), func(leaf *expr.Node) bool { return !slices.Contains(all, leaf) && !r.Unknowns[leaf.Index].Fitted }):
		j.unknowns = nil // it is a condition on the others
	case r.highestSpaceOrder(all...) == 0:
		j.order = 1 // the flux is whatever keeps the value there
	default:
		r.Fail(st.Position, fmt.Sprintf("%s exists on both sides, and this condition holds it on one only", r.Unknowns[j.unknowns[0]].Name),
			"put the first shape's side on the left and the second's on the right, as in 2*dn(u) = 5*dn(u); or give each shape an unknown of its own, with in")
	}
	return j
}

// joinMaterials completes the conditions on each border.
func (r *reader) joinMaterials() {
	if r.materials == nil || !r.soundUnknowns {
		return
	}
	balances := r.takeBalances()
	if len(r.unmatched) > 0 {
		return // the check of derivatives names them
	}
	for _, b := range r.borders {
		joins := r.withGiven(b, slices.Concat(r.commonJoins(b, balances), r.pairedJoins(b, balances)))
		made := Interface{Term: Term{Name: b.name, Place: b.Place}, Sides: b.sides}
		for _, j := range joins {
			made.Equations = append(made.Equations, j.Equation)
		}
		r.noteKinks(b, joins)
		r.warnOfLooseEnds(b)
		if joins != nil {
			r.Interfaces = append(r.Interfaces, made)
		}
	}
}

func (r *reader) withGiven(b *border, defaults []join) []join {
	kept := slices.DeleteFunc(slices.Clone(defaults), func(d join) bool {
		return slices.ContainsFunc(b.given, func(j join) bool { return j.replaces(d) })
	})
	if len(kept)+len(b.given) < len(defaults) {
		r.Fail(b.given[0].Position, fmt.Sprintf("%s %s take the place of %d",
			words.Count(len(b.given), "condition"), b.name, len(defaults)-len(kept)), "give one for each component")
	}
	return append(kept, b.given...)
}

// canMatch reports whether continuity follows from an equation as its balance says.
// In a plane or in space that takes an equation of at most second order, with all second derivatives of each unknown that has one.
func (r *reader) canMatch(st statement, found balance) bool {
	space := r.spaceAxes()
	if len(space) > 1 && (r.highestSpaceOrder(st.Residual) > 2 || !r.hasAllSeconds(st.Residual, slices.DeleteFunc(space, r.runsAlong))) {
		return false
	}
	return !slices.ContainsFunc(found.flows, func(f flow) bool {
		return r.highestSpaceOrder(f.factor) > 0 && slices.ContainsFunc(r.jumping, func(d scope.Derivation) bool { return d.Of == f.of })
	})
}

// hasAllSeconds reports whether the equations take the second derivative along each of the axes, of every unknown that has any in a formula.
func (r *reader) hasAllSeconds(formula *expr.Node, axes []int) bool {
	taken := setOf(fields(r.terms[0]))
	return !slices.ContainsFunc(expr.Leaves(expr.Field, formula), func(leaf *expr.Node) bool {
		return r.spaceOrder(leaf) == 2 && slices.ContainsFunc(axes, func(axis int) bool {
			return !taken[r.g.Field(leaf.Index, expr.OrderOf(axis, axis))]
		})
	})
}

// runsAlong reports whether every border is parallel to an axis.
func (r *reader) runsAlong(axis int) bool {
	return !slices.ContainsFunc(r.borders, func(b *border) bool { return b.normal[axis] != nil && !b.normal[axis].Is(0) })
}

// newJoin returns the default that a residual states, unless it says nothing.
func (r *reader) newJoin(b *border, st statement, what string, residual *expr.Node, matched ...*expr.Node) []join {
	if !residual.Uses(expr.Field) {
		return nil
	}
	text := what + " is continuous"
	leaves, unknowns := r.sharedIn(b, r.g.Sum(matched...))
	return []join{{Equation{Name: text, Text: text, Position: st.Position, Residual: residual}, r.highestSpaceOrder(leaves...), unknowns}}
}

func (r *reader) continuity(b *border, st statement, of *expr.Node) []join {
	return r.newJoin(b, st, syntax.Brief(r.Print(of)), r.g.Sub(r.onSide(b, 0, of), r.onSide(b, 1, of)), of)
}

// commonJoins returns what follows from the equations that hold on both sides of a border.
func (r *reader) commonJoins(b *border, balances []balance) (joins []join) {
	g := r.g
	var continuous []*expr.Node
	var common []int
	for i, st := range r.terms[0].statements {
		if !r.appliesIn(st, b.sides[0]) || !r.appliesIn(st, b.sides[1]) {
			continue
		}
		common = append(common, i)
		if !r.canMatch(st, balances[i]) {
			r.Unsupported(st.Position, "an equation of this kind across materials",
				"give each material an unknown of its own with in, and join them with between")
		}
		for _, of := range balances[i].continuous {
			if !slices.Contains(continuous, of) {
				continuous, joins = append(continuous, of), append(joins, r.continuity(b, st, of)...)
			}
		}
	}
	// An unknown that each side has its own equation for is continuous too.
	for k := range r.Unknowns {
		if r.isShared(b, k) && r.ownEquation(b, 0, k) >= 0 {
			continuous = append(continuous, g.Field(k, ""))
		}
	}
	for _, i := range common {
		var terms, matched []*expr.Node
		for _, f := range balances[i].flows {
			_, of := expr.Split(f.of)
			jumps := slices.ContainsFunc(expr.Leaves(expr.Field, of), func(leaf *expr.Node) bool { return !slices.Contains(continuous, leaf) }) ||
				r.switches(of) != nil
			if normal := b.normal[f.axis]; normal != nil && !normal.Is(0) && jumps && !slices.Contains(continuous, of) {
				factor := g.Scale(0.5, g.Add(r.onSide(b, 0, f.factor), r.onSide(b, 1, f.factor)))
				terms, matched = append(terms, g.Product(factor, normal, g.Sub(r.onSide(b, 0, f.of), r.onSide(b, 1, f.of)))),
					append(matched, g.Square(f.of))
			}
		}
		st := r.terms[0].statements[i]
		joins = append(joins, r.newJoin(b, st, "the flux of "+syntax.Brief(st.Name), g.Sum(terms...), matched...)...)
	}
	return joins
}

// warnOfLooseEnds names an unknown of second order that ends at a border with no condition.
func (r *reader) warnOfLooseEnds(b *border) {
	for _, leaf := range fields(r.terms[0]) {
		if u := r.Unknowns[leaf.Index]; r.soundConditions && r.spaceOrder(leaf) > 1 &&
			r.livesIn(leaf.Index, b.sides[0]) != r.livesIn(leaf.Index, b.sides[1]) && !b.used[leaf.Index] {
			r.Warn(u.Position, fmt.Sprintf("%s has no condition where %s ends inside the domain", u.Name, u.In),
				"give it one under between; without it the solution may not be unique")
		}
	}
}

// takeBalances returns that of each equation, and notes the jumps that they do not account for.
func (r *reader) takeBalances() (balances []balance) {
	balancer, accounted := r.newBalancer(r.jumping), make([]bool, len(r.jumping))
	r.unmatched = map[*syntax.Node]bool{}
	for _, st := range r.terms[0].statements {
		found := balancer.balance(st.Residual)
		for i, d := range r.jumping {
			if held, plainly := balancer.holds(d); held && plainly && r.canMatch(st, found) {
				accounted[i] = true
			} else if held {
				r.unmatched[d.Tree] = true
			}
		}
		balances = append(balances, found)
	}
	for i, d := range r.jumping {
		jumpsWithin := func(m *material) bool {
			return r.findJump(r.withSwitches(d.Of, r.fixed, m.sample), d.Axes, area{}) != nil
		}
		if !accounted[i] || slices.ContainsFunc(r.materials, jumpsWithin) {
			r.unmatched[d.Tree] = true
		}
	}
	return balances
}

// isMatched reports whether interfaces take care of the jumps that a derivative in the equations crosses.
func (r *reader) isMatched(trace *scope.Trace, tree *syntax.Node) bool {
	return r.unmatched != nil && !r.unmatched[tree] &&
		slices.ContainsFunc(r.terms[0].statements, func(st statement) bool { return st.trace == trace }) &&
		slices.ContainsFunc(r.jumping, func(d scope.Derivation) bool { return d.Tree == tree })
}
