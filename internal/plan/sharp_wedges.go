package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/geometry"
	"github.com/gridless-pde/gridless/internal/problem"
)

// wedge is a corner in the plane at which a solution is not smooth: it goes as the distance to a power.
type wedge struct {
	geometry.Corner
	// axes are the two of the plane.
	axes []int
	// cut is a direction out of the domain, and depth how far along it a cut may end, which can be infinite.
	cut   geometry.Vec
	depth float64
	// power is that of Laplace's equation, in coordinates divided by stretch.
	power   float64
	stretch [2]float64
	// jumps is set where two values disagree.
	jumps bool
}

const (
	mostWedges = 8
	// mildestPower is the highest that gets care. From 1 on, the slope is bounded.
	mildestPower = 0.95
)

// plane returns the domain as a body in two space axes, or nil.
func (s *survey) plane() *geometry.Body {
	if body := problem.BodyOf(s.Axes); body != nil {
		if body.Shape.Dim() != 2 {
			return nil
		}
		return body
	}
	var frame geometry.Frame
	var lo, hi []*expr.Node
	for a, axis := range s.Axes {
		frame.Lo, frame.Hi = append(frame.Lo, axis.Lo), append(frame.Hi, axis.Hi)
		if axis.Role == problem.Space {
			frame.Space, lo, hi = append(frame.Space, a), append(lo, s.g.Const(axis.Lo)), append(hi, s.g.Const(axis.Hi))
		}
	}
	isPartial := func(t problem.Term) bool { return len(t.Place.Bounds) > 1 || t.Place.Test != nil }
	if len(lo) != 2 || !slices.ContainsFunc(s.Terms, isPartial) {
		return nil // whole sides of a box meet at right angles, and fronts see to their jumps
	}
	box, err := geometry.Box(lo, hi)
	if err != nil {
		return nil
	}
	body, _ := geometry.NewBody(box, frame) // fails only for ranges too large to matter
	return body
}

// patchOf returns the stretch of a body's boundary that a term lies on at all times, or nil.
func (s *survey) patchOf(body *geometry.Body, place problem.Place) *geometry.Patch {
	space, patch := body.Frame().Space, place.Patch
	var tests []*expr.Node
	for _, b := range place.Bounds {
		switch {
		case !slices.Contains(space, b.Axis):
			return nil
		case place.Patch != nil:
		case b.Lo < b.Hi:
			tests = append(tests, s.g.Less(s.g.Const(b.Lo), s.g.Axis(b.Axis)), s.g.Less(s.g.Axis(b.Axis), s.g.Const(b.Hi)))
		case patch != nil || s.Axes[b.Axis].Periodic:
			return nil
		default:
			for _, p := range body.Boundary() {
				patch = cmp.Or(patch, p.Flat(b.Axis, b.Lo, true))
			}
			if patch == nil {
				return nil
			}
		}
	}
	if patch == nil || patch.Body() != body {
		return nil
	}
	if place.Test != nil {
		tests = append(tests, s.own(place.Test))
	}
	if tests != nil {
		return patch.Passing(s.g.Product(tests...))
	}
	return patch
}

// findWedges returns the sharpest corners, by the angle and by whether the conditions on its two sides are of one kind.
func (s *survey) findWedges(sc Scales, tolerance float64, findJumps bool) []wedge {
	body := s.plane()
	if body == nil || len(s.points[0]) == 0 {
		return nil
	}
	patches := make([]*geometry.Patch, len(s.Terms))
	for t, term := range s.Terms {
		patches[t] = s.patchOf(body, term.Place)
	}
	var found []wedge
	for k := range s.Unknowns {
		stretch, elliptic := s.stretchOf(k, body.Frame().Space, sc)
		if !elliptic {
			continue
		}
		sides, values := s.sidesOf(k, patches)
		for _, c := range s.fixedCorners(sides) {
			w, first, second := wedge{axes: body.Frame().Space, Corner: c, stretch: stretch}, values[c.Patches[0]], values[c.Patches[1]]
			w.power = math.Pi / w.stretched(c)
			if (first == nil) != (second == nil) {
				w.power /= 2
			}
			w.jumps = findJumps && first != nil && second != nil && s.gapAt(body, c.At, first, second) > negligibleFlaw*tolerance*sc.Sizes[k]
			if w.power <= mildestPower || w.jumps {
				found = append(found, w)
			}
		}
	}
	return s.sharpest(body, found)
}

// sidesOf returns the patches with conditions on an unknown, and those conditions that set its value.
func (s *survey) sidesOf(unknown int, patches []*geometry.Patch) (sides []*geometry.Patch, values map[*geometry.Patch]*surveyed) {
	values = map[*geometry.Patch]*surveyed{}
	for _, e := range s.conditions() {
		patch := patches[e.term]
		if patch == nil || !e.holds(unknown) {
			continue
		}
		if !slices.Contains(sides, patch) {
			sides = append(sides, patch)
		}
		if !e.residual.HasDerivative() {
			values[patch] = e
		}
	}
	return sides, values
}

// fixedCorners returns the corners between patches that do not move with a parameter.
func (s *survey) fixedCorners(patches []*geometry.Patch) []geometry.Corner {
	points := s.points[0]
	corners := geometry.Corners(patches, points[0])
	if !slices.ContainsFunc(patches, (*geometry.Patch).Varies) {
		return corners
	}
	others := geometry.Corners(patches, points[len(points)-1])
	return slices.DeleteFunc(corners, func(c geometry.Corner) bool {
		return !slices.ContainsFunc(others, func(other geometry.Corner) bool {
			return distance(c.At, other.At) < 1e-7*c.Patches[0].Body().Bounds().Size()
		})
	})
}

// stretchOf returns the lengths along two axes in which an unknown diffuses alike, and whether it does along both.
func (s *survey) stretchOf(unknown int, space []int, sc Scales) (stretch [2]float64, elliptic bool) {
	for _, e := range s.interior() {
		var sizes [2]float64
		for i, size := range s.sensitivities(e, sc) {
			for k, axis := range space {
				if leaf := e.leaves[i]; leaf.Index == unknown && leaf.Order == expr.OrderOf(axis, axis) {
					sizes[k] = size
				}
			}
		}
		if sizes[0] == 0 || sizes[1] == 0 {
			continue
		}
		// Where unknowns mix in the highest derivatives, as in elasticity, no stretch makes the equation Laplace's.
		if slices.ContainsFunc(e.leaves, func(leaf *expr.Node) bool { return leaf.Index != unknown && leaf.Order.Len() > 1 }) {
			return [2]float64{1, 1}, true
		}
		ratio := math.Pow(sizes[0]/sizes[1], 0.25)
		return [2]float64{ratio, 1 / ratio}, true
	}
	return stretch, false
}

// stretched returns a corner's angle in the wedge's coordinates.
func (w wedge) stretched(c geometry.Corner) float64 {
	turned := func(angle float64) float64 {
		sin, cos := math.Sincos(angle)
		return angle + math.Remainder(math.Atan2(sin/w.stretch[1], cos/w.stretch[0])-angle, 2*math.Pi)
	}
	return turned(c.From+c.Angle) - turned(c.From)
}

// gapAt returns how far two conditions on a value disagree at a position.
func (s *survey) gapAt(body *geometry.Body, at geometry.Vec, a, b *surveyed) float64 {
	first, second := s.prescribed(a), s.prescribed(b)
	if first == nil || second == nil || first == second {
		return 0
	}
	return s.sizeOf(s.atCorner(s.g.Sub(first, second), body.Frame().Space, at), s.points[0], nil)
}

// atCorner returns a formula at a position in the plane.
func (s *survey) atCorner(n *expr.Node, axes []int, at geometry.Vec) *expr.Node {
	for k, axis := range axes {
		n = s.onSide(n, problem.Bound{Axis: axis, Lo: at[k]})
	}
	return n
}
