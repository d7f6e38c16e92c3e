package plan

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// thinLayer is the width, in half lengths, below which a layer needs care.
const thinLayer = 1.0 / 25

// layerDistances returns, for each side at which an equation allows a thin
// layer, the distance from it plus the layer's width, in half lengths. It also returns the widths.
func (f *formulator) layerDistances() (distances []*expr.Node, widths []float64) {
	if !f.mayAddFeatures() {
		return nil, nil
	}
	for a, axis := range f.Problem.Axes {
		width := 1 / (f.Scales.Layers[a] * halfLength(axis))
		if width > thinLayer || axis.Periodic {
			continue
		}
		for _, end := range []float64{axis.Lo, axis.Hi} {
			// A mode needs no condition to keep close to an end.
			if f.Modes != nil || slices.ContainsFunc(f.survey.Terms, func(t problem.Term) bool {
				return slices.Contains(t.Place.Bounds, problem.Bound{Axis: a, Lo: end, Hi: end})
			}) {
				distances, widths = append(distances, f.g.Add(f.distanceFrom(a, end), f.g.Const(width))), append(widths, width)
			}
		}
	}
	return distances, widths
}

// distanceFrom returns the distance from an end of an axis, in half lengths of the whole domain.
func (f *formulator) distanceFrom(axis int, end float64) *expr.Node {
	a := f.Problem.Axes[axis]
	return f.g.Scale(1/((a.Lo+a.Hi)/2-end), f.g.Sub(f.g.Axis(axis), f.g.Const(end)))
}

// layerFeatures stretch the neighbourhood of each side that may have a layer.
func (f *formulator) layerFeatures() []*expr.Node {
	distances, widths := f.layerDistances()
	for i, distance := range distances {
		distances[i] = f.g.Add(f.g.Const(1), f.g.Scale(-3/math.Log(widths[i]), f.g.Call("log", f.g.Scale(0.5, distance))))
	}
	return distances
}

// layerWeight lowers the residual in a layer of a steady problem, where its
// terms are so large that the loss would rather miss the condition than form the layer.
func (f *formulator) layerWeight() *expr.Node {
	weight := f.g.Const(1)
	if problem.TimeAxis(f.Axes) < 0 {
		distances, _ := f.layerDistances()
		for _, distance := range distances {
			weight = f.g.Mul(weight, f.g.Call("sqrt", f.g.Call("tanh", f.g.Scale(3, distance))))
		}
	}
	return weight
}
