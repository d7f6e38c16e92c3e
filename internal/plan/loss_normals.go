package plan

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// normalIndex returns where a point on a patch of the domain's shape has the component of its normal that a placeholder stands for.
func normalIndex(axes []problem.Axis, placeholder *expr.Node) int {
	return len(axes) + 1 + slices.Index(problem.BodyOf(axes).Frame().Space, placeholder.Index)
}

// normalAt returns a component of a surveyed point's normal, or NaN if it lies on no patch.
func (s *survey) normalAt(point []float64, placeholder *expr.Node) float64 {
	if len(point) == len(s.Axes) {
		return math.NaN()
	}
	return point[normalIndex(s.Axes, placeholder)]
}

// withCarriedNormal makes the points of a term carry the normal, if a residual has placeholders for it.
func (f *formulator) withCarriedNormal(term *Term, residual *expr.Node) *expr.Node {
	if term.Place.Patch == nil || !residual.Uses(expr.Input) {
		return residual
	}
	term.Normals = term.Place.Patch.Dim() + 1
	return f.g.Substitute(residual, expr.Input, func(leaf *expr.Node) *expr.Node { return f.g.Axis(normalIndex(f.Axes, leaf)) })
}

// hasPatches reports whether any of the terms lies on a curve or a surface of a shape.
func hasPatches(terms []problem.Term) bool {
	return slices.ContainsFunc(terms, func(t problem.Term) bool { return t.Place.Patch != nil })
}
