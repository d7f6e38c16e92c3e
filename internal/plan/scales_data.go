package plan

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/problem"
)

// scaleFromData spans the values that were measured of each unknown, and finds how fast they swing.
// It returns the wave number along each axis where the data are dense enough to be sure of it, and else 0.
func (s *survey) scaleFromData(sc *Scales) (resolved []float64) {
	resolved = make([]float64, len(s.Axes))
	var indirect []func()
	for d := range s.Data {
		set := &s.Data[d]
		for i := range set.Series {
			series, spread := &set.Series[i], SpreadOf(set, &set.Series[i])
			if spread.Count == 0 {
				continue
			}
			s.wavesFromData(sc, resolved, set, series, spread)
			if leaf := series.Formula; leaf.Kind == expr.Field && leaf.Order == "" {
				s.span(sc, leaf.Index, spread)
			} else {
				indirect = append(indirect, func() { s.sizeThrough(sc, series.Formula, spread) })
			}
		}
	}
	for _, size := range indirect {
		size()
	}
	return resolved
}

// deferToData lowers the rates that the equations suggest to those that the data resolve, but not below the given waves.
func (sc *Scales) deferToData(resolved, given []float64) {
	const margin = 1.5
	for axis, wave := range resolved {
		if wave > 0 {
			sc.Oscillations[axis], sc.Waves[axis] = min(sc.Oscillations[axis], margin*wave), min(sc.Waves[axis], max(given[axis], margin*wave))
		}
	}
}

// span widens the scales of an unknown to its measured values.
func (s *survey) span(sc *Scales, k int, spread Spread) {

	u, reach := s.Unknowns[k], min((spread.Most-spread.Least)/2, 2*spread.Size)
	if sc.Sizes[k] == 0 && !s.isPrescribed(k) {
		sc.Offsets[k] = min(max(spread.Mean, u.Min), u.Max)
	}
	sc.Sizes[k] = max(sc.Sizes[k], reach, math.Abs(spread.Mean-sc.Offsets[k]))
	// Noise may cross a bound that the field only comes near.
	sc.AtBound[k] = sc.AtBound[k] || min(spread.Least-u.Min, u.Max-spread.Most) <= nearBound*reach
}

func (s *survey) isPrescribed(k int) bool {
	return slices.ContainsFunc(s.conditions(), func(e *surveyed) bool { return e.leaves[0] == s.g.Field(k, "") && s.prescribed(e) != nil })
}

// sizeThrough gives the unknowns that have no size yet the one at which they would account for the values of a formula.
func (s *survey) sizeThrough(sc *Scales, formula *expr.Node, spread Spread) {
	e := &surveyed{residual: s.frozen(s.own(formula))}
	e.leaves = expr.Leaves(expr.Field, e.residual)
	e.partials = s.g.Partials(e.residual, e.leaves)
	gap := rms(s.valuesOf(e.residual, s.points[0], sc.atOffsets), spread.Mean)
	for k, response := range s.responses(e, *sc) {
		if size := max(spread.Size, gap) / response; sc.Sizes[k] == 0 && num.Finite(size) {
			sc.Sizes[k] = size
		}
	}
}

// wavesFromData raises the wave numbers to those of a series, from the slopes of planes through small boxes of its rows.
func (s *survey) wavesFromData(sc *Scales, resolved []float64, set *problem.Dataset, series *problem.Series, spread Spread) {
	const mostBoxes, rowsPerSlope = 512, 6
	const fewestBoxes, mostUnexplained = 8, 0.5
	axes := len(s.Axes)
	if axes > mostBalancedAxes {
		return
	}
	slopes, doubts := make([][]float64, axes), make([]float64, axes)
	var boxes, unexplained float64
	most := max(set.Fitted/mostBoxes, rowsPerSlope*(axes+1))
	set.Boxes(0, set.Fitted, func(first, end int) bool { return end-first > most }, func(first, end int) {
		along, found, variances, noise := planeThrough(set, series, first, end, axes)
		if along != nil {
			boxes, unexplained = boxes+1, unexplained+noise/(spread.Size*spread.Size)
		}
		for i, axis := range along {
			slopes[axis], doubts[axis] = append(slopes[axis], found[i]), doubts[axis]+variances[i]
		}
	})
	for axis, found := range slopes {
		slope := rms(found, 0)
		wave := math.Sqrt(slope*slope-doubts[axis]/float64(len(found))) / spread.Size
		if !num.Finite(wave) || s.Axes[axis].Role == problem.Parameter {
			continue
		}
		if len(found) >= fewestBoxes && unexplained < mostUnexplained*boxes {
			resolved[axis] = max(resolved[axis], wave)
		}
		sc.Waves[axis] = max(sc.Waves[axis], wave)
		if typicalSize(found) > spreadOut*slope {
			sc.Oscillations[axis] = max(sc.Oscillations[axis], wave)
		}
	}
}

// planeThrough returns the axes along which some rows differ, and the least-squares slope along each with its variance.
// Noise is the variance of what the plane leaves.
func planeThrough(set *problem.Dataset, series *problem.Series, first, end, axes int) (along []int, slopes, variances []float64, noise float64) {
	const mostRows, leastSpare = 128, 3
	coordinates, values := make([][]float64, axes), []float64{}
	for row := first; row < end; row += 1 + (end-first)/mostRows {
		if series.Weight(row) > 0 {
			values = append(values, series.Values[row])
			for a := range coordinates {
				coordinates[a] = append(coordinates[a], set.Points[row*axes+a])
			}
		}
	}
	var standard, widths []float64
	for a, column := range coordinates {
		if len(column) > 0 && slices.Min(column) < slices.Max(column) {
			mean, width := stat.MeanStdDev(column, nil)
			for _, x := range column {
				standard = append(standard, (x-mean)/width)
			}
			along, widths = append(along, a), append(widths, width)
		}
	}
	spare := len(values) - len(along) - 1
	if len(along) == 0 || spare < leastSpare {
		return nil, nil, nil, 0
	}
	design, measured := mat.NewDense(len(along), len(values), standard), mat.NewVecDense(len(values), values)
	var inverse mat.Dense
	var moments, solution mat.VecDense
	inverse.Mul(design, design.T())
	if inverse.Inverse(&inverse) != nil {
		return nil, nil, nil, 0
	}
	moments.MulVec(design, measured)
	solution.MulVec(&inverse, &moments)
	noise = max(0, stat.Variance(values, nil)*float64(len(values)-1)-mat.Dot(&solution, &moments)) / float64(spare)
	for i, width := range widths {
		slopes, variances = append(slopes, solution.AtVec(i)/width), append(variances, noise*inverse.At(i, i)/(width*width))
	}
	return along, slopes, variances, noise
}
