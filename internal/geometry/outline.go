package geometry

import (
	"fmt"
	"math"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
)

// mostSides is the most sides of a polygon that are patches of their own, and have formulas.
const mostSides = 24

type polygon struct{ *mesh }

func (p polygon) set(n []float64) {
	for i := range p.facets {
		p.setVertex(i, Vec{n[2*i], n[2*i+1]})
	}
	p.fit()
}

// setVertex moves the start of a segment of a ring.
func (m *mesh) setVertex(i int, v Vec) {
	m.facets[i].corners[0], m.facets[(i+len(m.facets)-1)%len(m.facets)].corners[1] = v, v
}

func (p polygon) fault() *Error { return p.ringFault("polygon") }

func (p polygon) faces() []face {
	if len(p.facets) > mostSides {
		return wholeFace(len(p.facets))
	}
	names := make([]string, len(p.facets))
	for i := range names {
		names[i] = fmt.Sprint("side ", i+1)
	}
	return singleFaces(names...)
}

// ringFault says where a ring meets itself.
func (m *mesh) ringFault(what string) (fault *Error) {
	count := len(m.facets)
	for i := 0; i < count && fault == nil; i++ {
		a, b := m.facets[i].corners[0], m.facets[i].corners[1]
		m.near(m.extent(i), func(j int) bool {
			c, d := m.facets[j].corners[0], m.facets[j].corners[1]
			at, meet := b, false
			if j == (i+1)%count {
				meet = turn(a, b, d) == 0 && b.minus(a).dot(d.minus(c)) < 0
			} else if j > i && (j+1)%count != i {
				at, meet = meeting(a, b, c, d)
			}
			if meet {
				fault = &Error{fmt.Sprintf("the %s crosses or touches itself at %s", what, at.format(2)),
					"make it go round once, with its points in order"}
			}
			return !meet
		})
	}
	return fault
}

// meeting returns a point that the segments from a to b and from c to d share, if there is one.
func meeting(a, b, c, d Vec) (Vec, bool) {
	first, second := Extent{a, a}.with(b), Extent{c, c}.with(d)
	ta, tb := turn(c, d, a), turn(c, d, b)
	switch {
	case !first.meets(&second) || ta*tb > 0 || turn(a, b, c)*turn(a, b, d) > 0:
		return Vec{}, false
	case ta == tb:
		return first.common(second).center(), true
	}
	return a.along(b.minus(a), ta/(ta-tb)), true
}

// curve is a ring of chords, with the curve's own formulas to settle what lies near them.
type curve struct {
	*mesh
	point    []float64 // shared with the body, which keeps the parameters in it
	tape     *expr.Tape
	from, to float64
	// sag bounds the distance of the curve from its chords.
	sag float64
	// mixer gives the position from the parameters and from parts, which hold none of them.
	// Those are tabulated at each half chord, since a curve that varies is set for every point.
	mixer, parts *expr.Tape
	table        [][]float64
}

func newCurve(position []*expr.Node, chords int, point []float64) *curve {
	g := expr.NewGraph()
	roots := g.Rewrite(position, nil)
	for k := range position {
		roots = append(roots, g.PartialBy(roots[k], g.Input(0)))
	}
	var parts []*expr.Node
	mixed := g.Rewrite(roots[:len(position)], func(n *expr.Node) *expr.Node {
		if n.Uses(expr.Axis) || !n.Uses(expr.Input) {
			return nil
		}
		parts = append(parts, n)
		return g.Input(len(parts) - 1)
	})
	return &curve{mesh: newRing(chords), point: point, tape: expr.NewTape(roots...), mixer: expr.NewTape(mixed...), parts: expr.NewTape(parts...)}
}

// trace returns the position and its derivative after a number of chords.
func (c *curve) trace(chords float64) (at, velocity Vec) {
	step := (c.to - c.from) / float64(len(c.facets))
	v := c.tape.Eval(func(n *expr.Node) float64 {
		if n.Kind == expr.Input {
			return c.from + step*chords
		}
		return c.point[n.Index]
	})
	return Vec{v[0], v[1]}, Vec{step * v[2], step * v[3]}
}

func (c *curve) set(n []float64) {
	if c.table == nil || c.from != n[0] || c.to != n[1] {
		c.from, c.to = n[0], n[1]
		c.tabulate()
	}
	for i := range c.facets {
		c.setVertex(i, c.tabulated(2*i))
	}
	widest := 0.0
	for i := range c.facets {
		ends := &c.facets[i].corners
		bulge := ends[0].plus(ends[1]).along(c.tabulated(2*i+1), -2)
		widest = max(widest, bulge.dot(bulge))
	}
	c.sag = math.Sqrt(widest)
	c.fit()
}

func (c *curve) tabulate() {
	if c.table == nil {
		c.table = make([][]float64, 2*len(c.facets))
	}
	step := (c.to - c.from) / float64(len(c.table))
	for i := range c.table {
		c.table[i] = append(c.table[i][:0], c.parts.Eval(func(*expr.Node) float64 { return c.from + step*float64(i) })...)
	}
}

// tabulated returns the position after a number of half chords.
func (c *curve) tabulated(halves int) Vec {
	v := c.mixer.Eval(func(n *expr.Node) float64 {
		if n.Kind == expr.Input {
			return c.table[halves][n.Index]
		}
		return c.point[n.Index]
	})
	return Vec{v[0], v[1]}
}

// abreast returns the point of a chord's arc that lies square to the chord from p, which is at a share of its length.
func (c *curve) abreast(i int, p, chord Vec, share float64) (at Vec) {
	const mostSteps, level = 60, 1e-13
	lo, hi := 0.0, 1.0
	for range mostSteps {
		var velocity Vec
		at, velocity = c.trace(float64(i) + share)
		ahead := at.minus(p).dot(chord)
		if math.Abs(ahead) <= level*chord.norm()*(chord.norm()+p.norm()) {
			break
		}
		if ahead < 0 {
			lo = share
		} else {
			hi = share
		}
		// Newton's step, or bisection where that leaves the bracket.
		share -= ahead / velocity.dot(chord)
		if !(lo < share && share < hi) {
			share = (lo + hi) / 2
		}
	}
	return at
}

func (c *curve) bounds() Extent {
	e := c.mesh.bounds()
	return around(e.center(), e.half().plus(Vec{c.sag, c.sag}))
}

func (c *curve) fault() *Error {
	start := c.facets[0].corners[0]
	switch end, _ := c.trace(float64(len(c.facets))); {
	case !num.Finite(c.sag):
		return &Error{"the curve is not finite everywhere", "check its formulas over the whole range"}
	case !(end.minus(start).norm() <= 1e-6*c.mesh.bounds().Size()):
		return &Error{fmt.Sprintf("the curve is not closed: it starts at %s and ends at %s", start.format(2), end.format(2)),
			"let its variable run once around"}
	}
	return c.ringFault("curve")
}

func (c *curve) faces() []face { return wholeFace(len(c.facets)) }

func (c *curve) spot(piece int, u [2]float64) spot {
	at, velocity := c.trace(float64(piece) + u[0])
	return spot{at: at, normal: velocity.turned().unit(), density: velocity.norm()}
}

func (c *curve) locate(center, half Vec) side {
	reach, wider := half.norm(), half.plus(Vec{c.sag, c.sag})
	if reach > c.sag {
		return c.mesh.locate(center, wider)
	}
	within, touched := c.surrounds(center), false
	c.near(around(center, wider), func(i int) bool {
		start := c.facets[i].corners[0]
		chord := c.facets[i].corners[1].minus(start)
		share := center.minus(start).dot(chord) / chord.dot(chord)
		touched = touched || center.minus(start).norm() < reach
		if share >= 0 && share < 1 {
			at := c.abreast(i, center, chord, share)
			// The side changes for a point between the chord and its arc.
			out := chord.turned().unit()
			height, arc := center.minus(start).dot(out), at.minus(start).dot(out)
			within, touched = within != (height*(arc-height) > 0), touched || math.Abs(arc-height) < reach
		}
		return true
	})
	switch {
	case touched:
		return astride
	case within:
		return inside
	}
	return outside
}
