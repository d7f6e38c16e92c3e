package problem

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/words"
)

// The derivative of a jump is a delta, which differentiating a formula drops. What is left has the
// wrong solutions and a residual of zero, so such a problem is refused, unless an interface matches the jump.

// jump is a switch across which a formula is not continuous, and a spot on it.
type jump struct {
	flipping *expr.Node
	spot     *spot
}

// findJump returns where a formula jumps as one of the axes varies within an area, or nil.
func (r *reader) findJump(formula *expr.Node, axes []*expr.Node, a area) *jump {
	var p probe
	varying := setOf(axes)
	for _, n := range expr.Sorted([]*expr.Node{formula}, nil) {
		if n.Calls("abs") {
			n = r.g.Call("sign", n.Args[0])
		}
		r.effort++
		if !n.Calls("<", "<=", "sign") || r.exhausted() {
			continue
		}
		if !n.Uses(expr.Field) && !slices.ContainsFunc(expr.Leaves(expr.Axis, n), func(axis *expr.Node) bool { return varying[axis] }) {
			continue
		}
		if p.tape == nil {
			p = r.probe(formula)
		}
		// A jump may be confined to a part of its switch, as on the edge of a small square.
		const searches = 48
		for c := range r.crossings(n, a, searches) {
			value := func(offset float64) float64 { return c.at(offset).eval(p)[0] }
			change := func(from, to float64) float64 { return math.Abs(value(to) - value(from)) }
			// A jump exceeds what changes beside it, and is more than rounding.
			beside := change(-1e-6, -resolution) + change(resolution, 1e-6)
			if step := change(-resolution, resolution); step > beside/2 && step > 1e-12*(math.Abs(value(-1))+math.Abs(value(1))) {
				return &jump{n, c.rounded()}
			}
		}
	}
	return nil
}

// describe names a jump, as in "x < 0 switches, at x = 0".
func (r *reader) describe(j *jump, tree *syntax.Node, trace *scope.Trace) string {
	_, text := r.cite(j.flipping, tree, trace)
	text += " switches"
	if j.flipping.Calls("sign") {
		text = syntax.Brief(r.Print(j.flipping.Args[0])) + " changes sign"
	}
	if !j.flipping.Uses(expr.Field) {
		text += ", at " + j.spot.describe(j.flipping)
	}
	return text
}

func (r *reader) checkDerivations(trace *scope.Trace, a area) {
	// Beyond this many, the derivatives that one piece of text takes are those of a long vector, and alike.
	const mostOfOneText = 100
	checked := map[*syntax.Node]int{}
	for _, d := range trace.Derivations() {
		checked[d.Tree]++
		if checked[d.Tree] > mostOfOneText || r.exhausted() {
			continue
		}
		if !r.checkSteppedTables(d.Of, d.Axes, d.Tree) {
			checked[d.Tree] = mostOfOneText
		} else if !r.isMatched(trace, d.Tree) && !r.checkDerivation(d, trace, a) {
			checked[d.Tree] = mostOfOneText
		}
	}
}

// checkDerivation reports whether a derivative crosses no jump.
func (r *reader) checkDerivation(d scope.Derivation, trace *scope.Trace, a area) bool {
	j := r.findJump(d.Of, d.Axes, a)
	if j != nil {
		r.FailIn(d.Tree.Start, fmt.Sprintf("%s differentiates across the jump where %s", syntax.Brief(d.Tree.Source), r.describe(j, d.Tree, trace)),
			"smooth the jump, as with tanh((x - x0)/width); or make what is continuous there, such as the flux, an unknown of its own")
	}
	return j == nil
}

// checkShaper makes sure that a shaper has the derivatives that the equations take of it.
func (r *reader) checkShaper(s shaper, orders derivativeOrders) {
	nodes := expr.Sorted([]*expr.Node{s.formula}, nil)
	if i := slices.IndexFunc(nodes, func(n *expr.Node) bool { return n.Kind == expr.Call && !n.Func.Differentiable(len(n.Args)-1) }); i >= 0 {
		r.FailIn(s.tree.Start, fmt.Sprintf("%s cannot use %s, which has no derivative", s.what, nodes[i].Func.Name), "use a smooth formula")
		return
	}
	if r.exhausted() || !r.checkFinite(s.formula, area{}, s.tree, s.trace) || s.what == anActivation && !r.checkActivationFinite(s) {
		return
	}
	r.checkDerivations(s.trace, area{})
	if !slices.ContainsFunc(nodes, func(n *expr.Node) bool { return n.Calls("<", "<=", "sign", "abs", "min", "max") }) &&
		len(expr.TableCalls(s.formula)) == 0 {
		return
	}
	axes := expr.Leaves(expr.Axis, s.formula)
	if s.formula.Uses(expr.Field) {
		axes = append(axes, r.g.Axis(0))
	}
	for _, axis := range axes {
		// The derivatives below this order must be continuous.
		order := orders.along[axis.Index]
		if s.what == anActivation {
			order = max(orders.total, 1)
		} else if s.what != aFeature && r.Axes[axis.Index].Role != Parameter {
			order = max(order, 2)
		}
		for k, derivative := 0, s.formula; k < order && !r.exhausted() && r.scope.Afford(s.tree, 1); k++ {
			if k > 0 {
				derivative = r.g.Derivative(derivative, axis.Index)
			}
			if !r.checkSteppedTables(derivative, []*expr.Node{axis}, s.tree) {
				return
			}
			if j := r.findJump(derivative, []*expr.Node{axis}, area{}); j != nil {
				r.tooRough(s, j, k, order)
				return
			}
		}
	}
}

func (r *reader) checkActivationFinite(s shaper) bool {
	p := r.probe(s.formula)
	for _, z := range []float64{0, -1, 1, -10, 10} {
		if !num.Finite(p.tape.Eval(func(*expr.Node) float64 { return z })[0]) {
			r.FailIn(s.tree.Start, "the activation is not finite at z = "+format(z), "use one that is finite for every z")
			return false
		}
	}
	return true
}

// tooRough reports that the k-th derivative of a shaper jumps.
func (r *reader) tooRough(s shaper, j *jump, k, order int) {
	flaw := fmt.Sprintf("a jump in its %s derivative", words.Ordinal(k))
	if k < 2 {
		flaw = []string{"a jump", "a kink"}[k]
	}
	switch s.what {
	case anActivation:
		r.FailIn(s.tree.Start, fmt.Sprintf("the activation has %s, so it is too rough for derivatives of %s order", flaw, words.Ordinal(order)),
			"use a smooth one, such as tanh or swish")
	case aFeature:
		r.FailIn(s.tree.Start, fmt.Sprintf("the feature has %s where %s, and the equations differentiate across it",
			flaw, r.describe(j, s.tree, s.trace)), "smooth it, as with tanh((x - x0)/width)")
	default:
		r.FailIn(s.tree.Start, fmt.Sprintf("%s cannot have %s, and this has one where %s", s.what, flaw, r.describe(j, s.tree, s.trace)),
			"smooth it, as with tanh((x - x0)/width); the solution would keep it, and no residual would show it")
	}
}
