package plan

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
)

// Where formulas are lacking, the gate and the data are small networks that are fitted once (Berg and Nyström,
// Neurocomputing 2018). Each has one hidden layer, drawn at random, so the fit is one linear solve.

const learningKey sample.Key = 2

const noFormula = "a face or its data have no smooth formula"

// learn sets the data and the gate from those of the unknown's walls that have values, or says why it cannot.
func (l *liner) learn(walls, every []wall, tolerance float64) (failure string) {
	body := problem.BodyOf(l.Axes)
	space := body.Frame().Space
	isShared := all(walls, func(w wall) bool { return w.value == walls[0].value && l.extends(w.value, l.scales) })
	isOfSpace := func(w wall) bool {
		return !w.value.Uses(expr.Slot) && all(expr.Leaves(expr.Axis, w.value), func(axis *expr.Node) bool {
			return slices.Contains(space, axis.Index)
		})
	}
	switch {
	case len(walls) == 0:
		return ""
	case body.Varies() || !isShared && !all(walls, isOfSpace):
		return noFormula + ", and small networks stand in only for what depends on space alone"
	}
	unknown := walls[0].leaves[0].Index
	offset, size := l.scales.Offsets[unknown], l.scales.Sizes[unknown]
	var free [][]float64
	for _, w := range every {
		if !slices.ContainsFunc(walls, func(held wall) bool { return held.term == w.term }) {
			free = append(free, l.points[w.term][:min(len(l.points[w.term]), 64)]...)
		}
	}
	// The network's output is about 1, so this keeps what is left of a condition well within the tolerance.
	allowance, misfit := tolerance/10, 0.0
	for _, units := range []int{40 * len(space), 60 * len(space) * len(space)} {
		rim := l.rim(walls, learningKey.Child(0), 6*units, offset, size)
		inner := sample.NewRegion(l.Axes, problem.Place{}, l.slots).Spread(learningKey.Child(1), 4*units)
		gate, data := l.fitSmallNetworks(l.hiddenLayer(space, inner, units), rim, inner, free, space)
		gate = l.withPeak(gate, 1)
		fresh := l.rim(walls, learningKey.Child(2), 2*units, offset, size)
		fitted := l.values([]*expr.Node{gate, data}, fresh.points, nil)
		misfit = rms(fitted[0], 0)
		if isShared {
			data = walls[0].value
		} else {
			for i := range fitted[1] {
				fitted[1][i] -= fresh.values[i]
			}
			misfit, data = max(misfit, rms(fitted[1], 0)), l.g.Add(l.g.Const(offset), l.g.Scale(size, data))
		}
		if misfit = max(misfit, -slices.Min(l.valuesOf(gate, l.points[0], nil))); misfit <= allowance {
			l.data, l.gate = data, gate
			for _, w := range walls {
				l.learned = append(l.learned, w.source)
			}
			return ""
		}
	}
	return fmt.Sprintf(noFormula+", and small networks fit them only to %.0e where the tolerance needs %.0e", misfit, allowance)
}

// rim is points on walls, with the scaled value that each should have.
type rim struct {
	points [][]float64
	values []float64
}

func (l *liner) rim(walls []wall, key sample.Key, count int, offset, size float64) (r rim) {
	const fewest = 32
	total := 0.0
	for _, w := range walls {
		total += l.Terms[w.term].Place.Patch.Measure(l.points[0][0])
	}
	for _, w := range walls {
		place := l.Terms[w.term].Place
		share := place.Patch.Measure(l.points[0][0]) / total
		for _, point := range sample.NewRegion(l.Axes, place, l.slots).Spread(key, fewest+int(share*float64(count))) {
			for _, value := range l.valuesOf(w.value, [][]float64{point}, nil) {
				r.points, r.values = append(r.points, point), append(r.values, (value-offset)/size)
			}
		}
	}
	return r
}

// hiddenLayer returns a constant, and units that each turn at one of the points.
func (l *liner) hiddenLayer(space []int, points [][]float64, count int) []*expr.Node {
	g, units := l.g, []*expr.Node{l.g.Const(1)}
	steepness := 0.3 * math.Pow(float64(count), 1/float64(len(space)))
	for i := range count {
		sum := g.Const(0)
		for k, axis := range space {
			weight := steepness / halfLength(l.Axes[axis]) * learningKey.Child(3).Child(k).Signed(i)
			sum = g.Add(sum, g.Scale(weight, g.Sub(g.Axis(axis), g.Const(points[i%len(points)][axis]))))
		}
		units = append(units, g.Call("tanh", sum))
	}
	return units
}

// fitSmallNetworks fits the gate to zero and the data to their values on the rim. Within the domain, and far more loosely,
// the gate gets a constant Laplacian and the data none, with no slope across the free walls, which keeps both smooth and the gate positive.
func (l *liner) fitSmallNetworks(units []*expr.Node, r rim, inner, free [][]float64, space []int) (gate, data *expr.Node) {
	const looseness, ridge = 1e-5, 1e-7
	laplacians, slopes := make([]*expr.Node, len(units)), make([]*expr.Node, len(units))
	for j, unit := range units {
		laplacians[j], slopes[j] = l.g.Const(0), l.g.Const(0)
		for _, axis := range space {
			laplacians[j] = l.g.Add(laplacians[j], l.g.Scale(looseness*l.size*l.size, l.g.Derivatives(unit, expr.OrderOf(axis, axis))))
			slopes[j] = l.g.Add(slopes[j], l.g.Scale(100*looseness*l.size, l.g.Mul(l.g.Input(axis), l.g.Derivative(unit, axis))))
		}
	}
	rows := len(r.points) + len(inner) + len(free) + len(units)
	design, targets, row := mat.NewDense(rows, len(units), nil), mat.NewDense(rows, 2, nil), 0
	add := func(formulas []*expr.Node, points [][]float64) {
		for j, column := range l.values(formulas, points, nil) {
			for i, value := range column {
				design.Set(row+i, j, value)
			}
		}
		row += len(points)
	}
	add(units, r.points)
	add(laplacians, inner)
	add(slopes, free)
	for i, value := range r.values {
		targets.Set(i, 1, value)
	}
	for i := range inner {
		targets.Set(len(r.points)+i, 0, -16*looseness)
	}
	for j := range units {
		design.Set(rows-1-j, j, ridge)
	}
	var weights mat.Dense
	if err := weights.Solve(design, targets); err != nil {
		return l.g.Const(1), l.g.Const(0) // the ridge rules this out, and the misfit would show it
	}
	gate, data = l.g.Const(0), l.g.Const(0)
	for j, unit := range units {
		gate, data = l.g.Add(gate, l.g.Scale(weights.At(j, 0), unit)), l.g.Add(data, l.g.Scale(weights.At(j, 1), unit))
	}
	return gate, data
}
