package geometry

import (
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

// Error is a fault of a shape or of its file.
type Error struct{ Cause, Remedy string }

func (e *Error) Error() string { return e.Cause + "; " + e.Remedy }

type kind string

const (
	kindBox          kind = "box"
	kindEllipse      kind = "ellipse"
	kindCylinder     kind = "cylinder"
	kindPolygon      kind = "polygon"
	kindCurve        kind = "curve"
	kindLevel        kind = "level"
	kindMesh         kind = "mesh"
	kindUnion        kind = "union"
	kindDifference   kind = "difference"
	kindIntersection kind = "intersection"
)

// MaxPrimitives is the most boxes, disks, files and so on that one shape combines.
const MaxPrimitives = 1000

// Shape describes a region. It never changes. Its numbers are formulas of the
// axes that are not space. The errors of this package are all *Error.
type Shape struct {
	kind    kind
	dim     int
	name    string
	numbers []*expr.Node
	parts   []*Shape
	mesh    *mesh
	// primitives counts the leaves below parts, and is 0 for a leaf.
	primitives int
}

// Dim returns the number of space axes.
func (s *Shape) Dim() int { return s.dim }

// Name returns what Named gave, if anything.
func (s *Shape) Name() string { return s.name }

// Named returns the same shape under a name, which labels its patches and its faults.
func (s *Shape) Named(name string) *Shape {
	named := *s
	named.name = name
	return &named
}

// Box is the box between two opposite corners, in 1 to 3 dimensions.
func Box(lo, hi []*expr.Node) (*Shape, error) {
	if len(lo) != len(hi) {
		return nil, &Error{"the corners of the box differ in dimension", "write box([0, 0], [2, 1])"}
	}
	return checked(&Shape{kind: kindBox, dim: len(lo), numbers: slices.Concat(lo, hi)})
}

// Ball is a disk or a ball.
func Ball(center []*expr.Node, radius *expr.Node) (*Shape, error) {
	return Ellipse(center, slices.Repeat([]*expr.Node{radius}, len(center)))
}

// Ellipse is an ellipse or an ellipsoid with a radius along each axis.
func Ellipse(center, radii []*expr.Node) (*Shape, error) {
	if len(center) != len(radii) {
		return nil, &Error{"an ellipse takes one radius for each coordinate of its center", "write ellipse([0, 0], [2, 1])"}
	}
	return checked(&Shape{kind: kindEllipse, dim: len(center), numbers: slices.Concat(center, radii)})
}

// Cylinder is the round cylinder between the centers of its two ends.
func Cylinder(base, top []*expr.Node, radius *expr.Node) (*Shape, error) {
	if len(base) != 3 || len(top) != 3 {
		return nil, &Error{"each end of a cylinder has three coordinates", "write cylinder([0, 0, 0], [0, 0, 1], 0.5)"}
	}
	return checked(&Shape{kind: kindCylinder, dim: 3, numbers: append(slices.Concat(base, top), radius)})
}

// Polygon is the polygon through the vertices, in either direction. The last may repeat the first.
func Polygon(vertices [][]*expr.Node) (*Shape, error) {
	if slices.ContainsFunc(vertices, func(v []*expr.Node) bool { return len(v) != 2 }) {
		return nil, &Error{"each vertex of a polygon has two coordinates", "write polygon([0, 0], [1, 0], [0, 1])"}
	}
	vertices = slices.CompactFunc(slices.Clone(vertices), slices.Equal)
	if n := len(vertices); n > 1 && slices.Equal(vertices[0], vertices[n-1]) {
		vertices = vertices[:n-1]
	}
	return checked(&Shape{kind: kindPolygon, dim: 2, numbers: slices.Concat(vertices...)})
}

// Curve is what a closed curve surrounds. Its position is two formulas of expr.Input 0, which runs between from and to.
func Curve(position []*expr.Node, from, to *expr.Node) (*Shape, error) {
	if len(position) != 2 {
		return nil, &Error{"a curve has two coordinates", "write curve([cos(s), sin(s)], s, 0, 2*pi)"}
	}
	return checked(&Shape{kind: kindCurve, dim: 2, numbers: []*expr.Node{position[0], position[1], from, to}})
}

// Where is the part of a shape that passes a test, which is made of inequalities in the axes.
func Where(test *expr.Node, within *Shape) (*Shape, error) {
	g := expr.NewGraph()
	return passing(g, g.Own(test), within)
}

// passing gives each inequality of a test a primitive of its own, so that corners between them stay sharp.
func passing(g *expr.Graph, test *expr.Node, within *Shape) (*Shape, error) {
	both := func(second *expr.Node, combine func(a, b *Shape) (*Shape, error)) (*Shape, error) {
		a, err := passing(g, test.Args[0], within)
		if err != nil {
			return nil, err
		}
		b, err := passing(g, second, within)
		if err != nil {
			return nil, err
		}
		return combine(a, b)
	}
	switch calls := func(name string) bool { return test.Func == expr.Lookup(name) }; {
	case calls("<") || calls("<="):
		return Intersection(within, &Shape{kind: kindLevel, dim: within.dim, numbers: []*expr.Node{g.Sub(test.Args[1], test.Args[0])}})
	case calls("if") && test.Args[1].Is(1) && test.Args[2].Is(0):
		return passing(g, test.Args[0], within)
	case test.Kind == expr.Mul || calls("if") && test.Args[2].Is(0):
		return both(test.Args[1], Intersection)
	case calls("max"):
		return both(test.Args[1], Union)
	case calls("if") && test.Args[1].Is(1):
		return both(test.Args[2], Union)
	case calls("=") && (test.Args[0].Is(0) || test.Args[1].Is(0)):
		if failing, err := passing(g, g.Add(test.Args[0], test.Args[1]), within); err == nil {
			return Difference(within, failing)
		}
	}
	return nil, &Error{"the test of where is not made of inequalities in the axes", "write where(x^4 + y^4 < 1, within=box([-1, -1], [1, 1]))"}
}

// Union is what lies in either shape.
func Union(a, b *Shape) (*Shape, error) { return combined(kindUnion, a, b) }

// Difference is what lies in a and not in b.
func Difference(a, b *Shape) (*Shape, error) { return combined(kindDifference, a, b) }

// Intersection is what lies in both shapes.
func Intersection(a, b *Shape) (*Shape, error) { return combined(kindIntersection, a, b) }

func combined(k kind, a, b *Shape) (*Shape, error) {
	s := &Shape{kind: k, dim: a.dim, parts: []*Shape{a, b}, primitives: max(1, a.primitives) + max(1, b.primitives)}
	switch {
	case a.dim != b.dim:
		return nil, &Error{fmt.Sprintf("one shape has %d dimensions and the other %d", a.dim, b.dim), "combine shapes of one dimension"}
	case s.primitives > MaxPrimitives:
		return nil, &Error{fmt.Sprintf("the shape has more than %d parts", MaxPrimitives), "read it from a file"}
	}
	return s, nil
}

// checked returns a primitive if its numbers are of the right count and kind.
func checked(s *Shape) (*Shape, error) {
	count, known := map[kind]int{kindBox: 2 * s.dim, kindEllipse: 2 * s.dim, kindCylinder: 7, kindCurve: 4, kindLevel: 1, kindPolygon: len(s.numbers) / 2 * 2}[s.kind]
	dim, fixed := map[kind]int{kindCylinder: 3, kindPolygon: 2, kindCurve: 2}[s.kind]
	switch {
	case s.dim < 1 || s.dim > 3:
		return nil, &Error{fmt.Sprintf("a shape has 1 to 3 dimensions, and this has %d", s.dim), "give the other axes plain ranges"}
	case !known || count != len(s.numbers) || fixed && dim != s.dim:
		return nil, damaged
	case s.kind == kindPolygon && count < 6:
		return nil, &Error{"the polygon has fewer than three vertices", "write polygon([0, 0], [1, 0], [0, 1])"}
	}
	if s.kind == kindEllipse && s.dim == 1 {
		return nil, &Error{"a round shape has 2 or 3 dimensions", "write an interval as box([0], [1])"}
	}
	for i, n := range s.numbers {
		if n.Uses(expr.Field, expr.Slot) || n.Uses(expr.Input) && (s.kind != kindCurve || i > 1) {
			return nil, &Error{"a shape depends on something that training changes", "use only constants and parameters in it"}
		}
	}
	return s, nil
}
