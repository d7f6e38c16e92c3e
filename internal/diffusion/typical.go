package diffusion

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/sample"
)

// AtGuess returns formulas of the axes alone: the unknown and its slopes in space are those of the guess, and other derivatives 0.
func (e *Equation) AtGuess(formulas ...*expr.Node) []*expr.Node {
	var slopes []*expr.Node
	return e.Replace(expr.Field, func(leaf *expr.Node) *expr.Node {
		switch axes := leaf.Order.Axes(); {
		case len(axes) == 0:
			return e.Guess()
		case len(axes) > 1:
			return e.Graph.Const(0)
		case slopes == nil:
			slopes = e.Gradient(e.Guess())
		}
		return slopes[leaf.Order.Axes()[0]]
	}, formulas...)
}

// AtRest is AtGuess with no slopes either.
func (e *Equation) AtRest(formulas ...*expr.Node) []*expr.Node {
	return e.AtGuess(e.Without(1, formulas...)...)
}

// Gradient returns the derivatives in space of a formula of the axes, by axis.
func (e *Equation) Gradient(formula *expr.Node) []*expr.Node {
	leaves := make([]*expr.Node, len(e.Space))
	for i, k := range e.Space {
		leaves[i] = e.Graph.Axis(k)
	}
	return e.byAxis(e.Graph.Partials(formula, leaves))
}

// typicalPoint returns one of a series of points within the domain, which lie near around on an unbounded axis.
func (e *Equation) typicalPoint(index int) []float64 {
	point, key := make([]float64, len(e.Axes)), sample.Key(0).Child(index)
	for k, a := range e.Axes {
		lo, hi := a.Lo, a.Hi
		if a.IsUnbounded() {
			lo, hi = (a.Lo+a.Around)/2, (a.Hi+a.Around)/2
		}
		point[k] = lo + (hi-lo)*key.Uniform(k)
	}
	return point
}

// typical returns the values of formulas at some typical points, for the guess.
func (e *Equation) typical(formulas ...*expr.Node) [][]float64 {
	const points = 8
	tape, values := expr.NewTape(e.AtGuess(formulas...)...), make([][]float64, points)
	for i := range values {
		values[i] = slices.Clone(tape.At(e.typicalPoint(i), nil))
	}
	return values
}

// agree reports whether a formula has one value at all typical points, within rounding of the given size.
func agree(values [][]float64, formula int, size float64) bool {
	return !slices.ContainsFunc(values, func(at []float64) bool { return !(math.Abs(at[formula]-values[0][formula]) <= 1e-12*size) })
}

// settle replaces by numbers the rational formulas of the axes that are constant, such as 0.04*x^2/x^2.
func (e *Equation) settle(formulas []*expr.Node) []*expr.Node {
	values := e.typical(formulas...)
	for i, formula := range formulas {
		if value := values[0][i]; !formula.Uses(expr.Field, expr.Call) && agree(values, i, math.Abs(value)) {
			formulas[i] = e.Graph.Const(value)
		}
	}
	return formulas
}

// Stiffness returns the fastest rate at which the drift along an axis changes with that axis, at typical points.
func (e *Equation) Stiffness() (fastest float64) {
	drifts := e.AtRest(e.Drifts...)
	for k, drift := range drifts {
		drifts[k] = e.Graph.Mul(e.Stretch(k), e.Graph.Derivative(drift, k))
	}
	for _, values := range e.typical(drifts...) {
		for _, rate := range values {
			if math.Abs(rate) > fastest {
				fastest = math.Abs(rate)
			}
		}
	}
	return fastest
}

// Decay returns the rate at which errors die away: through the walls, and by the equation's term in the unknown itself.
func (e *Equation) Decay() (throughWalls, byItself float64) {
	sides := make([]int, len(e.Axes))
	for _, wall := range e.Walls {
		for _, side := range wall.Sides {
			sides[side.Axis]++
		}
	}
	var rates []*expr.Node
	for k, a := range e.Axes {
		if sides[k] > 0 && !a.IsUnbounded() {
			wave := float64(min(sides[k], 2)) * math.Pi / 2 / (a.Hi - a.Lo)
			rates = append(rates, e.Graph.Scale(wave*wave/2, e.Variances[k]))
		}
	}
	values := e.typical(e.Graph.Sum(rates...), e.Rate)
	for _, at := range values {
		throughWalls, byItself = throughWalls+at[0]/float64(len(values)), byItself-at[1]/float64(len(values))
	}
	return throughWalls, byItself
}
