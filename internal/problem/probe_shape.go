package problem

import (
	"maps"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/geometry"
)

// cutsShape reports whether a box narrows an axis of the domain's shape, whose own map is then of no use.
func (r *reader) cutsShape(box map[int]Bound) bool {
	body := BodyOf(r.Axes)
	return body != nil && slices.ContainsFunc(body.Frame().Space, func(axis int) bool { return hasKey(box, axis) })
}

// point returns all of the spot's coordinates.
func (s *spot) point() []float64 {
	point := make([]float64, len(s.r.Axes))
	for axis := range point {
		point[axis] = s.value(s.r.g.Axis(axis))
	}
	s.r.effort += len(point)
	return point
}

func (r *reader) spaceLeaves() (axes []*expr.Node) {
	for _, axis := range r.spaceAxes() {
		axes = append(axes, r.g.Axis(axis))
	}
	return axes
}

// moveOnto moves a spot onto an area's patch, or else into the domain's shape.
func (s *spot) moveOnto(a area) {
	const tries, effortOfTry = 100, 50
	r, body := s.r, BodyOf(s.r.Axes)
	if a.patch != nil {
		body = a.patch.Body()
	} else if body == nil || r.cutsShape(a.box) {
		return
	}
	point, density := s.point(), 0.0
	var normal geometry.Vec
	for try := 0; try < tries && density == 0; try++ {
		unit := []float64{r.random.Float64(), r.random.Float64(), r.random.Float64()}
		r.effort += effortOfTry
		if a.patch != nil {
			normal, density = a.patch.Map(point, unit)
		} else {
			density = body.Map(point, unit)
		}
	}
	s.missed, s.patch = density == 0, a.patch
	for k, axis := range body.Frame().Space {
		if b, narrowed := a.box[axis]; narrowed && b.pinned() {
			s.missed = s.missed || max(point[axis]-b.Lo, b.Lo-point[axis]) > r.Axes[axis].closeness(b.Lo)
			point[axis] = b.Lo
		}
		s.values[r.g.Axis(axis)], s.values[r.g.Input(axis)] = point[axis], normal[k]
	}
}

// staysInShape reports whether a spot that was drawn for an area lies in the domain's shape.
func (s *spot) staysInShape(a area) bool {
	if body := BodyOf(s.r.Axes); body != nil && !s.missed && (a.patch == nil && s.r.cutsShape(a.box) || a.patch != nil && a.patch.Body() != body) {
		return InShape(s.r.Axes, s.point())
	}
	return !s.missed
}

// hasLeftShape reports whether a spot whose leaves have been moved is now off its patch, or outside the domain's shape.
func (s *spot) hasLeftShape(moved []*expr.Node) bool {
	onPatch := Place{Patch: s.patch}
	return slices.ContainsFunc(moved, func(leaf *expr.Node) bool { return leaf.Kind == expr.Axis && onPatch.Spans(leaf.Index) }) ||
		BodyOf(s.r.Axes) != nil && !InShape(s.r.Axes, s.point())
}

// meetOnPatches narrows two areas so that a spot of the first lies in both, wherever their boxes meet.
// They share a stretch only if both are on one patch, or neither is on any.
func (r *reader) meetOnPatches(a, b area) (first, second area, stretch, meet bool) {
	switch shared := a.patch.And(b.patch); {
	case a.patch == nil && b.patch == nil:
		return a, b, true, true
	case shared != nil:
		a.patch = shared
		return a, b, true, true
	case a.patch == nil || b.patch == nil:
		if a.patch == nil {
			a, b = b, a
		}
		return a, b, false, true
	case a.fillsSide && b.fillsSide:
		a.patch = nil
		return a, b, false, true
	}
	if a.patch.Body() != b.patch.Body() || a.patch.Varies() || b.patch.Varies() {
		return a, b, false, false
	}
	corners := geometry.Corners([]*geometry.Patch{a.patch, b.patch}, nil)
	i := slices.IndexFunc(corners, func(c geometry.Corner) bool { return c.Patches[0] != c.Patches[1] })
	if i < 0 {
		return a, b, false, false
	}
	a.box, b.box = maps.Clone(a.box), maps.Clone(b.box)
	for k, axis := range a.patch.Body().Frame().Space {
		at := corners[i].At[k]
		if math.Abs(at) < r.Axes[axis].closeness(at) {
			at = 0
		}
		a.box[axis], b.box[axis] = Bound{axis, at, at}, Bound{axis, at, at}
	}
	a.patch, b.patch, a.test, b.test = nil, nil, nil, nil
	return a, b, false, true
}
