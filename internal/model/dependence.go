package model

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Ignored marks the axes that the formulas are sure not to depend on, as an integral over them does not.
func (f *Func) Ignored() []bool {
	ignored := slices.Repeat([]bool{true}, f.axes)
	for _, n := range expr.Sorted(f.formulas, nil) {
		switch n.Kind {
		case expr.Field:
			return make([]bool, f.axes)
		case expr.Axis:
			ignored[n.Index] = false
		case expr.Recalled:
			site := n.Site()
			for axis := range ignored {
				ignored[axis] = ignored[axis] && site[axis] != nil
			}
		}
	}
	return ignored
}

// Model returns the one whose domain the function has.
func (f *Func) Model() *Model { return f.model }

// Unconfined returns the function without the domain's shape if it ignores all of the shape's axes, and else as it is.
func (f *Func) Unconfined() *Func {
	if !slices.ContainsFunc(f.model.Names.Axes, func(a problem.Axis) bool { return a.Shape != "" }) {
		return f
	}
	var box []problem.Axis
	ignored := f.Ignored()
	for i, a := range f.model.Names.Axes {
		if a.Shape != "" && !ignored[i] {
			return f
		}
		box = append(box, problem.Axis{Name: a.Name, Lo: a.Lo, Hi: a.Hi, Log: a.Log, Values: a.Values})
	}
	free := *f
	free.model = &Model{Names: problem.Names{Axes: box}}
	return &free
}
