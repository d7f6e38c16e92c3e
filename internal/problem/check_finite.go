package problem

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// checkFinite samples a formula over an area, but not on the edges of it, and
// reports a part that is not finite whatever the unknowns are.
func (r *reader) checkFinite(formula *expr.Node, a area, tree *syntax.Node, trace *scope.Trace) bool {
	nodes := expr.Sorted([]*expr.Node{formula}, nil)
	if !slices.ContainsFunc(nodes, func(n *expr.Node) bool { return n.Kind == expr.Call || n.Kind == expr.Div }) {
		return true
	}
	if !r.checkTableRanges(formula, a, tree) {
		return false
	}
	index := make(map[*expr.Node]int, len(nodes))
	for i, n := range nodes {
		index[n] = i
	}
	p := r.probe(nodes...)
	slots := expr.Leaves(expr.Slot, formula)
	for i := range r.draws(p, 400) {
		s := r.draw(a)
		if s == nil {
			break
		}
		s.nearEnds = i%4 == 3
		if i%2 == 1 {
			for _, slot := range slots {
				s.values[slot] = r.Annealed[slot.Index].From
			}
		}
		if formula.Uses(expr.Variable) {
			p.tape.Variable = r.quadrature().Draw()
		}
		values := s.eval(p)
		if culprit := blame(formula, func(n *expr.Node) float64 { return values[index[n]] }, map[*expr.Node]bool{}); culprit != nil {
			r.notFinite(culprit, s, tree, trace)
			return false
		}
	}
	whole := r.probe(formula)
	for _, n := range nodes {
		if n.Kind == expr.Div && !n.Args[1].Uses(expr.Field) {
			if s := r.findPole(whole, n.Args[1], a); s != nil {
				r.notFinite(n, s, tree, trace)
				return false
			}
		}
	}
	return true
}

// findPole looks, where a factor of a divisor changes sign, for a spot that a formula grows without bound towards.
func (r *reader) findPole(formula probe, divisor *expr.Node, a area) *spot {
	for _, factor := range expr.Factors(divisor) {
		if !factor.Uses(expr.Axis) {
			continue
		}
		for c := range r.crossings(r.g.Less(factor, r.g.Const(0)), a, 2) {
			size := func(offset float64) float64 { return math.Abs(c.at(offset).eval(formula)[0]) }
			if size(1e-7) > 30*size(1e-5) && size(1e-5) > 30*size(1e-3) {
				return c.rounded()
			}
		}
	}
	return nil
}

func (r *reader) notFinite(culprit *expr.Node, s *spot, tree *syntax.Node, trace *scope.Trace) {
	at, text := r.cite(culprit, tree, trace)
	cause := text + " is not finite"
	if point := s.describe(culprit); point != "" {
		cause += " at " + point
	}
	r.FailIn(at, cause, "keep the argument in range over the whole place, or guard it with if(test, a, b)")
}

// blame returns the innermost part of n that is not finite and holds no unknown, or nil.
func blame(n *expr.Node, value func(*expr.Node) float64, seen map[*expr.Node]bool) *expr.Node {
	if num.Finite(value(n)) || seen[n] {
		return nil
	}
	seen[n] = true
	args := n.Args
	if n.Calls("if") {
		args = args[2:]
		if value(n.Args[0]) != 0 {
			args = n.Args[1:2]
		}
	}
	for _, arg := range args {
		if culprit := blame(arg, value, seen); culprit != nil {
			return culprit
		}
	}
	if n.Uses(expr.Field) && !(n.Kind == expr.Div && !n.Args[1].Uses(expr.Field) && value(n.Args[1]) == 0) {
		return nil
	}
	return n
}

// cite returns where a part of a formula was typed, and how. For a part that was derived it returns the start of the tree.
func (r *reader) cite(n *expr.Node, tree *syntax.Node, trace *scope.Trace) (syntax.Pos, string) {
	if origin := trace.Origin(n); origin != nil {
		return origin.Start, syntax.Brief(origin.Source)
	}
	return tree.Start, syntax.Brief(r.Print(n))
}
