package geometry

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

// Membership returns Contains as a formula, which is 1 or 0, for code that cannot call this package.
// Curves and meshes become sums over all their facets. Within a few tolerances of a surface the two may differ.
func (b *Body) Membership(g *expr.Graph, tolerance float64) *expr.Node {
	indicator := b.Indicator(g)
	b.enter(b.settings[0])
	defer b.leave()
	m := membership{g, b, b.coordinates(g), max(tolerance, b.gap)}
	where := m.side(b.root)
	near := g.LessEqual(g.Const(0), where)
	if indicator == nil || len(b.leaves) == 1 {
		return near
	}
	// Surfaces that coincide may leave nothing between them, so a point on several needs a neighbour inside.
	var surfaces formulas
	for _, leaf := range b.leaves {
		surfaces = append(surfaces, g.Equal(m.side(leaf), g.Const(0)))
	}
	doubtful := g.Mul(g.Equal(where, g.Const(0)), g.Less(g.Const(1), g.Sum(surfaces...)))
	return g.If(doubtful, g.Less(g.Const(0), m.neighbours(indicator)), near)
}

type membership struct {
	g     *expr.Graph
	body  *Body
	x     formulas
	reach float64
}

// side is 1 inside, 0 on the surface and -1 outside.
func (m membership) side(n *node) *expr.Node {
	g := m.g
	if n.solid == nil {
		switch a, b := m.side(n.parts[0]), m.side(n.parts[1]); n.shape.kind {
		case kindUnion:
			return g.Call("max", a, b)
		case kindDifference:
			return g.Call("min", a, g.Neg(b))
		default:
			return g.Call("min", a, b)
		}
	}
	if kind := n.shape.kind; kind == kindPolygon || kind == kindCurve || kind == kindMesh {
		crossings, touches := m.facetSums(n)
		if n.shape.dim == 3 {
			crossings = g.Call("sin", g.Scale(math.Pi/2, crossings)) // only the parity counts
		}
		return g.If(touches, g.Const(0), g.If(g.Less(g.Const(0.5), g.Square(crossings)), g.Const(1), g.Const(-1)))
	}
	side := g.Const(1)
	for _, level := range n.levels(g, m.x) {
		reach := g.Scale(m.reach*math.Sqrt(float64(len(m.x))), length(g, m.body.gradient(g, level)))
		side = g.Call("min", side, g.Sub(g.Less(reach, level), g.Less(level, g.Neg(reach))))
	}
	return side
}

// neighbours counts the points around x that a formula holds at.
func (m membership) neighbours(indicator *expr.Node) *expr.Node {
	const skew = 0.1 // keeps the directions off the sides of boxes
	var offsets [][]float64
	for code := range int(math.Pow(3, float64(len(m.x)))) {
		offset := make([]float64, len(m.x))
		for k := range offset {
			offset[k], code = 3*m.reach*(float64(code%3-1)+skew*float64(k+1)), code/3
		}
		offsets = append(offsets, offset)
	}
	return m.sums(offsets, func(offset formulas) formulas {
		site := expr.Site{}
		for k, x := range m.x {
			site[x.Index] = m.g.Add(x, offset[k])
		}
		return m.g.Move(site, indicator)
	})[0]
}

// sums adds some formulas of a row of numbers over all rows.
func (m membership) sums(rows [][]float64, terms func(row formulas) formulas) formulas {
	var nodes []float64
	for _, row := range rows {
		nodes = append(append(nodes, row...), 1)
	}
	// The weights are 1 each, so that counts stay whole.
	variables := m.g.Variables(&expr.Measure{Typical: rows[0], Rule: func(int) []float64 { return nodes }})
	sums := terms(variables)
	for i, term := range sums {
		sums[i] = m.g.Mean(variables, term)
	}
	return sums
}

// facetSums counts the facets that a ray along the first axis meets, as surrounds does, and those within reach.
func (m membership) facetSums(n *node) (crossings, touches *expr.Node) {
	g, dim, numbers := m.g, n.shape.dim, formulas(m.g.Rewrite(n.shape.numbers, nil))
	var facets []facet
	switch solid := n.solid.(type) {
	case *mesh:
		facets = solid.facets
	case polygon:
		facets = solid.facets
	case *curve:
		facets, m.reach = solid.facets, m.reach+solid.sag
	}
	var rows [][]float64
	corners := func(row formulas) formulas { return row }
	switch {
	case !n.varies:
		for _, f := range facets {
			rows = append(rows, slices.Concat(f.corners[0][:dim], f.corners[1][:dim], f.corners[2][:3*(dim-2)]))
		}
	case n.shape.kind == kindPolygon:
		crossings, touches = g.Const(0), g.Const(0)
		for i := 0; i < len(numbers); i += 2 {
			terms := m.facet(slices.Concat(numbers[i:i+2], numbers[(i+2)%len(numbers):][:2]))
			crossings, touches = g.Add(crossings, terms[0]), g.Add(touches, terms[1])
		}
		return crossings, touches
	default:
		for i := range facets {
			rows = append(rows, []float64{float64(i) / float64(len(facets)), float64((i+1)%len(facets)) / float64(len(facets))})
		}
		corners = func(shares formulas) formulas {
			return append(m.onCurve(numbers, shares[0]), m.onCurve(numbers, shares[1])...)
		}
	}
	sums := m.sums(rows, func(row formulas) formulas { return m.facet(corners(row)) })
	return sums[0], sums[1]
}

// onCurve returns the position after a share of a curve's range.
func (m membership) onCurve(numbers formulas, share *expr.Node) formulas {
	g := m.g
	return g.Rewrite(numbers[:2], func(n *expr.Node) *expr.Node {
		if n.Kind == expr.Input {
			return g.Add(numbers[2], g.Mul(share, g.Sub(numbers[3], numbers[2])))
		}
		return nil
	})
}

// facet returns how a ray crosses the segment or triangle with these corners, and whether it is within reach.
func (m membership) facet(corners formulas) formulas {
	g, x, reach := m.g, m.x, m.g.Const(m.reach*math.Sqrt(float64(len(m.x))))
	if len(x) == 2 {
		a, b := corners[:2], corners[2:]
		return formulas{m.crossing(a, b, x), g.LessEqual(m.distance(a, b), reach)}
	}
	normal, shadow := m.cross(difference(g, corners[3:6], corners), difference(g, corners[6:], corners)), g.Const(0)
	depth := dot(g, difference(g, corners[:3], x), normal)
	onFace, onEdge := g.Less(g.Call("abs", depth), g.Mul(reach, length(g, normal))), g.Const(0)
	for i := 0; i < len(corners); i += 3 {
		a, b := corners[i:][:3], corners[(i+3)%len(corners):][:3]
		shadow = g.Add(shadow, m.crossing(a[1:], b[1:], x[1:]))
		onFace = g.Mul(onFace, g.LessEqual(g.Const(0), dot(g, m.cross(difference(g, b, a), difference(g, x, a)), normal)))
		onEdge = g.Add(onEdge, g.LessEqual(m.distance(a, b), reach))
	}
	return formulas{g.Mul(g.Call("abs", shadow), g.Less(g.Const(0), g.Mul(depth, normal[0]))), g.Add(onFace, onEdge)}
}

// crossing is segmentCrossing. It too takes the lower end first, so that two facets judge their common edge alike.
func (m membership) crossing(a, b, p formulas) *expr.Node {
	g := m.g
	rises := func(a, b formulas) *expr.Node {
		side, offset := difference(g, b, a), difference(g, p, a)
		return g.Product(g.LessEqual(a[1], p[1]), g.Less(p[1], b[1]), g.Less(g.Mul(side[1], offset[0]), g.Mul(side[0], offset[1])))
	}
	return g.Sub(rises(a, b), rises(b, a))
}

// distance is that of x from a segment.
func (m membership) distance(a, b formulas) *expr.Node {
	g := m.g
	side, offset := difference(g, b, a), difference(g, m.x, a)
	share := g.Clamp(g.Div(dot(g, offset, side), dot(g, side, side)), g.Const(0), g.Const(1))
	for k := range offset {
		offset[k] = g.Sub(offset[k], g.Mul(share, side[k]))
	}
	return length(g, offset)
}

func (m membership) cross(a, b formulas) (product formulas) {
	for k := range 3 {
		i, j := (k+1)%3, (k+2)%3
		product = append(product, m.g.Sub(m.g.Mul(a[i], b[j]), m.g.Mul(a[j], b[i])))
	}
	return product
}
