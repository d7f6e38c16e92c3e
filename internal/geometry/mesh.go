package geometry

import (
	"math"
	"slices"
)

// facet is a segment in the plane, which has the inside on its left, or a triangle in space.
type facet struct {
	corners [3]Vec
	// group counts from 1 in the mesh's groups, and is 0 for none.
	group int32
}

// mesh is what closed outlines or surfaces surround.
type mesh struct {
	dim    int
	facets []facet
	groups []string
	index  []branch
}

func (m *mesh) set([]float64)  {}
func (m *mesh) fault() *Error  { return nil }
func (m *mesh) bounds() Extent { return m.index[0].Extent }

func (m *mesh) faces() []face {
	faces := make([]face, 1+len(m.groups))
	for i, name := range m.groups {
		faces[i+1].name = name
	}
	for i := range m.facets {
		f := &faces[m.facets[i].group]
		f.pieces = append(f.pieces, int32(i))
	}
	return slices.DeleteFunc(faces, func(f face) bool { return f.pieces == nil })
}

func (m *mesh) spot(piece int, u [2]float64) spot {
	c := &m.facets[piece].corners
	first := c[1].minus(c[0])
	if m.dim == 2 {
		return spot{at: c[0].along(first, u[0]), normal: first.turned().unit(), density: first.norm()}
	}
	second, reach := c[2].minus(c[0]), math.Sqrt(u[0])
	normal := first.cross(second)
	return spot{at: c[0].along(first, reach*(1-u[1])).along(second, reach*u[1]), normal: normal.unit(), density: normal.norm() / 2}
}

func (m *mesh) locate(center, half Vec) side {
	touched := false
	if half != (Vec{}) {
		m.near(around(center, half), func(i int) bool {
			touched = m.touches(&m.facets[i], center, half)
			return !touched
		})
	}
	switch {
	case touched:
		return astride
	case m.surrounds(center):
		return inside
	}
	return outside
}

// surrounds counts the facets that a ray along the first axis meets: with their directions
// in the plane, where outlines may overlap, and without in space, where files mix directions.
func (m *mesh) surrounds(p Vec) bool {
	count := 0
	m.near(rayFrom(p), func(i int) bool {
		if c := &m.facets[i].corners; m.dim == 2 {
			count += segmentCrossing(c[0], c[1], p)
		} else if piercesTriangle(c, p) {
			count ^= 1
		}
		return true
	})
	return count != 0
}

func rayFrom(p Vec) Extent { return Extent{p, Vec{math.Inf(1), p[1], p[2]}} }

// segmentCrossing returns 1 if a segment rises across the ray from p, -1 if it falls, and else 0.
func segmentCrossing(a, b, p Vec) int {
	direction := 1
	if a[1] > b[1] {
		a, b, direction = b, a, -1
	}
	if a[1] <= p[1] && p[1] < b[1] && turn(a, b, p) > 0 {
		return direction
	}
	return 0
}

// turn is positive if p lies to the left of the line from a to b.
func turn(a, b, p Vec) float64 {
	return float64((b[0]-a[0])*(p[1]-a[1])) - float64((b[1]-a[1])*(p[0]-a[0]))
}

// piercesTriangle reports whether the ray from p meets a triangle. Two triangles
// judge their common edge alike, so a ray through it meets exactly one of them.
func piercesTriangle(c *[3]Vec, p Vec) bool {
	shadow := func(v Vec) Vec { return Vec{v[1], v[2]} }
	a, b, d, q := shadow(c[0]), shadow(c[1]), shadow(c[2]), shadow(p)
	if segmentCrossing(a, b, q)+segmentCrossing(b, d, q)+segmentCrossing(d, a, q) == 0 {
		return false
	}
	normal := c[1].minus(c[0]).cross(c[2].minus(c[0]))
	return c[0].minus(p).dot(normal)*normal[0] > 0
}

// touches reports whether no direction separates a facet from a box.
func (m *mesh) touches(f *facet, center, half Vec) bool {
	separates := func(direction Vec) bool {
		lo, hi := math.Inf(1), math.Inf(-1)
		for _, corner := range f.corners[:m.dim] {
			x := corner.minus(center).dot(direction)
			lo, hi = min(lo, x), max(hi, x)
		}
		reach := half.dot(direction.abs())
		return lo > reach || hi < -reach
	}
	c := &f.corners
	if m.dim == 3 && separates(c[1].minus(c[0]).cross(c[2].minus(c[0]))) {
		return false
	}
	for _, axis := range [...]Vec{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} {
		for i := range m.dim {
			if separates(axis) || separates(axis.cross(c[(i+1)%m.dim].minus(c[i]))) {
				return false
			}
		}
	}
	return true
}
