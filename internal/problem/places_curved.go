package problem

import (
	"math"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/geometry"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// curvedClauses returns the place where a formula of the axes is zero: the boundary
// that lies there or, if there is none, the curve or surface through the domain.
func (r *reader) curvedClauses(tree *syntax.Node, level *expr.Node) (clauses []clause) {
	if !r.soundDomain {
		return nil
	}
	var slopes []*expr.Node
	for _, axis := range r.spaceAxes() {
		slopes = append(slopes, r.g.Square(r.g.Derivative(level, axis)))
	}
	steepness := r.g.Sum(slopes...)
	if len(slopes) > 3 || steepness.Is(0) {
		r.Unsupported(r.Locate(tree.Start), "a curved or slanted place that does not lie in 1 to 3 space axes", "set one axis equal to a number")
		return nil
	}
	// A patch that only crosses the place comes this near it over too short a stretch to count.
	near := r.g.LessEqual(r.g.Square(level), r.g.Scale(math.Pow(10*r.nudgeLength(), 2), steepness))
	for _, p := range r.boundaryPatches() {
		if on := p.Passing(near); on != nil && (on.Varies() || on.Measure(nil) > 1e-2*p.Measure(nil)) {
			clauses = append(clauses, clause{patch: on})
		}
	}
	if clauses == nil {
		for _, p := range r.innerPatches(r.bodyWhere(r.g.Less(level, r.g.Const(0)))) {
			named := *p
			named.Name = syntax.Brief(tree.Source)
			clauses = append(clauses, clause{patch: &named})
		}
	}
	return clauses
}

// boundingCorners returns those of a box a little larger than the domain.
func (r *reader) boundingCorners() (lo, hi []*expr.Node) {
	const margin = 0.01
	for _, axis := range r.spaceAxes() {
		a := r.Axes[axis]
		lo, hi = append(lo, r.g.Const(a.Lo-margin*(a.Hi-a.Lo))), append(hi, r.g.Const(a.Hi+margin*(a.Hi-a.Lo)))
	}
	return lo, hi
}

// bodyWhere returns the part of space around the domain where a comparison holds, or nil if that is no sound shape.
func (r *reader) bodyWhere(test *expr.Node) *geometry.Body {
	box, err := geometry.Box(r.boundingCorners())
	if err != nil {
		return nil
	}
	// A moving surface may leave one of its sides empty for a while.
	for _, side := range []*expr.Node{test, scope.Not(r.g, test)} {
		if shape, err := geometry.Where(side, box); err == nil {
			if body, err := geometry.NewBody(shape, frameOf(r.Axes, r.spaceAxes())); err == nil {
				return body
			}
		}
	}
	return nil
}

// innerPatches returns the parts of a body's boundary that have the domain on both sides.
func (r *reader) innerPatches(body *geometry.Body) (patches []*geometry.Patch) {
	if body == nil {
		return nil
	}
	var tests []*expr.Node
	for _, axis := range body.Frame().Space {
		tests = append(tests, r.g.Less(r.g.Const(r.Axes[axis].Lo), r.g.Axis(axis)), r.g.Less(r.g.Axis(axis), r.g.Const(r.Axes[axis].Hi)))
	}
	inBounds, domain := r.g.Product(tests...), BodyOf(r.Axes)
	for _, p := range body.Boundary() {
		if domain != nil && domain.Shape.Dim() == body.Shape.Dim() {
			p = p.Beside(domain, func(behind, ahead bool) bool { return behind && ahead })
		} else {
			p = p.Between(inBounds, inBounds, r.nudgeLength())
		}
		patches = present(patches, p)
	}
	return patches
}
