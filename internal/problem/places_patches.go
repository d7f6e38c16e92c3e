package problem

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/geometry"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// nudge is the share of the domain's extent by which a point steps off a surface, to see what lies beside it.
const nudge = 1e-7

// present appends a patch unless nothing is left of it.
func present(patches []*geometry.Patch, p *geometry.Patch) []*geometry.Patch {
	if p == nil {
		return patches
	}
	return append(patches, p)
}

func flatParts(patches []*geometry.Patch, axis int, value float64) (flats []*geometry.Patch) {
	for _, p := range patches {
		flats = present(flats, p.Flat(axis, value, true))
	}
	return flats
}

// boundaryPatches returns the boundary of the domain's shape, without the seams of periodic axes.
func (r *reader) boundaryPatches() []*geometry.Patch {
	body := BodyOf(r.Axes)
	if body == nil || r.boundary != nil {
		return r.boundary
	}
	for _, p := range body.Boundary() {
		for _, axis := range body.Frame().Space {
			if a := r.Axes[axis]; a.Periodic {
				p = p.Flat(axis, a.Lo, false).Flat(axis, a.Hi, false)
			}
		}
		r.boundary = present(r.boundary, p)
	}
	return r.boundary
}

// patchesWithout returns what the places leave of the shape's boundary. Edges and instants take nothing from it.
func (r *reader) patchesWithout(places []Place) (clauses []clause) {
	var taken []*geometry.Patch
	for _, place := range places {
		place.Bounds = slices.DeleteFunc(slices.Clone(place.Bounds), func(b Bound) bool { return place.Spans(b.Axis) })
		if tests := r.testsOf(place); len(place.pins())+len(place.Faces) > 0 {
			continue
		} else if len(tests) > 0 {
			place.Patch = place.Patch.Passing(r.g.Product(tests...))
		}
		taken = present(taken, place.Patch)
	}
	for _, p := range r.boundaryPatches() {
		for _, other := range taken {
			p = p.Without(other)
		}
		if p != nil {
			clauses = append(clauses, clause{patch: p})
		}
	}
	return clauses
}

// boundaryOn returns the part of the domain's boundary that lies on a named shape, or on a named group of a mesh.
func (r *reader) boundaryOn(tree *syntax.Node) (clauses []clause) {
	name := tree.Text
	var body *geometry.Body
	if r.shapes[name] != nil {
		if body = r.bodyOf(tree); body == nil {
			return nil
		}
	}
	for _, c := range r.boundaryWithout(nil) {
		switch p := c.patch; {
		case p != nil && (p.Group == name || body != nil && (body == p.Body() || strings.HasPrefix(p.Name+" ", name+" "))):
		case body == nil:
			continue
		case p != nil && body.Shape.Dim() == p.Dim()+1:
			if c.patch = p.On(body); c.patch == nil {
				continue
			}
		default:
			if c = r.sideOn(c, body); c.tests == nil {
				continue
			}
		}
		clauses = append(clauses, c)
	}
	return clauses
}

// sideOn narrows a face of the boundary by a test for where a body of other axes ends. It gives no test if there is no formula for that.
func (r *reader) sideOn(c clause, body *geometry.Body) clause {
	inside := body.Indicator(r.g)
	if inside == nil || c.sides != nil {
		return clause{}
	}
	f, _ := r.face(c, "")
	normal := r.normal(f.Place)
	if differs := r.g.Sub(r.nudged(inside, normal, 1), r.nudged(inside, normal, -1)); !differs.Uses(expr.Input) {
		c.tests = []*expr.Node{r.g.Square(differs)}
	}
	return c
}

// nudged returns a formula a little way along a direction, or against it.
func (r *reader) nudged(formula *expr.Node, direction map[int]*expr.Node, sign float64) *expr.Node {
	return r.substituteIn(formula, expr.Axis, func(axis *expr.Node) *expr.Node {
		if component := direction[axis.Index]; component != nil {
			return r.g.Add(axis, r.g.Scale(sign*r.nudgeLength(), component))
		}
		return nil
	})
}

func (r *reader) nudgeLength() float64 {
	shortest := math.Inf(1)
	for _, axis := range r.spaceAxes() {
		shortest = min(shortest, r.Axes[axis].Hi-r.Axes[axis].Lo)
	}
	return nudge * shortest
}

func (r *reader) meshGroups() []string {
	if body := BodyOf(r.Axes); body != nil {
		return body.Shape.Groups()
	}
	return nil
}

// onPatches settles what a clause means on a shape. One that pins a single axis of
// the shape is the boundary that lies in that plane or, if there is none, a cut through the shape.
func (r *reader) onPatches(c clause) (clauses []clause) {
	body, patches := BodyOf(r.Axes), r.boundaryPatches()
	if c.patch != nil {
		body, patches = c.patch.Body(), []*geometry.Patch{c.patch}
	} else if body == nil {
		return []clause{c}
	}
	space := body.Frame().Space
	pinned := slices.DeleteFunc(slices.Clone(space), func(axis int) bool { return !hasKey(c.pins, axis) })
	for _, axis := range pinned {
		patches = flatParts(patches, axis, c.pins[axis])
	}
	if c.patch == nil && (len(pinned) != 1 || patches == nil) {
		return []clause{c}
	}
	for _, p := range patches {
		for _, test := range c.tests {
			if slices.ContainsFunc(space, test.MayVaryAlong) {
				p = p.Passing(r.pinned(c.pins, test)[0])
			}
		}
		if p != nil {
			clauses = append(clauses, r.withPatch(c, p))
		}
	}
	return clauses
}

// withPatch also pins the axis that a flat patch lies across.
func (r *reader) withPatch(c clause, p *geometry.Patch) clause {
	c.patch, c.pins = p, maps.Collect(maps.All(c.pins))
	if axis, value, flat := p.Plane(); flat && !hasKey(c.pins, axis) {
		c.pins[axis] = r.Axes[axis].snapToEnd(value)
	}
	return c
}

// fillsSide reports whether a place is a patch that makes up a whole side of the domain's bounds.
func (r *reader) fillsSide(place Place) bool {
	if place.Patch == nil || place.Patch.Varies() || place.Patch.Body() != BodyOf(r.Axes) || len(place.Bounds) != 1 {
		return false
	}
	side, measure := place.Bounds[0], 1.0
	for _, axis := range place.Patch.Body().Frame().Space {
		if axis != side.Axis {
			measure *= r.Axes[axis].Hi - r.Axes[axis].Lo
		}
	}
	a := r.Axes[side.Axis]
	return place.Spans(side.Axis) && side.pinned() && (side.Lo == a.Lo || side.Lo == a.Hi) && math.Abs(place.Patch.Measure(nil)/measure-1) < 1e-7
}

func patchName(p *geometry.Patch) string { return cmp.Or(p.Name, "boundary") }

// patchNormal returns a patch's normal by axis: as formulas if it has them, and else as the placeholders that each point fills in.
func (r *reader) patchNormal(p *geometry.Patch) map[int]*expr.Node {
	normal, formulas := map[int]*expr.Node{}, p.Normal(r.g)
	for k, axis := range p.Body().Frame().Space {
		normal[axis] = r.g.Input(axis)
		if formulas != nil {
			normal[axis] = formulas[k]
		}
	}
	return normal
}

// orderAcross returns the highest derivative that the equations take across a patch.
func (r *reader) orderAcross(p *geometry.Patch, orders derivativeOrders) (order int) {
	if axis, _, flat := p.Plane(); flat {
		return orders.along[axis]
	}
	for _, axis := range p.Body().Frame().Space {
		order = max(order, orders.along[axis])
	}
	return order
}

// conditionsOn counts the equations on the patches that have the same name as one.
func (r *reader) conditionsOn(p *geometry.Patch) int {
	seen := map[Position]bool{}
	for _, t := range r.terms[1:] {
		for _, st := range t.statements {
			if t.Place.Patch != nil && t.Place.Patch.Name == p.Name {
				seen[st.Position] = true
			}
		}
	}
	return len(seen)
}
