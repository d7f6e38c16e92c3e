package diffusion

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

// Motion is the process that the linearized equation generates. A coordinate of it is an axis,
// or the logarithm of the distance from the axis' origin, in which a price has constant coefficients.
type Motion struct {
	// Origins is NaN for an axis that is its own coordinate.
	Origins []float64
	// Drifts and Variances are those of the coordinates, by axis.
	Drifts, Variances []*expr.Node
	// Noisy lists the axes that diffuse.
	Noisy []int
	// Mixing, unless nil, is a square matrix by rows, whose product with its transpose is the constant correlation of the noisy axes.
	Mixing []float64
	// Root, unless nil, is the Cholesky factor of a covariance whose correlation varies.
	Root [][]*expr.Node
}

// IsLogarithmic reports whether the coordinate of an axis is so.
func (m *Motion) IsLogarithmic(axis int) bool { return !math.IsNaN(m.Origins[axis]) }

// Stretch returns the derivative of an axis by its coordinate.
func (e *Equation) Stretch(axis int) *expr.Node {
	if g := e.Graph; e.IsLogarithmic(axis) {
		return g.Sub(g.Axis(axis), g.Const(e.Origins[axis]))
	}
	return e.Graph.Const(1)
}

func (e *Equation) readMotion() error {
	g := e.Graph
	e.Variances, e.Drifts = slices.Repeat([]*expr.Node{g.Const(0)}, len(e.Axes)), make([]*expr.Node, len(e.Axes))
	var mixed []covariance
	for i, leaf := range e.curvatures {
		if axes := leaf.Order.Axes(); axes[0] == axes[1] {
			e.Variances[axes[0]] = g.Scale(2, e.coefficients[i])
		} else if !e.coefficients[i].Is(0) {
			mixed = append(mixed, covariance{axes[0], axes[1], e.coefficients[i]})
		}
	}
	e.findOrigins()
	for k := range e.Axes {
		e.Variances[k] = g.Div(e.Variances[k], g.Square(e.Stretch(k)))
	}
	e.Variances = e.settle(e.Variances)
	for k := range e.Axes {
		if e.Drifts[k] = g.Div(e.Velocities[k], e.Stretch(k)); e.IsLogarithmic(k) {
			e.Drifts[k] = g.Sub(e.Drifts[k], g.Scale(0.5, e.Variances[k]))
		}
		if !e.Variances[k].Is(0) {
			e.Noisy = append(e.Noisy, k)
		}
	}
	e.Drifts = e.settle(e.Drifts)
	for _, variances := range e.typical(e.Variances...) {
		if err := e.CheckVariances(variances); err != nil {
			return err
		}
	}
	if len(e.Noisy) == 0 && len(mixed) == 0 {
		return e.unfit(e.source.Position, "the equation's second derivatives cancel")
	}
	return e.readCorrelation(mixed)
}

// CheckVariances refuses a negative value among those of Variances at some point.
func (e *Equation) CheckVariances(values []float64) error {
	k := slices.IndexFunc(values, func(v float64) bool { return v < 0 })
	switch {
	case k < 0:
		return nil
	case e.Time >= 0 && slices.Max(values) <= 0:
		start, _ := e.Ends()
		return e.Refuse("the diffusion runs backward from the data, so the problem is ill-posed", fmt.Sprintf("check the sign of the second derivatives, or give the data at t = %g", start))
	}
	return e.indefinite("the diffusion along " + e.Axes[k].Name + " is negative")
}

func (e *Equation) indefinite(why string) error {
	return e.Refuse("the covariance, which is the matrix of coefficients of the second derivatives, is not positive semidefinite: "+why,
		"check its entries; correlations lie between -1 and 1, and must be consistent with each other")
}

// findOrigins looks for a point of each unbounded axis, its end or else 0, toward which both noise and drift shrink in proportion.
func (e *Equation) findOrigins() {
	const near, mostGrowth = 1e-6, 100
	e.Origins = slices.Repeat([]float64{math.NaN()}, len(e.Axes))
	tape := expr.NewTape(slices.Concat(e.AtGuess(e.Variances...), e.AtRest(e.Velocities...))...)
	for _, atEnd := range []bool{true, false} {
		far, close, origins := e.typicalPoint(0), e.typicalPoint(0), map[int]float64{}
		for k, a := range e.Axes {
			origin := 0.0
			if lo, hi := a.Limits(); atEnd && !a.OpenBelow {
				origin = lo
			} else if atEnd {
				origin = hi
			}
			if a.IsUnbounded() && !e.IsLogarithmic(k) && !math.IsInf(origin, 0) && origin != a.Around {
				origins[k], far[k], close[k] = origin, a.Around, origin+near*(a.Around-origin)
			}
		}
		atFar := slices.Clone(tape.At(far, nil))
		atClose := tape.At(close, nil)
		for k, origin := range origins {
			drift, allowed := len(e.Axes)+k, math.Abs(atFar[len(e.Axes)+k])+atFar[k]/math.Abs(far[k]-origin)
			if atFar[k] > 0 && atClose[k] <= mostGrowth*near*near*atFar[k] && math.Abs(atClose[drift]) <= mostGrowth*near*allowed {
				e.Origins[k] = origin
			}
		}
	}
}

// Deviation returns the root of a variance, or 0 where an error has made that negative.
func (e *Equation) Deviation(variance *expr.Node) *expr.Node {
	return e.Graph.Call("sqrt", e.Graph.Call("max", variance, e.Graph.Const(0)))
}

// Shocks returns the random part of each coordinate's motion in unit time, by axis. Noise gives the i-th of some numbers
// with unit variance, which Mixing must have correlated. View is applied to the coefficients.
func (e *Equation) Shocks(noise func(i int) *expr.Node, view func(...*expr.Node) []*expr.Node) []*expr.Node {
	g := e.Graph
	shocks, variances := slices.Repeat([]*expr.Node{g.Const(0)}, len(e.Axes)), view(e.Variances...)
	for i, k := range e.Noisy {
		if e.Root == nil {
			shocks[k] = g.Mul(e.Deviation(variances[k]), noise(i))
			continue
		}
		for j, entry := range view(e.Root[i]...) {
			shocks[k] = g.Add(shocks[k], g.Mul(entry, noise(j)))
		}
	}
	return shocks
}
