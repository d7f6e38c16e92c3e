package problem

import (
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// checkFinite samples a formula over an area, but not on the edges of it, and
// reports a part that is not finite whatever the unknowns are.
func (r *reader) checkFinite(formula *expr.Node, a area, tree *syntax.Node, trace *scope.Trace) bool {
	nodes := expr.Sorted([]*expr.Node{formula}, nil)
	index := make(map[*expr.Node]int, len(nodes))
	for i, n := range nodes {
		index[n] = i
	}
	p := r.probe(nodes...)
	slots := expr.Leaves(expr.Slot, formula)
	for i := range p.draws(400) {
		s := r.draw(a)
		if s == nil {
			break
		}
		if s.nearEnds = i%4 == 3; i%2 == 1 {
			for _, slot := range slots {
				s.values[slot] = r.Annealed[slot.Index].From
			}
		}
		values := s.eval(p)
		if culprit := blame(formula, func(n *expr.Node) float64 { return values[index[n]] }, map[*expr.Node]bool{}); culprit != nil {
			r.notFinite(culprit, s, tree, trace)
			return false
		}
	}
	return true
}

func (r *reader) notFinite(culprit *expr.Node, s *spot, tree *syntax.Node, trace *scope.Trace) {
	at, text := r.cite(culprit, tree, trace)
	cause := text + " is not finite"
	if point := s.describe(culprit); point != "" {
		cause += " at " + point
	}
	r.failIn(at, cause, "keep the argument in range over the whole place, or guard it with if(test, a, b)")
}

// blame returns the innermost part of n that is not finite and holds no unknown, or nil.
func blame(n *expr.Node, value func(*expr.Node) float64, seen map[*expr.Node]bool) *expr.Node {
	if finite(value(n)) || seen[n] {
		return nil
	}
	seen[n] = true
	args := n.Args
	if scope.Calls(n, "if") {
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
