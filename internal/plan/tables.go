package plan

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

// withinTables holds a table's end values for an unknown that leaves its range on the way to
// the solution. The verdict checks that the solution itself does not.
func (f *formulator) withinTables(residual *expr.Node) *expr.Node {
	if len(f.Problem.Names.Tables) == 0 {
		return residual
	}
	return f.g.Rewrite([]*expr.Node{residual}, func(n *expr.Node) *expr.Node {
		if n.Kind != expr.Call || n.Func.Table == nil || !n.Uses(expr.Field) {
			return nil
		}
		args := slices.Clone(n.Args)
		for i, arg := range args {
			lo, hi := n.Func.Table.Range(i)
			args[i] = f.clamp(f.withinTables(arg), lo, hi)
		}
		return f.g.Like(n, args...)
	})[0]
}
