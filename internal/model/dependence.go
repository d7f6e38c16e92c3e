package model

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Ignores reports whether the formulas are sure not to depend on an axis, as an integral over it does not.
func (f *Func) Ignores(axis int) bool {
	return !slices.ContainsFunc(expr.Sorted(f.formulas, nil), func(n *expr.Node) bool {
		return n.Kind == expr.Field || n.Kind == expr.Axis && n.Index == axis || n.Kind == expr.Recalled && n.Site()[axis] == nil
	})
}

// Unconfined returns the function without the domain's shape if it ignores all of the shape's axes, and else as it is.
func (f *Func) Unconfined() *Func {
	var box []problem.Axis
	for i, a := range f.model.Names.Axes {
		if a.Shape != "" && !f.Ignores(i) {
			return f
		}
		box = append(box, problem.Axis{Lo: a.Lo, Hi: a.Hi, Log: a.Log, Values: a.Values})
	}
	free := *f
	free.model = &Model{Names: problem.Names{Axes: box}}
	return &free
}
