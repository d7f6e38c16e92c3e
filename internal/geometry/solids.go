package geometry

import (
	"fmt"
	"math"
)

// side tells where a box lies in relation to a shape.
type side int8

const (
	outside side = iota - 1
	astride      // the boundary passes through the box, or may
	inside
)

// sideOf places a box by the least and the greatest depth of its points, where depth is positive inside.
func sideOf(least, greatest float64) side {
	switch {
	case least > 0:
		return inside
	case greatest >= 0:
		return astride
	}
	return outside
}

// solid is a primitive with numbers in place of formulas. Its surface is a list of smooth pieces.
type solid interface {
	// set takes the values of the shape's numbers.
	set(numbers []float64)
	fault() *Error
	bounds() Extent
	// locate places a box, or a point if half is zero.
	locate(center, half Vec) side
	faces() []face
	// spot maps the unit square onto a piece. Curves use only the first coordinate.
	spot(piece int, u [2]float64) spot
}

// face is the pieces of a primitive that make one patch.
type face struct {
	name   string
	pieces []int32
}

func wholeFace(count int) []face {
	pieces := make([]int32, count)
	for i := range pieces {
		pieces[i] = int32(i)
	}
	return []face{{pieces: pieces}}
}

// singleFaces makes a face of each piece.
func singleFaces(names ...string) (faces []face) {
	for i, name := range names {
		faces = append(faces, face{name, []int32{int32(i)}})
	}
	return faces
}

// spot is a point of a surface. The normal has length 1, but may point either way.
type spot struct {
	at, normal Vec
	// density is the measure of the surface per measure of the unit square.
	density float64
	// missing marks a gap in a piece, where only the density's size means anything.
	missing bool
}

type box struct {
	dim int
	Extent
}

func (b *box) set(n []float64) { b.Lo, b.Hi = vecOf(n[:b.dim]), vecOf(n[b.dim:]) }
func (b *box) bounds() Extent  { return b.Extent }

func (b *box) fault() *Error {
	for k := range b.dim {
		if b.Lo[k] >= b.Hi[k] {
			return &Error{fmt.Sprintf("the box from %s to %s is empty", b.Lo.format(b.dim), b.Hi.format(b.dim)),
				"give the lowest corner first, and then the highest"}
		}
	}
	return nil
}

func (b *box) locate(center, half Vec) side {
	least, greatest := math.Inf(1), math.Inf(1)
	for k := range b.dim {
		depth := min(center[k]-b.Lo[k], b.Hi[k]-center[k])
		least, greatest = min(least, depth-half[k]), min(greatest, depth+half[k])
	}
	return sideOf(least, greatest)
}

func (b *box) faces() []face {
	return singleFaces([]string{"left", "right", "bottom", "top", "back", "front"}[:2*b.dim]...)
}

func (b *box) spot(piece int, u [2]float64) spot {
	axis, s := piece/2, spot{at: b.Lo, density: 1}
	s.normal[axis] = 1
	if piece%2 == 1 {
		s.at[axis] = b.Hi[axis]
	}
	for i := range b.dim - 1 {
		k := (axis + 1 + i) % b.dim
		s.at[k] += u[i] * (b.Hi[k] - b.Lo[k])
		s.density *= b.Hi[k] - b.Lo[k]
	}
	return s
}

type ellipse struct {
	dim           int
	center, radii Vec
}

// arcs is how many pieces an ellipse has, along each of which the density is nearly even.
const arcs = 64

func (e *ellipse) set(n []float64) { e.center, e.radii = vecOf(n[:e.dim]), vecOf(n[e.dim:]) }
func (e *ellipse) bounds() Extent  { return around(e.center, e.radii) }

func (e *ellipse) fault() *Error {
	for _, radius := range e.radii[:e.dim] {
		if radius <= 0 {
			return &Error{fmt.Sprintf("the shape around %s has the radius %.7g, so it is empty", e.center.format(e.dim), radius),
				"make the radius positive"}
		}
	}
	return nil
}

func (e *ellipse) locate(center, half Vec) side {
	nearest, farthest := 0.0, 0.0
	for k := range e.dim {
		gap := math.Abs(center[k] - e.center[k])
		near, far := max(0, gap-half[k])/e.radii[k], (gap+half[k])/e.radii[k]
		nearest, farthest = nearest+near*near, farthest+far*far
	}
	return sideOf(1-farthest, 1-nearest)
}

func (e *ellipse) faces() []face {
	if e.dim == 2 {
		return wholeFace(arcs)
	}
	return wholeFace(1)
}

func (e *ellipse) spot(piece int, u [2]float64) spot {
	var round Vec // on the unit circle or sphere
	s := spot{density: 2 * math.Pi / arcs}
	if e.dim == 2 {
		round[1], round[0] = math.Sincos((float64(piece) + u[0]) * s.density)
	} else {
		round[1], round[0] = math.Sincos(2 * math.Pi * u[1])
		round, s.density = round.times(2*math.Sqrt(u[0]*(1-u[0]))), 4*math.Pi
		round[2] = 2*u[0] - 1
	}
	for k := range e.dim {
		s.at[k], s.normal[k] = e.center[k]+e.radii[k]*round[k], round[k]/e.radii[k]
		s.density *= e.radii[k]
	}
	s.normal, s.density = s.normal.unit(), s.density*s.normal.norm()
	return s
}

type cylinder struct {
	base, axis     Vec
	across         [2]Vec
	length, radius float64
}

func (c *cylinder) set(n []float64) {
	c.base, c.radius = vecOf(n[:3]), n[6]
	c.axis = vecOf(n[3:6]).minus(c.base)
	c.axis, c.length = c.axis.unit(), c.axis.norm()
	helper := Vec{1, 0, 0}
	if math.Abs(c.axis[0]) > 0.8 {
		helper = Vec{0, 1, 0}
	}
	c.across[0] = c.axis.cross(helper).unit()
	c.across[1] = c.axis.cross(c.across[0])
}

func (c *cylinder) fault() *Error {
	if c.length == 0 || c.radius <= 0 {
		return &Error{fmt.Sprintf("the cylinder at %s is empty", c.base.format(3)), "give it two different ends and a positive radius"}
	}
	return nil
}

func (c *cylinder) bounds() Extent {
	var half Vec
	for k := range half {
		half[k] = c.radius * math.Hypot(c.across[0][k], c.across[1][k])
	}
	return around(c.base, half).join(around(c.base.along(c.axis, c.length), half))
}

func (c *cylinder) locate(center, half Vec) side {
	// Components stay in registers, where a Vec cannot.
	x, y, z := center[0]-c.base[0], center[1]-c.base[1], center[2]-c.base[2]
	height := x*c.axis[0] + y*c.axis[1] + z*c.axis[2]
	x, y, z = x-height*c.axis[0], y-height*c.axis[1], z-height*c.axis[2]
	fromEnds, fromWall := min(height, c.length-height), c.radius-math.Sqrt(x*x+y*y+z*z)
	span := func(along *Vec) float64 {
		return half[0]*math.Abs(along[0]) + half[1]*math.Abs(along[1]) + half[2]*math.Abs(along[2])
	}
	tall, first, second := span(&c.axis), span(&c.across[0]), span(&c.across[1])
	wide := math.Sqrt(first*first + second*second)
	return sideOf(min(fromEnds-tall, fromWall-wide), min(fromEnds+tall, fromWall+wide))
}

func (c *cylinder) faces() []face { return singleFaces("base", "top", "wall") }

func (c *cylinder) spot(piece int, u [2]float64) spot {
	sin, cos := math.Sincos(2 * math.Pi * u[1])
	out := c.across[0].times(cos).along(c.across[1], sin)
	if piece == 2 {
		return spot{at: c.base.along(c.axis, u[0]*c.length).along(out, c.radius), normal: out, density: 2 * math.Pi * c.radius * c.length}
	}
	center := c.base.along(c.axis, float64(piece)*c.length)
	return spot{at: center.along(out, c.radius*math.Sqrt(u[0])), normal: c.axis, density: math.Pi * c.radius * c.radius}
}
