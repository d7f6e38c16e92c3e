package geometry

import (
	"fmt"
	"math"
	"strings"
)

// Vec is a position or a direction in space. Components beyond a shape's dimension are 0.
type Vec [3]float64

func vecOf(components []float64) (v Vec) {
	copy(v[:], components)
	return v
}

func (a Vec) plus(b Vec) Vec             { return Vec{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }
func (a Vec) minus(b Vec) Vec            { return Vec{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }
func (a Vec) times(s float64) Vec        { return Vec{s * a[0], s * a[1], s * a[2]} }
func (a Vec) along(b Vec, s float64) Vec { return Vec{a[0] + s*b[0], a[1] + s*b[1], a[2] + s*b[2]} }
func (a Vec) dot(b Vec) float64          { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
func (a Vec) norm() float64              { return math.Sqrt(a.dot(a)) }
func (a Vec) abs() Vec                   { return Vec{math.Abs(a[0]), math.Abs(a[1]), math.Abs(a[2])} }
func (a Vec) unit() Vec                  { return a.times(1 / a.norm()) }

// turned returns a direction in the plane after a quarter turn clockwise.
func (a Vec) turned() Vec { return Vec{a[1], -a[0]} }

func (a Vec) cross(b Vec) Vec {
	return Vec{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

func (a Vec) format(dim int) string {
	parts := make([]string, dim)
	for k := range parts {
		parts[k] = fmt.Sprintf("%.7g", a[k]+0)
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

// Extent is a box along the axes.
type Extent struct{ Lo, Hi Vec }

// nowhere is the extent that holds nothing.
var nowhere = Extent{Vec{math.MaxFloat64, math.MaxFloat64, math.MaxFloat64}, Vec{-math.MaxFloat64, -math.MaxFloat64, -math.MaxFloat64}}

func around(center, half Vec) Extent { return Extent{center.minus(half), center.plus(half)} }

func (e Extent) center() Vec       { return e.Lo.plus(e.Hi).times(0.5) }
func (e Extent) half() Vec         { return e.Hi.minus(e.Lo).times(0.5) }
func (e Extent) with(p Vec) Extent { return e.join(Extent{p, p}) }

// Size returns the longest side.
func (e Extent) Size() float64 { return max(e.Hi[0]-e.Lo[0], e.Hi[1]-e.Lo[1], e.Hi[2]-e.Lo[2]) }

func (e Extent) join(o Extent) Extent {
	for k := range e.Lo {
		e.Lo[k], e.Hi[k] = min(e.Lo[k], o.Lo[k]), max(e.Hi[k], o.Hi[k])
	}
	return e
}

func (e Extent) common(o Extent) Extent {
	for k := range e.Lo {
		e.Lo[k], e.Hi[k] = max(e.Lo[k], o.Lo[k]), min(e.Hi[k], o.Hi[k])
	}
	return e
}

func (e *Extent) meets(o *Extent) bool {
	return e.Lo[1] <= o.Hi[1] && o.Lo[1] <= e.Hi[1] && e.Lo[2] <= o.Hi[2] && o.Lo[2] <= e.Hi[2] && e.Lo[0] <= o.Hi[0] && o.Lo[0] <= e.Hi[0]
}

func (e *Extent) lacks(p *Vec) bool {
	return p[0] < e.Lo[0] || p[0] > e.Hi[0] || p[1] < e.Lo[1] || p[1] > e.Hi[1] || p[2] < e.Lo[2] || p[2] > e.Hi[2]
}

// scatter returns the i-th of a sequence of evenly spread numbers from 0 to 1, which differs with the coordinate k.
func scatter(i, k int) float64 {
	primes := [...]float64{2, 3, 5, 7, 11, 13, 17, 19}
	_, fraction := math.Modf(0.5 + float64(i+1)*math.Sqrt(primes[k%len(primes)]+float64(k/len(primes))/math.Pi))
	return fraction
}
