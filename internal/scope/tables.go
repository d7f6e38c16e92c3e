package scope

import (
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// TableSymbol returns the symbol that makes an interpolant a function of its name.
func TableSymbol(t *expr.Interpolant) Symbol {
	return Symbol{Name: t.Name, Kind: Table, Params: t.Arguments, Table: t}
}

// Covers reports whether a value of an argument lies in a table's range, or within a share of that range of it.
func Covers(t *expr.Interpolant, argument int, value, share float64) bool {
	lo, hi := t.Range(argument)
	return lo-share*(hi-lo) <= value && value <= hi+share*(hi-lo)
}

// TableRounding is the share of its range by which a known argument may pass the end of a table.
const TableRounding = 1e-6

// BeyondTable words the mistake of calling a table with a value that it does not cover.
func BeyondTable(t *expr.Interpolant, argument int, value float64) (cause, remedy string) {
	lo, hi := t.Range(argument)
	return fmt.Sprintf("%s is needed at %s = %.6g, but %s covers only [%.7g, %.7g]", t.Name, t.Arguments[argument], value, t.File, lo, hi),
		"extend the table, which is never extrapolated; or hold its end values with min and max"
}

func (s *Scope) interpolate(n *syntax.Node, t *expr.Interpolant, args []Value) Value {
	for i, arg := range args {
		for _, part := range arg.Parts {
			if part.Kind == expr.Const && !s.untaken && !Covers(t, i, part.Value, TableRounding) {
				cause, remedy := BeyondTable(t, i, part.Value)
				return s.fail(n.Args[i].Start, cause, remedy)
			}
		}
	}
	return s.Each(n, args, func(a []*expr.Node) *expr.Node { return s.Graph.Apply(t.Function(""), a...) })
}

// SteppedTable returns a table that makes a formula jump at its knots as one of the axes varies, or nil.
func SteppedTable(formula *expr.Node, axes []*expr.Node) *expr.Interpolant {
	for _, call := range expr.TableCalls(formula) {
		for i, arg := range call.Args {
			if call.Func.By.Count(i) >= call.Func.Table.Degree() &&
				slices.ContainsFunc(axes, func(axis *expr.Node) bool { return arg.MayVaryAlong(axis.Index) }) {
				return call.Func.Table
			}
		}
	}
	return nil
}
