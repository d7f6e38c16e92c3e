package problem

import (
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// shaper is a formula that becomes part of the solution: a guess, a form, a feature or an activation.
type shaper struct {
	what string
	tree *syntax.Node
	// formula has the network's value, if it uses one, as the field after the last unknown.
	formula *expr.Node
	trace   *scope.Trace
}

// shaping reads a single shaper, or returns nil.
func (r *reader) shaping(tree *syntax.Node, what, placeholder string) *expr.Node {
	if v := r.shapings(tree, what, placeholder); r.isScalar(tree, v, what) {
		return v.Parts[0]
	}
	return nil
}

// shapings reads formulas of the axes and, if it is named, of a placeholder, which becomes expr.Input 0.
func (r *reader) shapings(tree *syntax.Node, what, placeholder string) scope.Value {
	// As a field the placeholder has derivatives, which the checks for smoothness need.
	field := r.g.Field(len(r.Unknowns), "")
	var locals map[string]scope.Value
	if placeholder != "" {
		locals = map[string]scope.Value{placeholder: scope.Scalar(field)}
	}
	v, trace := r.lower(tree, locals)
	if !r.free(tree, v, what, expr.Input) {
		return scope.Value{}
	}
	leaves := expr.Leaves(expr.Field, v.Parts...)
	if slices.ContainsFunc(leaves, func(leaf *expr.Node) bool { return leaf.Index == field.Index && leaf != field }) {
		r.FailIn(tree.Start, fmt.Sprintf("%s cannot hold a derivative of %s", what, placeholder), "use "+placeholder+" itself")
		return scope.Value{}
	}
	if placeholder != "" && !slices.Contains(leaves, field) {
		r.FailIn(tree.Start, fmt.Sprintf("%s must depend on %s", what, placeholder), "write it as an expression in "+placeholder)
		return scope.Value{}
	}
	formulas := r.final(v.Parts...)
	v.Parts = r.substitute(expr.Field, formulas, func(leaf *expr.Node) *expr.Node {
		if leaf == field {
			return r.g.Input(0)
		}
		return nil
	})
	if !r.free(tree, v, what, expr.Field) {
		return scope.Value{}
	}
	for _, formula := range formulas {
		r.shapers = append(r.shapers, shaper{what, tree, formula, trace})
	}
	return v
}
