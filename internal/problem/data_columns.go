package problem

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// cells gives a number for each row of a file. It is NaN where a cell that it needs is empty.
type cells func(row int) float64

func (c cells) of(rows []int) []float64 {
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i] = c(row)
	}
	return values
}

func (d *dataFile) column(name string) cells {
	values := d.table.Columns[name]
	d.used[name] = true
	return func(row int) float64 { return values[row] }
}

// namesIn returns the names in some trees, and what those such as B_x may be derivatives of.
func namesIn(trees []*syntax.Node) (names []string) {
	for _, tree := range trees {
		if tree == nil {
			continue
		}
		if tree.Kind == syntax.Name {
			names = append(names, tree.Text)
			if cut := strings.LastIndex(tree.Text, "_"); cut > 0 {
				names = append(names, tree.Text[:cut])
			}
		}
		names = append(names, namesIn(tree.Args)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// columnOf returns the name of the file's column for an unknown or its derivative, or nothing.
func (r *reader) columnOf(d *dataFile, leaf *expr.Node) string {
	if leaf.Kind != expr.Field || leaf.Index >= len(r.Unknowns) {
		return ""
	}
	names := []string{r.Print(leaf)}
	if leaf.Order == "" {
		names = r.columnNames(leaf.Index)
	}
	if i := slices.IndexFunc(names, func(name string) bool { return hasKey(d.table.Columns, name) }); i >= 0 {
		return names[i]
	}
	return ""
}

// computedColumn evaluates a tree in which names stand for the file's columns. A definition
// that has none stands for its formula. The result is nil if the tree is, or after a mistake.
func (r *reader) computedColumn(d *dataFile, tree *syntax.Node) cells {
	locals, inputs := map[string]scope.Value{}, map[*expr.Node]string{}
	for _, name := range namesIn([]*syntax.Node{tree}) {
		if symbol := r.scope.Find(name); hasKey(d.table.Columns, name) &&
			(symbol == nil || symbol.Kind != scope.Axis && symbol.Kind != scope.Constant) {
			leaf := r.g.Field(len(r.Unknowns)+len(locals), "")
			locals[name], inputs[leaf] = scope.Scalar(leaf), name
		}
	}
	v, _ := r.lower(tree, locals)
	if !r.isPointwise(tree, v, "a formula of columns") || !r.isScalar(tree, v, "a formula of columns") {
		return nil
	}
	formula, columns := r.final(v.Parts[0])[0], map[*expr.Node]cells{}
	for _, leaf := range expr.Leaves(expr.Field, formula) {
		name, isLocal := inputs[leaf]
		if !isLocal {
			name = r.columnOf(d, leaf)
		}
		if name == "" {
			r.FailIn(tree.Start, fmt.Sprintf("%s has no column %s, nor those to work it out from", d.file.Text, syntax.Brief(tree.Source)),
				listColumns(d.table))
			return nil
		}
		columns[leaf] = d.column(name)
	}
	for _, leaf := range expr.Leaves(expr.Axis, formula) {
		columns[leaf] = d.column(r.Axes[leaf.Index].Name)
		if hasKey(d.pins, leaf.Index) {
			columns[leaf] = func(int) float64 { return d.pins[leaf.Index] }
		}
	}
	if formula.Kind == expr.Field {
		return columns[formula]
	}
	tape := expr.NewTape(formula)
	return func(row int) float64 {
		return tape.Eval(func(leaf *expr.Node) float64 { return columns[leaf](row) })[0]
	}
}

// isPointwise reports whether a value has not failed, and follows from the solution at one point.
func (r *reader) isPointwise(tree *syntax.Node, v scope.Value, what string) bool {
	if slices.ContainsFunc(v.Parts, (*expr.Node).IsNonlocal) {
		r.FailIn(tree.Start, what+" cannot hold an integral or a value at another place", "make that an unknown with an equation of its own")
		return false
	}
	return r.free(tree, v, what, expr.Input)
}
