package sample

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/geometry"
	"github.com/gridless-pde/gridless/internal/problem"
)

// shaped is what shapes add to a region.
type shaped struct {
	// The mapped axes get their coordinates, from so many of the cube's, by the map of the patch or else of the body.
	mapped    []int
	dimension int
	patch     *geometry.Patch
	body      *geometry.Body
	// confining is nil, or the axes whose shape must be asked whether it holds a point.
	confining []problem.Axis
}

func (r *Region) takeShape(axes []problem.Axis, place problem.Place) {
	r.Stretch, r.patch, r.body = 1, place.Patch, problem.BodyOf(axes)
	switch {
	case r.patch != nil:
		r.mapped, r.dimension = r.patch.Body().Frame().Space, r.patch.Dim()
		if r.Normal = make([]float64, len(r.mapped)); r.body != nil && r.body != r.patch.Body() {
			r.confining = axes
		}
	case r.body == nil:
	case slices.ContainsFunc(place.Bounds, func(b problem.Bound) bool { return axes[b.Axis].Shape != "" }):
		r.confining = axes
	default:
		r.mapped, r.dimension = r.body.Frame().Space, r.body.Shape.Dim()
	}
}

// Boxed returns the region with a cube that fills the bounds of its shape, in which straight lines stay so, and some spots in that cube.
func (r *Region) Boxed(axes []problem.Axis, spots [][]float64) (boxed *Region, moved [][]float64) {
	if r.patch != nil || r.mapped == nil {
		return r, spots
	}
	boxed = new(*r)
	boxed.Free, boxed.mapped, boxed.dimension, boxed.confining, boxed.Stretch = slices.Concat(r.Free, r.mapped), nil, 0, axes, 1
	point := make([]float64, len(axes))
	for _, spot := range spots {
		r.Map(point, spot)
		spot = slices.Clone(spot)
		for i, axis := range r.mapped {
			spot[len(r.Free)+i] = (point[axis] - r.Lo[axis]) / (r.Hi[axis] - r.Lo[axis])
		}
		moved = append(moved, spot)
	}
	return boxed, moved
}

// IsShaped reports whether the place lies in a shape or on a patch.
func (r *Region) IsShaped() bool { return r.body != nil || r.patch != nil }

// mapShape completes a point whose other coordinates are set, and reports whether it lies in or on the shape.
func (r *Region) mapShape(point, unit []float64) bool {
	switch {
	case r.patch != nil:
		var normal geometry.Vec
		normal, r.Stretch = r.patch.Map(point, unit)
		copy(r.Normal, normal[:])
		for _, axis := range r.mapped {
			if r.Lo[axis] == r.Hi[axis] {
				point[axis] = r.Lo[axis]
			}
		}
	case r.mapped != nil:
		r.Stretch = r.body.Map(point, unit)
	}
	return r.Stretch > 0 && problem.InShape(r.confining, point)
}
