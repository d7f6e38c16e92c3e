package classic

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
)

// Solution is a finished run. It does not change, and is safe for concurrent use.
type Solution struct {
	// Scheme has its defaults filled in.
	Scheme
	// Taken counts the steps.
	Taken int
	// Seconds leaves out the steps aside to the times asked for. Of them, SetupSeconds came before the first step.
	Seconds, SetupSeconds float64
	// Interpolate makes values between the kept times linear, where they would be NaN.
	Interpolate bool

	laws      *Laws
	times     []float64
	snapshots [][][]float64 // by time and unknown
}

// Unknowns counts the numbers computed for all fields in all stages, to set beside a network's weights.
func (s *Solution) Unknowns() int {
	return len(s.laws.w) * s.Cells * (s.Degree + 1) * s.Taken * methods[s.Method].stages
}

// Prepare copies formulas of the problem's axes and unknowns for Eval. It takes derivatives in time from the equations.
func (l *Laws) Prepare(formulas []*expr.Node, s Scheme) ([]*expr.Node, error) {
	g, x, t := l.g, l.x.Index, l.t.Index
	var rates []*expr.Node
	prepared := g.Rewrite(each(len(formulas), func(i int) *expr.Node { return l.adopt(formulas[i]) }), func(n *expr.Node) *expr.Node {
		if n.Kind != expr.Field || n.Order != expr.OrderOf(t) {
			return nil
		}
		if rates == nil {
			rates = l.solveMass(each(len(l.w), func(i int) *expr.Node {
				drift := g.Partials(l.conserved[i], []*expr.Node{l.t})[0]
				return g.Sub(l.source[i], g.Add(drift, g.Derivative(g.Add(l.flux[i], l.diffusive[i]), x)))
			}))
		}
		return rates[n.Index]
	})
	for _, leaf := range expr.Leaves(expr.Field, prepared...) {
		if leaf.Order.Count(x) < leaf.Order.Len() || leaf.Order.Len() > 2 {
			return nil, fmt.Errorf("a classical solution has no %s; use up to two derivatives in %s, or one in %s", l.problem.Print(leaf), l.space.Name, l.time.Name)
		} else if s.Degree == 1 && leaf.Order.Len() == 2 {
			return nil, fmt.Errorf("the expressions need %s, which polynomials of degree 1 do not have; use a higher --degree", l.problem.Print(leaf))
		}
	}
	return prepared, nil
}

// Eval stores the value of each prepared formula, point after point. A point beyond the domain is moved onto it.
// At the first time the unknowns are the initial values themselves, and not their averages.
func (s *Solution) Eval(formulas []*expr.Node, values, points []float64) {
	l, tape, initial := s.laws, expr.NewTape(formulas...), expr.NewTape(s.laws.initial...)
	for axes := len(l.problem.Axes); len(points) > 0; points, values = points[axes:], values[len(formulas):] {
		x, t := min(max(points[l.x.Index], l.space.Lo), l.space.Hi), min(max(points[l.t.Index], l.time.Lo), l.time.Hi)
		later, kept := slices.BinarySearch(s.times, t)
		copy(values, tape.Eval(func(leaf *expr.Node) float64 {
			at := func(snapshot int) float64 { return s.value(s.snapshots[snapshot][leaf.Index], leaf.Order.Len(), x) }
			if t == l.time.Lo && leaf.Kind == expr.Field && leaf.Order == "" {
				// A formula such as sin(x)/x can fail at single points.
				if value := initial.Eval(func(*expr.Node) float64 { return x })[leaf.Index]; num.Finite(value) {
					return value
				}
			}
			switch {
			case leaf == l.x:
				return x
			case leaf == l.t:
				return t
			case math.IsNaN(x + t):
			case kept:
				return at(later)
			case s.Interpolate && 0 < later && later < len(s.times):
				return between(at(later-1), at(later), (t-s.times[later-1])/(s.times[later]-s.times[later-1]))
			}
			return math.NaN()
		}))
	}
}

func between(a, b, share float64) float64 { return a + share*(b-a) }

// value returns a derivative in space of one unknown's snapshot.
func (s *Solution) value(data []float64, derivative int, x float64) float64 {
	space := s.laws.space
	dx := (space.Hi - space.Lo) / float64(s.Cells)
	position := (x - space.Lo) / dx
	if s.Method == "dg" {
		cell, total := min(int(position), s.Cells-1), 0.0
		for mode, coefficient := range data[cell*(s.Degree+1):][:s.Degree+1] {
			total += coefficient * legendre(mode, derivative, 2*(position-float64(cell))-1)
		}
		return total * math.Pow(2/dx, float64(derivative))
	}
	// Values are linear between the centres. Differences keep clear of ghosts that are not real cells.
	margin := 0
	if derivative > 0 {
		if margin = 2; space.Periodic {
			margin = 1
		}
	}
	at := func(i int) float64 {
		switch derivative {
		case 0:
			return data[i]
		case 1:
			return (data[i+1] - data[i-1]) / (2 * dx)
		}
		return (data[i+1] - 2*data[i] + data[i-1]) / (dx * dx)
	}
	i := min(max(int(position+0.5), margin), s.Cells-margin)
	return between(at(i), at(i+1), position+0.5-float64(i))
}
