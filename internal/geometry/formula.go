package geometry

import (
	"math"

	"github.com/gridless-pde/gridless/internal/expr"
)

// formulas is a vector of them.
type formulas []*expr.Node

func difference(g *expr.Graph, a, b formulas) formulas {
	d := make(formulas, len(a))
	for k := range d {
		d[k] = g.Sub(a[k], b[k])
	}
	return d
}

func dot(g *expr.Graph, a, b formulas) *expr.Node {
	terms := make(formulas, len(a))
	for k := range terms {
		terms[k] = g.Mul(a[k], b[k])
	}
	return g.Sum(terms...)
}

func length(g *expr.Graph, a formulas) *expr.Node { return g.Call("sqrt", dot(g, a, a)) }

func (b *Body) coordinates(g *expr.Graph) (x formulas) {
	for _, axis := range b.frame.Space {
		x = append(x, g.Axis(axis))
	}
	return x
}

// levels returns for each face of a primitive a smooth formula that is zero on it and rises into the
// primitive, or nil if there are none. Each is a length, but for the formula of a where.
func (n *node) levels(g *expr.Graph, x formulas) (levels formulas) {
	s := n.shape
	numbers := formulas(g.Rewrite(s.numbers, nil))
	switch s.kind {
	case kindBox:
		for k := range x {
			levels = append(levels, g.Sub(x[k], numbers[k]), g.Sub(numbers[s.dim+k], x[k]))
		}
	case kindEllipse:
		offset, radii := difference(g, x, numbers), numbers[s.dim:]
		for k := range offset {
			offset[k] = g.Div(offset[k], radii[k])
		}
		levels = formulas{g.Mul(g.Scale(0.5/float64(s.dim), g.Sum(radii...)), g.Sub(g.Const(1), dot(g, offset, offset)))}
	case kindCylinder:
		offset, axis, radius := difference(g, x, numbers), difference(g, numbers[3:6], numbers), numbers[6]
		height := g.Div(dot(g, offset, axis), length(g, axis))
		squared := g.Sub(dot(g, offset, offset), g.Square(height))
		levels = formulas{height, g.Sub(length(g, axis), height), g.Div(g.Sub(g.Square(radius), squared), g.Scale(2, radius))}
	case kindPolygon:
		for i := 0; i < len(numbers) && len(numbers) <= 2*mostSides; i += 2 {
			next := (i + 2) % len(numbers)
			side := difference(g, numbers[next:next+2], numbers[i:])
			left := g.Div(dot(g, difference(g, x, numbers[i:]), formulas{g.Neg(side[1]), side[0]}), length(g, side))
			levels = append(levels, g.Scale(n.solid.(polygon).direction(), left))
		}
	case kindLevel:
		levels = numbers
	}
	return levels
}

// direction is 1 for a ring that runs anticlockwise, and else -1.
func (m *mesh) direction() float64 {
	area := 0.0
	for i := range m.facets {
		area += turn(m.facets[i].corners[0], m.facets[i].corners[1], m.facets[0].corners[0])
	}
	if area > 0 {
		return 1
	}
	return -1
}

// Indicator returns a formula that is 1 in the shape and 0 outside, or nil if a part of it is a curve or a mesh.
// On a surface it may be either.
func (b *Body) Indicator(g *expr.Graph) *expr.Node {
	b.enter(b.settings[0])
	defer b.leave()
	return b.root.indicator(g, b.coordinates(g))
}

func (n *node) indicator(g *expr.Graph, x formulas) *expr.Node {
	zero := g.Const(0)
	if n.solid == nil {
		switch a, b := n.parts[0].indicator(g, x), n.parts[1].indicator(g, x); {
		case a == nil || b == nil:
			return nil
		case n.shape.kind == kindUnion:
			return g.Call("max", a, b)
		case n.shape.kind == kindDifference:
			return g.Mul(a, g.Equal(b, zero))
		default:
			return g.Mul(a, b)
		}
	}
	tests := n.levels(g, x)
	if tests == nil {
		return nil
	}
	if n.shape.kind != kindPolygon {
		for i, level := range tests {
			tests[i] = g.LessEqual(zero, level)
		}
		return g.Product(tests...)
	}
	// The winding number, along a ray in the direction of the first axis.
	numbers, direction := g.Rewrite(n.shape.numbers, nil), n.solid.(polygon).direction()
	for i, level := range tests {
		rise := g.Sub(g.LessEqual(numbers[2*i+1], x[1]), g.LessEqual(numbers[(2*i+3)%len(numbers)], x[1]))
		tests[i] = g.Mul(rise, g.Less(zero, g.Mul(rise, g.Scale(direction, level))))
	}
	return g.Less(zero, g.Square(g.Sum(tests...)))
}

// Level returns a smooth formula that is zero on the patch and on the rest of its line, circle, plane and so
// on, and that rises into the body. It is nil for a curve or a mesh.
func (p *Patch) Level(g *expr.Graph) *expr.Node {
	b := p.body
	b.enter(b.settings[0])
	levels := b.leaves[p.leaf].levels(g, b.coordinates(g))
	b.leave()
	if levels == nil {
		return nil
	}
	level := levels[0]
	if len(levels) > 1 {
		level = levels[p.face.pieces[0]]
	}
	for point, normal := range p.hits(100 * fillSamples) {
		outward := vecOf(expr.NewTape(b.gradient(g, level)...).At(point, nil)).dot(normal)
		return g.Scale(-math.Copysign(1, outward), level)
	}
	return nil
}

func (b *Body) gradient(g *expr.Graph, n *expr.Node) (slopes formulas) {
	for _, axis := range b.frame.Space {
		slopes = append(slopes, g.Derivative(n, axis))
	}
	return slopes
}

// Normal returns formulas for the outward normal at points of the patch, or nil where Level does.
func (p *Patch) Normal(g *expr.Graph) []*expr.Node {
	level := p.Level(g)
	if level == nil {
		return nil
	}
	normal := p.body.gradient(g, level)
	size := length(g, normal)
	for k := range normal {
		normal[k] = g.Neg(g.Div(normal[k], size))
	}
	return normal
}
