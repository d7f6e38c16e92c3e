package problem

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/geometry"
)

// Place is a part of the domain. The zero value is all of it. Only points in the domain's shape, if it has one, belong to a place.
type Place struct {
	// Bounds narrows some axes, each at most once, and pins those whose Lo equals Hi.
	Bounds []Bound
	// Faces, if any, are pinned axes of which each point lies on exactly one. The
	// boundary of a vector axis is one term of this kind, whatever its dimension.
	Faces []Bound
	// Test, if not nil, is a formula of the axes that is not zero in the place.
	// It holds what Bounds cannot say, and passes a fair share of the points.
	Test *expr.Node
	// Patch, if not nil, is the curve or surface that the place lies on. If it is flat, Bounds pins the axis across it.
	// Where it has no formulas for its normal, equations hold expr.Input leaves for that, indexed by axis.
	Patch *geometry.Patch
	// FillsSide marks a patch that is a whole side of the domain's bounds.
	FillsSide bool
}

// Bound limits an axis to a range.
type Bound struct {
	Axis   int
	Lo, Hi float64
}

func (b Bound) pinned() bool { return b.Lo == b.Hi }

// IsWhole reports whether the place is all of the domain.
func (p Place) IsWhole() bool {
	return len(p.Bounds)+len(p.Faces) == 0 && p.Test == nil && p.Patch == nil
}

func (p Place) isBoundary() bool { return len(p.pins())+len(p.Faces) > 0 || p.Patch != nil }

// Spans reports whether a patch sets the coordinate of an axis.
func (p Place) Spans(axis int) bool {
	return p.Patch != nil && slices.Contains(p.Patch.Body().Frame().Space, axis)
}

// pins returns the coordinates that a place fixes, by axis.
func (p Place) pins() map[int]float64 {
	pins := map[int]float64{}
	for _, b := range p.Bounds {
		if b.pinned() {
			pins[b.Axis] = b.Lo
		}
	}
	return pins
}
