package problem

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/words"
)

// TableUse is an argument with which a formula calls a table.
type TableUse struct {
	Table    *expr.Interpolant
	Argument int
	// Value is the argument where the call counts, and the table's first knot in a branch that is not taken.
	Value *expr.Node
}

// TableUses lists those of a formula, which must be a node of g.
func TableUses(g *expr.Graph, formula *expr.Node) (uses []TableUse) {
	if len(expr.TableCalls(formula)) == 0 {
		return nil
	}
	// counts is 0 where a node lies in a branch that is not taken.
	counts, zero := map[*expr.Node]*expr.Node{formula: g.Const(1)}, g.Const(0)
	for _, n := range slices.Backward(expr.Sorted([]*expr.Node{formula}, nil)) {
		for i, arg := range n.Args {
			count := counts[n]
			if n.Calls("if") && i == 1 {
				count = g.If(n.Args[0], count, zero)
			} else if n.Calls("if") && i == 2 {
				count = g.If(n.Args[0], zero, count)
			}
			if n.Kind == expr.Call && n.Func.Table != nil {
				for _, value := range g.AtSomeNodes(g.If(count, arg, g.Const(n.Func.Table.Knots[i][0]))) {
					uses = append(uses, TableUse{n.Func.Table, i, value})
				}
			}
			if other := counts[arg]; other != nil {
				count = g.Add(count, other)
			}
			counts[arg] = count
		}
	}
	return uses
}

// checkTableRanges reports an argument that holds no unknown and leaves its table, with the farthest value that it finds.
func (r *reader) checkTableRanges(formula *expr.Node, a area, tree *syntax.Node) bool {
	for _, use := range TableUses(r.g, formula) {
		if use.Value.Uses(expr.Field) {
			continue
		}
		lo, hi := use.Table.Range(use.Argument)
		p, farthest := r.probe(use.Value), (lo+hi)/2
		for i := range r.draws(p, 400) {
			s := r.draw(a)
			if s == nil {
				break
			}
			s.atEnds = i%2 == 0 && a.test == nil
			if value := s.eval(p)[0]; math.Abs(value-(lo+hi)/2) > math.Abs(farthest-(lo+hi)/2) {
				farthest = value
			}
		}
		if !scope.Covers(use.Table, use.Argument, farthest, scope.TableRounding) {
			cause, remedy := scope.BeyondTable(use.Table, use.Argument, farthest)
			r.FailIn(tree.Start, cause, remedy)
			return false
		}
	}
	return true
}

// checkSteppedTables refuses the derivative of a formula in which a table's own derivative jumps.
func (r *reader) checkSteppedTables(formula *expr.Node, axes []*expr.Node, tree *syntax.Node) bool {
	t := scope.SteppedTable(formula, axes)
	if t == nil {
		return true
	}
	remedy := "give it interpolate: cubic"
	if t.Cubic {
		remedy = "use a smooth formula in its place"
	}
	r.FailIn(tree.Start, fmt.Sprintf("%s needs a derivative of %s beyond the %s, which jumps at each row of %s",
		syntax.Brief(tree.Source), t.Name, words.Ordinal(t.Degree()), t.File), remedy)
	return false
}
