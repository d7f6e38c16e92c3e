package plan

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/expr"
)

// onlyDerivatives reports whether the equation holds no unknown or fitted number outside a derivative.
func (e *surveyed) onlyDerivatives() bool {
	return !slices.ContainsFunc(expr.Leaves(expr.Field, e.residual), func(leaf *expr.Node) bool { return leaf.Order == "" })
}

// faceSparsity returns how many times larger than a condition's patch the narrowest section of the shape's bounds is, or 0 if it lies on none.
func (s *survey) faceSparsity(e *surveyed) float64 {
	patch, points := s.Terms[e.term].Place.Patch, s.points[e.term]
	if patch == nil || patch.Dim() == 0 || len(points) == 0 {
		return 0
	}
	var lengths []float64
	for _, axis := range patch.Body().Frame().Space {
		lengths = append(lengths, 2*halfLength(s.Axes[axis]))
	}
	return floats.Prod(lengths) / slices.Max(lengths) / patch.Measure(points[0][:len(s.Axes)])
}
