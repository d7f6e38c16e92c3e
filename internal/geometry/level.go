package geometry

import (
	"math"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
)

// level is where a formula is positive. Its surface is found along lines
// parallel to the axes: a piece is the n-th crossing of the lines of one axis,
// where the surface faces that axis more than any other.
type level struct {
	axes         []int
	point        []float64 // shared with the body, which keeps the parameters in it
	value, slope *expr.Tape
	within       Extent
	crossings    int // the most on one line
	// spots remembers the first that were found at the present parameters, since each survey of a patch asks for the same ones.
	spots map[onPiece]spot
}

type onPiece struct {
	piece int
	u     [2]float64
}

// lineSteps is how finely a line is searched. Features thinner than a step are missed.
const lineSteps = 96

func newLevel(formula *expr.Node, axes []int, point []float64) *level {
	g := expr.NewGraph()
	formula = g.Own(formula)
	slopes := make([]*expr.Node, len(axes))
	for k, axis := range axes {
		slopes[k] = g.Derivative(formula, axis)
	}
	return &level{axes: axes, point: point, value: expr.NewTape(formula), slope: expr.NewTape(slopes...), spots: map[onPiece]spot{}}
}

func (l *level) set([]float64)  { clear(l.spots) }
func (l *level) fault() *Error  { return nil }
func (l *level) bounds() Extent { return Extent{nowhere.Hi, nowhere.Lo} }

func (l *level) moveTo(p Vec) {
	for k, axis := range l.axes {
		l.point[axis] = p[k]
	}
}

func (l *level) at(tape *expr.Tape, p Vec) []float64 {
	l.moveTo(p)
	return tape.At(l.point, nil)
}

func (l *level) locate(center, half Vec) side {
	value, reach := l.at(l.value, center)[0], 0.0
	if half != (Vec{}) {
		// The slope bounds the change only across a small box.
		reach = 2 * half.dot(vecOf(l.at(l.slope, center)).abs())
		if !num.Finite(reach) {
			reach = 0
		}
		if half.norm() > l.within.Size()/lineSteps {
			return astride
		}
	}
	return sideOf(value-reach, value+reach)
}

// line returns the start of a line along an axis, and the cross-section of all such lines.
func (l *level) line(axis int, u [2]float64) spot {
	return (&box{len(l.axes), l.within}).spot(2*axis, u)
}

// crossing moves p along an axis to the n-th change of sign, and reports whether there is one.
func (l *level) crossing(p *Vec, axis, n int) bool {
	holds := func(x float64) bool {
		l.point[l.axes[axis]] = x
		return l.value.At(l.point, nil)[0] > 0
	}
	l.moveTo(*p)
	// The search reaches past both ends, where the surface may touch the bounds.
	step := (l.within.Hi[axis] - l.within.Lo[axis]) / (lineSteps - 1)
	from := l.within.Lo[axis] - step/2
	for i, before := 0, holds(from); i < lineSteps; i, from = i+1, from+step {
		if holds(from+step) == before {
			continue
		}
		n--
		if n < 0 {
			p[axis] = bisect(from, from+step, func(x float64) bool { return holds(x) == before })
			return true
		}
		before = !before
	}
	p[axis] = from
	return false
}

// bisect returns where a test, which holds at yes and not at no, changes.
func bisect(yes, no float64, test func(float64) bool) float64 {
	for range 50 {
		if middle := (yes + no) / 2; test(middle) {
			yes = middle
		} else {
			no = middle
		}
	}
	return yes
}

// countCrossings raises the number of pieces to what the present parameters need.
func (l *level) countCrossings(lines int) {
	for i := range lines {
		axis := i % len(l.axes)
		for p := l.line(axis, [2]float64{scatter(i, 0), scatter(i, 1)}).at; l.crossing(&p, axis, l.crossings); {
			l.crossings++
		}
	}
}

func (l *level) faces() []face { return wholeFace(len(l.axes) * l.crossings) }

func (l *level) spot(piece int, u [2]float64) spot {
	const mostRemembered = 1 << 15
	s, known := l.spots[onPiece{piece, u}]
	if !known {
		s = l.search(piece, u)
		if len(l.spots) < mostRemembered {
			l.spots[onPiece{piece, u}] = s
		}
	}
	return s
}

func (l *level) search(piece int, u [2]float64) spot {
	axis := piece % len(l.axes)
	s := l.line(axis, u)
	s.missing = !l.crossing(&s.at, axis, piece/len(l.axes))
	if s.missing {
		return s
	}
	s.normal = vecOf(l.at(l.slope, s.at)).unit()
	facing := s.normal.abs()
	for k := range facing {
		facing[k] *= 1 + 1e-6*float64(k) // breaks ties
	}
	s.missing = facing[axis] != max(facing[0], facing[1], facing[2])
	if !s.missing {
		s.density /= math.Abs(s.normal[axis])
	}
	return s
}
