package problem

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// lower returns the value of a tree, and counts a failure even if its mistake was reported elsewhere.
func (r *reader) lower(tree *syntax.Node, locals map[string]scope.Value) (scope.Value, *scope.Trace) {
	v, trace := r.scope.Lower(tree, locals)
	if tree != nil && v.Failed() {
		r.FailSilently()
	}
	return v, trace
}

// free reports whether v has not failed and holds none of the kinds of leaf. What it is for goes in the message.
func (r *reader) free(tree *syntax.Node, v scope.Value, what string, kinds ...expr.Kind) bool {
	remedy := "use axes and constants only"
	if slices.Contains(kinds, expr.Axis) {
		remedy = "use numbers and fixed constants"
	}
	for _, kind := range kinds {
		switch leaves := expr.Leaves(kind, v.Parts...); {
		case len(leaves) == 0:
			continue
		case kind == expr.Input && v.IsComplex():
			r.FailIn(tree.Start, what+" cannot be complex", "take re(...), im(...) or abs(...) of it")
		case kind == expr.Input:
			r.FailIn(tree.Start, what+" cannot depend on the normal", "use normal and dn in a condition on a boundary only")
		default:
			r.FailIn(tree.Start, what+" cannot depend on "+leafNouns[kind]+" "+r.Print(leaves[0]), remedy)
		}
		return false
	}
	if slices.Contains(kinds, expr.Field) && v.Uses(expr.Mean) {
		r.FailIn(tree.Start, what+" cannot hold an integral, unless that comes to a plain number", "write it in closed form")
		return false
	}
	return !v.Failed()
}

var leafNouns = map[expr.Kind]string{expr.Axis: "the axis", expr.Slot: "the changing constant", expr.Field: "the unknown"}

func (r *reader) isScalar(tree *syntax.Node, v scope.Value, what string) bool {
	if !v.Failed() && !v.IsScalar() {
		r.FailIn(tree.Start, fmt.Sprintf("%s cannot be %s", what, v.Describe()), "give it a single value")
	}
	return v.IsScalar()
}

// literal returns the value of a tree that must not vary.
func (r *reader) literal(tree *syntax.Node, what string) scope.Value {
	if v, _ := r.lower(tree, nil); r.free(tree, v, what, expr.Field, expr.Input, expr.Axis, expr.Slot) {
		return v
	}
	return scope.Value{}
}

func (r *reader) numberOf(tree *syntax.Node, what string) (value float64, ok bool) {
	if v := r.literal(tree, what); r.isScalar(tree, v, what) {
		return v.Parts[0].Value, true
	}
	return 0, false
}

func (r *reader) number(it *document.Item, what string) (value float64, ok bool) {
	return r.numberOf(r.Parse(it), what)
}

// positive returns a number above zero, or 0 if there is none.
func (r *reader) positive(it *document.Item, what string) float64 {
	value, ok := r.number(it, what)
	if ok && value <= 0 {
		r.Fail(it.At, fmt.Sprintf("%s cannot be %s", what, format(value)), "use a number above 0")
		return 0
	}
	return value
}

// count returns a whole number from 1 to most, or 0 if there is none.
func (r *reader) count(it *document.Item, what string, most int) int {
	value, ok := r.number(it, what)
	if ok && (value != math.Trunc(value) || value < 1 || value > float64(most)) {
		r.Fail(it.At, fmt.Sprintf("%s cannot be %.10g", what, value), fmt.Sprintf("use a whole number from 1 to %d", most))
		return 0
	}
	return int(value)
}

// final returns the formulas with each annealed constant at its final value.
func (r *reader) final(nodes ...*expr.Node) []*expr.Node {
	return r.substitute(expr.Slot, nodes, func(slot *expr.Node) *expr.Node { return r.g.Const(r.Annealed[slot.Index].Value) })
}

// substitute replaces the leaves of one kind for which replace returns a node.
func (r *reader) substitute(kind expr.Kind, nodes []*expr.Node, replace func(leaf *expr.Node) *expr.Node) []*expr.Node {
	return r.g.Rewrite(nodes, func(n *expr.Node) *expr.Node {
		switch {
		case !n.Uses(kind):
			return n
		case n.Kind == kind:
			return replace(n)
		}
		return nil
	})
}

// substituteIn is substitute for a single formula.
func (r *reader) substituteIn(formula *expr.Node, kind expr.Kind, replace func(leaf *expr.Node) *expr.Node) *expr.Node {
	return r.substitute(kind, []*expr.Node{formula}, replace)[0]
}
