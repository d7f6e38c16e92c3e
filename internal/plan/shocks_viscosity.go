package plan

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// vanishingViscosity returns the width of a shock to start from and to end at, in half lengths.
// A shock of width w is off by a squared relative error of about 0.4 w.
func (pl *Plan) vanishingViscosity() problem.Annealed {
	return problem.Annealed{Name: "shock width", From: widestJump, Value: min(widestJump, 2.5*pl.Tolerance*pl.Tolerance)}
}

// Smoothing lists the annealed constants that an added viscosity brings: its own width, and that of the jumps in the data.
func (f *Formulation) Smoothing() []int { return f.smoothing }

// viscousTerm returns the diffusion of whatever an equation conserves, which picks the physical shock.
func (f *formulator) viscousTerm(e *surveyed) *expr.Node {
	g, t := f.g, problem.TimeAxis(f.Axes)
	if f.diffused == nil {
		f.diffused = map[int][]*expr.Node{}
	}
	var terms []*expr.Node
	for a, axis := range f.Axes {
		if axis.Role != problem.Space {
			continue
		}
		speed := f.shockSpeed * halfLength(axis) / halfLength(f.Problem.Axes[t])
		if f.diffused[a] == nil {
			f.diffused[a] = f.diffusedSlopes(a, speed)
		}
		// A shock between states that differ by the speed c has the width 4 viscosity / c.
		terms = append(terms, g.Scale(speed*halfLength(axis)/4, g.Derivative(f.times(e, t, f.diffused[a]), a)))
	}
	return g.Mul(f.shockWidth, g.Sum(terms...))
}

// times multiplies an equation's coefficients of the unknowns' slopes along an axis by a vector.
func (f *formulator) times(e *surveyed, axis int, vector []*expr.Node) *expr.Node {
	var terms []*expr.Node
	for i, leaf := range e.leaves {
		if leaf.Order == expr.OrderOf(axis) {
			terms = append(terms, f.g.Mul(e.partials[i], vector[leaf.Index]))
		}
	}
	return f.g.Sum(terms...)
}

func (f *formulator) slopes(axis int) []*expr.Node {
	slopes := make([]*expr.Node, len(f.Problem.Unknowns))
	for k := range slopes {
		slopes[k] = f.g.Field(k, expr.OrderOf(axis))
	}
	return slopes
}

// diffusedSlopes returns the unknowns' slopes along an axis, less most of the waves that move at the mean speed.
//
// Those are contacts and shears. Nothing steepens them, so a viscosity that spreads a shock over w would spread them over √w.
// For u_t + B u_x = 0 the slopes are multiplied by (B - mean)², over its value for the outer waves.
// Its eigenvalues are positive, so entropy still rises.
func (f *formulator) diffusedSlopes(axis int, speed float64) []*expr.Node {
	const fewest, most = 3, 12 // two waves are equally far from their mean, and the formulas grow as the cube
	g, slopes, order := f.g, f.slopes(axis), f.eliminationOrder()
	n := len(slopes)
	if n < fewest || n > most || order == nil {
		return slopes
	}
	columns := make([][]*expr.Node, n)
	var diagonal, products []*expr.Node
	for k := range columns {
		unit := slices.Repeat([]*expr.Node{g.Const(0)}, n)
		unit[k] = g.Const(1)
		columns[k] = f.convect(order, axis, unit)
		diagonal = append(diagonal, columns[k][k])
	}
	mean := g.Scale(1/float64(n), g.Sum(diagonal...))
	for k := range columns {
		columns[k][k] = g.Sub(columns[k][k], mean)
		for j := range k {
			products = append(products, g.Mul(columns[k][j], columns[j][k]))
		}
		products = append(products, g.Scale(0.5, g.Square(columns[k][k])))
	}
	apply := func(vector []*expr.Node) []*expr.Node {
		result := slices.Repeat([]*expr.Node{g.Const(0)}, n)
		for k, column := range columns {
			for j, entry := range column {
				result[j] = g.Add(result[j], g.Mul(entry, vector[k]))
			}
		}
		return result
	}
	// What is left spreads a contact about as far as a shock, and rules where all speeds agree.
	left := g.Scale(4*speed*speed, f.shockWidth)
	whole, diffused := g.Add(g.Call("abs", g.Sum(products...)), left), apply(apply(slopes))
	for k, slope := range slopes {
		diffused[k] = g.Div(g.Add(diffused[k], g.Mul(left, slope)), whole)
	}
	return diffused
}

// pivot is an equation, and the position among its leaves of the rate of change that it gives.
type pivot struct {
	equation *surveyed
	leaf     int
}

// eliminationOrder lists the equations so that each brings the rate of change of one more unknown, or returns nil.
func (f *formulator) eliminationOrder() (order []pivot) {
	rate, found := expr.OrderOf(problem.TimeAxis(f.Axes)), map[int]bool{}
	for len(order) < len(f.Problem.Unknowns) {
		before := len(order)
		for _, e := range f.survey.interior() {
			var open []int
			for i, leaf := range e.leaves {
				if leaf.Order == rate && !found[leaf.Index] {
					open = append(open, i)
				}
			}
			if len(open) == 1 {
				order, found[e.leaves[open[0]].Index] = append(order, pivot{e, open[0]}), true
			}
		}
		if len(order) == before {
			return nil
		}
	}
	return order
}

// convect returns B times a vector, where the equations read u_t + B u_x + ... = 0 along an axis.
func (f *formulator) convect(order []pivot, axis int, vector []*expr.Node) []*expr.Node {
	g, result := f.g, slices.Repeat([]*expr.Node{f.g.Const(0)}, len(vector))
	for _, p := range order {
		e := p.equation
		result[e.leaves[p.leaf].Index] = g.Div(g.Sub(f.times(e, axis, vector), f.times(e, problem.TimeAxis(f.Axes), result)), e.partials[p.leaf])
	}
	return result
}
