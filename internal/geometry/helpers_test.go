package geometry

import (
	"math"
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
)

// g builds the tests' formulas. Axes 0 to 2 are space, and axis 3 is a parameter from 0.2 to 0.8.
var g = expr.NewGraph()

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func numbers(values ...float64) (nodes []*expr.Node) {
	for _, x := range values {
		nodes = append(nodes, g.Const(x))
	}
	return nodes
}

func boxOf(corners ...float64) *Shape {
	return must(Box(numbers(corners[:len(corners)/2]...), numbers(corners[len(corners)/2:]...)))
}

func ballOf(radius float64, center ...float64) *Shape {
	return must(Ball(numbers(center...), g.Const(radius)))
}

func polygonOf(xy ...float64) *Shape {
	var vertices [][]*expr.Node
	for i := 0; i < len(xy); i += 2 {
		vertices = append(vertices, numbers(xy[i:i+2]...))
	}
	return must(Polygon(vertices))
}

// polarOf is the curve whose radius is a formula of the angle, which is expr.Input 0.
func polarOf(radius *expr.Node) *Shape {
	s := g.Input(0)
	return must(Curve([]*expr.Node{g.Mul(radius, g.Call("cos", s)), g.Mul(radius, g.Call("sin", s))}, g.Const(0), g.Const(2*math.Pi)))
}

func plus(a, b *Shape) *Shape  { return must(Union(a, b)) }
func minus(a, b *Shape) *Shape { return must(Difference(a, b)) }

func frameOf(dim int) Frame {
	return Frame{Space: []int{0, 1, 2}[:dim], Names: []string{"x", "y", "z", "r"}, Lo: []float64{0, 0, 0, 0.2}, Hi: []float64{0, 0, 0, 0.8}}
}

func bodyOf(s *Shape) *Body { return must(NewBody(s, frameOf(s.dim))) }

// at returns a point with the parameter at 0.3.
func at(position ...float64) []float64 {
	point := []float64{0, 0, 0, 0.3}
	copy(point, position)
	return point
}

func unitOf(i int) []float64 { return []float64{scatter(i, 3), scatter(i, 4), scatter(i, 5)} }

func measureOf(patches ...*Patch) (sum float64) {
	for _, p := range patches {
		if p != nil {
			sum += p.Measure(at())
		}
	}
	return sum
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*max(math.Abs(want), 1e-3)) {
		t.Errorf("%s is %.10g, want %.10g", what, got, want)
	}
}

// Interface returns the patches of a's boundary that have b beyond them. Their normals leave a.
func Interface(a, b *Body) (patches []*Patch) {
	for _, p := range a.Boundary() {
		if p = p.Beside(b, func(_, ahead bool) bool { return ahead }); p != nil {
			patches = append(patches, p)
		}
	}
	return patches
}

// Off returns the part that On leaves.
func (p *Patch) Off(other *Body) *Patch {
	return p.Beside(other, func(behind, ahead bool) bool { return behind == ahead })
}

// Measure returns the length, area or volume at the parameters of a point, which may be nil if the shape has none.
// It is exact to rounding, but for about 1e-3 where surfaces in space cut each other.
func (b *Body) Measure(point []float64) float64 {
	center, sum := b.bounds.center(), 0.0
	for _, patch := range b.Boundary() {
		patch.integrate(point, patch.spansAt(point), patch.fullOrder, func(s spot) { sum += s.at.minus(center).dot(s.normal) * s.density })
	}
	return math.Abs(sum) / float64(b.Shape.dim)
}

// Fill returns about what share of the unit cube Map takes into the shape. It is 0.7 or more, unless the shape is very thin or varies.
func (b *Body) Fill() float64 { return max(b.cover.fill, 1.0/fillSamples) }
