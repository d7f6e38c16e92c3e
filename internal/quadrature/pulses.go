package quadrature

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

// A pulse can be too narrow for any node to hit, and then two rules agree on a wrong value. Its argument is broad, and leads to it.

// A part such as exp(a) or tanh(a) changes only while a is within reach of 0. It is narrow if a goes much further.
const reach, narrowSpan = 30, 4 * reach

// narrowArgument returns that of a pulse or a step, or nil.
func (q *Integrator) narrowArgument(n *expr.Node) *expr.Node {
	if !n.IsPulseOrStep() || n.Uses(expr.Field) {
		return nil
	}
	if lo, hi := q.span(n.Args[0]); !(hi-lo > narrowSpan) {
		return nil
	}
	return n.Args[0]
}

// pulseLevels returns formulas that are zero where a narrow part begins and ends along a variable.
func (q *Integrator) pulseLevels(n, v *expr.Node) (levels []*expr.Node) {
	g, argument := q.g, q.narrowArgument(n)
	if argument == nil {
		return nil
	}
	for _, branch := range q.branches(argument, 1) {
		// A parabola's own reach about its vertex holds whatever other variables add to it.
		slope := g.PartialBy(branch, v)
		if bend := g.PartialBy(slope, v); !bend.Is(0) {
			levels = append(levels, g.Sub(g.Square(slope), g.Scale(2*reach, g.Call("abs", bend))))
		} else if levels = append(levels, g.Add(branch, g.Const(reach))); !n.Calls("exp") {
			levels = append(levels, branch, g.Sub(branch, g.Const(reach)))
		}
	}
	return levels
}

// IsNarrow reports whether a formula has a pulse, or a test that hardly ever switches, along one of some axes.
func (q *Integrator) IsNarrow(formula *expr.Node, axes []int) bool {
	return slices.ContainsFunc(expr.Sorted([]*expr.Node{formula}, nil), func(n *expr.Node) bool {
		if n.Kind != expr.Call || n.Uses(expr.Field, expr.Variable) || !slices.ContainsFunc(axes, n.MayVaryAlong) {
			return false
		}
		if n.Calls("<", "<=") {
			lo, hi := q.span(n)
			return lo == hi
		}
		return q.narrowArgument(n) != nil
	})
}

// couples reports whether a test or a pulse in body holds several of the variables, so that no fixed cuts follow it.
func (q *Integrator) couples(variables []*expr.Node, body *expr.Node) bool {
	return slices.ContainsFunc(expr.Sorted([]*expr.Node{body}, nil), func(n *expr.Node) bool {
		return n.Kind == expr.Call && !n.Uses(expr.Field) && len(among(variables, n)) > 1 && (n.Calls("<", "<=") || q.narrowArgument(n) != nil)
	})
}

// NestedMean is Mean by one variable at a time, so that each line is cut where it should be.
func (q *Integrator) NestedMean(variables []*expr.Node, body *expr.Node) (mean *expr.Node, err error) {
	lines, order := map[*expr.Node]*expr.Node{}, make([]*expr.Node, len(variables))
	for i, v := range variables {
		order[i] = q.Cube(1)[0]
		lines[v] = order[i]
	}
	body = q.replaced(body, lines)
	mean = body
	for i := 0; i < len(order) && err == nil; i++ {
		// The inner lines' own cuts hide a pulse in the mean so far, and so it is looked for in the whole integrand too.
		found := q.zeros(order[i:i+1], mean)
		if i > 0 {
			found = append(found, slices.DeleteFunc(q.zeros(order[i:i+1], body), func(z variableZero) bool {
				return z.singular ||
					slices.ContainsFunc(expr.Leaves(expr.Variable, z.root), func(v *expr.Node) bool { return slices.Contains(order[:i], v) })
			})...)
		}
		var zeros []zero
		for _, z := range found {
			zeros = append(zeros, z.zero)
		}
		mean, err = q.lineMean(order[i], mean, zeros)
	}
	return mean, err
}
