package train

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/problem"
)

// A step cannot afford a row of J for each of a million measurements. So the solution is only evaluated at all of
// them, and each box of rows passes its mean misfit to the row nearest its centre. Every row then counts, the noise
// averages out as it would have, and a solution that fits all rows still has no misfit, however large the boxes are.

// observed is a set of data with what the present solution makes of it.
type observed struct {
	*problem.Dataset
	plan.DataTerm
	axes    int
	spreads []plan.Spread
	// first is the index of its first series among those of all sets.
	first  int
	values engine.System
	// found holds the solution's values, by series and row. Importance is summed up to each fitted row.
	found                    [][]float64
	importance               []float64
	lengths, centre, scratch []float64
}

// Misfit is how far the solution is from a series.
type Misfit struct {
	// Square is the weighted mean square over the fitted rows, and Systematic the part of it that neighbours share beyond doubt.
	Square, Systematic float64
	// HeldOut is the same over the rows that are held out, or NaN.
	HeldOut float64
}

func (t *trainer) newObserved(index, first int) *observed {
	f, set := t.formulation, &t.plan.Problem.Data[index]
	o := &observed{Dataset: set, DataTerm: f.Data[index], axes: len(f.Axes), first: first, lengths: f.Ansatz.Lengths, centre: make([]float64, len(f.Axes))}
	o.values = t.exact.NewSystem(f.Ansatz.Weights, compile.Forward(f.Ansatz, o.Formulas))
	for i := range set.Series {
		o.spreads, o.found = append(o.spreads, plan.SpreadOf(set, &set.Series[i])), append(o.found, make([]float64, len(set.Series[i].Values)))
	}
	return o
}

// compare evaluates the solution at all rows, and stores the misfit of each series.
func (o *observed) compare(weights []float64, misfits []Misfit) {
	const chunk = 1 << 14
	for first, rows := 0, len(o.Dataset.Points)/o.axes; first < rows; first += chunk {
		count := min(chunk, rows-first)
		o.values.Bind(0, o.Dataset.Points[first*o.axes:][:count*o.axes], o.axes)
		o.scratch = num.Resized(o.scratch, o.values.Len())
		o.values.Residuals(weights, o.scratch)
		for i := range o.Series {
			copy(o.found[i][first:], o.scratch[i*count:][:count])
		}
	}
	for i := range o.Series {
		m := &misfits[o.first+i]
		m.Square, m.HeldOut = o.meanSquare(i, 0, o.Fitted), o.meanSquare(i, o.Fitted, len(o.found[i]))
		m.Systematic = max(o.shared(i, 2, m.Square), o.shared(i, 16, m.Square))
	}
}

func (o *observed) meanSquare(series, first, end int) float64 {
	var sum, count float64
	for row := first; row < end; row++ {
		if weight, misfit := o.Series[series].Weight(row), o.misfit(series, row); weight > 0 {
			sum, count = sum+weight*misfit*misfit, count+1
		}
	}
	return sum / count
}

// shared returns the mean product of the misfits within runs of rows, less what chance could give.
func (o *observed) shared(series, run int, square float64) float64 {
	const deviations = 3.5
	var products, pairs, sum, squares float64
	length := 0
	for row := range o.Fitted {
		if weight := o.Series[series].Weight(row); weight > 0 {
			misfit := math.Sqrt(weight) * o.misfit(series, row)
			sum, squares, length = sum+misfit, squares+misfit*misfit, length+1
		}
		if length == run {
			products, pairs = products+(sum*sum-squares)/2, pairs+float64(run*(run-1)/2)
			sum, squares, length = 0, 0, 0
		}
	}
	if pairs == 0 {
		return 0
	}
	return max(0, products/pairs-deviations*square/math.Sqrt(pairs))
}

// condense returns the points of the term, in the memory of the old ones. Precisions gives the weight of a value of each series.
func (o *observed) condense(points []float64, misfits []Misfit, precisions []float64) []float64 {
	// Boxes are smaller where the misfit is large, and fill about 0.7 of their limit. Boxes of very few rows save too little to be worth their blur.
	const focus, filled, fewestRows = 2, 0.7, 3
	o.importance = num.Resized(o.importance, o.Fitted+1)
	for row := range o.Fitted {
		square := 0.0
		for i := range o.Series {
			if mean := misfits[o.first+i].Square; o.Series[i].Weight(row) > 0 && mean > 0 && num.Finite(mean) {
				square += o.misfit(i, row) * o.misfit(i, row) / mean
			}
		}
		o.importance[row+1] = o.importance[row] + 1 + focus*math.Sqrt(square/float64(len(o.Series)))
	}
	limit := o.importance[o.Fitted] / (filled * float64(o.DataTerm.Points))
	if o.Fitted <= fewestRows*o.DataTerm.Points {
		limit = 0
	}
	points = points[:0]
	o.Boxes(0, o.Fitted, func(first, end int) bool { return o.importance[end]-o.importance[first] > limit }, func(first, end int) {
		points = o.appendBox(points, first, end, precisions)
	})
	return points
}

func (o *observed) appendBox(points []float64, first, end int, precisions []float64) []float64 {
	middle := o.nearestToCentre(first, end)
	points = append(points, o.point(middle)...)
	for i := range o.Series {
		var total, misfit float64
		for row := first; row < end; row++ {
			if weight := o.Series[i].Weight(row); weight > 0 {
				total, misfit = total+weight, misfit+weight*o.misfit(i, row)
			}
		}
		target := 0.0
		if total > 0 {
			target = o.found[i][middle] - misfit/total
		}
		points = append(points, math.Sqrt(total*precisions[o.first+i]), target)
	}
	return points
}

func (o *observed) point(row int) []float64 { return o.Dataset.Points[row*o.axes:][:o.axes] }

func (o *observed) misfit(series, row int) float64 {
	return o.found[series][row] - o.Series[series].Values[row]
}

func (o *observed) nearestToCentre(first, end int) (nearest int) {
	clear(o.centre)
	for row := first; row < end; row++ {
		floats.Add(o.centre, o.point(row))
	}
	floats.Scale(1/float64(end-first), o.centre)
	nearest, least := first, math.Inf(1)
	for row := first; row < end; row++ {
		square := 0.0
		for a, x := range o.point(row) {
			gap := (x - o.centre[a]) / o.lengths[a]
			square += gap * gap
		}
		if square < least {
			nearest, least = row, square
		}
	}
	return nearest
}
