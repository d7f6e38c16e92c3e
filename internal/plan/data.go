package plan

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// DataTerm is the part of the loss that draws some formulas toward targets. A point
// of it is its coordinates and then, for each formula, the root of its weight and its target.
type DataTerm struct {
	Formulas, Rows []*expr.Node
	// Points is about the most that a step should take.
	Points int
}

// Stride returns how many numbers a point has, given those of its coordinates.
func (d DataTerm) Stride(axes int) int { return axes + 2*len(d.Formulas) }

// Spread is the size of a series.
type Spread struct {
	// Count is the number of values that are fitted. Size is their standard deviation, or if they are all alike some other measure of them.
	Count                   int
	Mean, Size, Least, Most float64
}

// Balances reports whether training weighs the data against the equations, and keeps the network from fitting noise.
func (pl *Plan) Balances() bool { return pl.adapts() && len(pl.Problem.Data) > 0 }

// IsPlainFit reports whether the problem has data in place of equations.
func (pl *Plan) IsPlainFit() bool { return len(pl.Problem.Terms[0].Equations) == 0 }

// Sources returns their indices among the unknowns.
func (pl *Plan) Sources() (sources []int) {
	for k, u := range pl.Problem.Unknowns {
		if u.Source {
			sources = append(sources, k)
		}
	}
	return sources
}

// addData gives the formulation a term for each set of data, and one more for the penalty on the sources.
func (f *formulator) addData() {
	const rowsPerWeight, fewestRows = 3, 2048
	add := func(formulas []*expr.Node, points int) {
		term := DataTerm{Points: points}
		for i, formula := range formulas {
			root, target := f.g.Axis(len(f.Axes)+2*i), f.g.Axis(len(f.Axes)+2*i+1)
			formula = f.withinTables(f.withinBounds(formula))
			term.Formulas, term.Rows = append(term.Formulas, formula), append(term.Rows, f.g.Mul(root, f.g.Sub(formula, target)))
		}
		f.Data = append(f.Data, term)
	}
	rows, sets := max(rowsPerWeight*f.Directions, fewestRows), len(f.Problem.Data)
	for _, set := range f.Problem.Data {
		var formulas []*expr.Node
		for _, s := range set.Series {
			formulas = append(formulas, f.own(s.Formula))
		}
		add(formulas, max(rows/len(formulas)/sets, fewestRows/8))
	}
	var sources []*expr.Node
	for _, k := range f.Sources() {
		sources = append(sources, f.Fields[k])
	}
	if sources != nil {
		add(sources, wholeTiles(float64(f.Terms[0].Points/4)))
	}
	if f.IsPlainFit() { // these points only measure the fields
		const points = 512
		f.Terms[0].Points, f.Terms[0].JudgingPoints = points, 4*points
	}
}

// Decays reports, for each weight, whether it belongs to a network and is no fitted number.
func (f *Formulation) Decays() []bool {
	decays := slices.Repeat([]bool{true}, f.Ansatz.Weights)
	for i, gr := range f.groups {
		if layer := f.Ansatz.Networks[i].Layers[0]; gr.table {
			clear(decays[layer.Weights[0].Offset : layer.Bias.Offset+layer.Bias.Rows])
		}
	}
	return decays
}

// SpreadOf measures the fitted rows of a series.
func SpreadOf(set *problem.Dataset, s *problem.Series) Spread {
	spread, squares := Spread{Least: math.Inf(1), Most: math.Inf(-1)}, 0.0
	for _, value := range s.Values[:set.Fitted] {
		if !math.IsNaN(value) {
			spread.Count++
			gap := value - spread.Mean
			spread.Mean += gap / float64(spread.Count)
			squares, spread.Least, spread.Most = squares+gap*(value-spread.Mean), min(spread.Least, value), max(spread.Most, value)
		}
	}
	if spread.Size = math.Sqrt(squares / float64(max(spread.Count, 1))); isRounding(spread.Size, spread.Mean) {
		spread.Size = cmp.Or(math.Abs(spread.Mean), s.Noise, 1)
	}
	return spread
}

// scaleFromData spans the values that were measured of each unknown, and finds how fast they swing.
func (s *survey) scaleFromData(sc *Scales) {
	var indirect []func()
	for d := range s.Data {
		set := &s.Data[d]
		for i := range set.Series {
			series, spread := &set.Series[i], SpreadOf(set, &set.Series[i])
			if spread.Count == 0 {
				continue
			}
			s.wavesFromData(sc, set, series, spread)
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
}

// span widens the scales of an unknown to its measured values.
func (s *survey) span(sc *Scales, k int, spread Spread) {
	const nearBound = 1e-4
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
	gap := rms(s.values([]*expr.Node{e.residual}, s.points[0], sc.atOffsets)[0], spread.Mean)
	for k, response := range s.responses(e, *sc) {
		if size := max(spread.Size, gap) / response; sc.Sizes[k] == 0 && finite(size) {
			sc.Sizes[k] = size
		}
	}
}

// wavesFromData raises the wave numbers to those of a series, from the slopes of planes through small boxes of its rows.
func (s *survey) wavesFromData(sc *Scales, set *problem.Dataset, series *problem.Series, spread Spread) {
	const mostBoxes, rowsPerSlope, spreadOut = 512, 6, 0.55
	axes := len(s.Axes)
	if axes > mostBalancedAxes {
		return
	}
	slopes, doubts := make([][]float64, axes), make([]float64, axes)
	most := max(set.Fitted/mostBoxes, rowsPerSlope*(axes+1))
	set.Boxes(0, set.Fitted, func(first, end int) bool { return end-first > most }, func(first, end int) {
		along, found, variances := planeThrough(set, series, first, end, axes)
		for i, axis := range along {
			slopes[axis], doubts[axis] = append(slopes[axis], found[i]), doubts[axis]+variances[i]
		}
	})
	for axis, found := range slopes {
		slope := rms(found, 0)
		wave := math.Sqrt(slope*slope-doubts[axis]/float64(len(found))) / spread.Size
		if !finite(wave) || s.Axes[axis].Role == problem.Parameter {
			continue
		}
		if sc.Waves[axis] = max(sc.Waves[axis], wave); typicalSize(found) > spreadOut*slope {
			sc.Oscillations[axis] = max(sc.Oscillations[axis], wave)
		}
	}
}

// planeThrough returns the axes along which some rows differ, and the least-squares slope along each with its variance.
func planeThrough(set *problem.Dataset, series *problem.Series, first, end, axes int) (along []int, slopes, variances []float64) {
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
		return nil, nil, nil
	}
	design, measured := mat.NewDense(len(along), len(values), standard), mat.NewVecDense(len(values), values)
	var inverse mat.Dense
	var moments, solution mat.VecDense
	inverse.Mul(design, design.T())
	if inverse.Inverse(&inverse) != nil {
		return nil, nil, nil
	}
	moments.MulVec(design, measured)
	solution.MulVec(&inverse, &moments)
	noise := max(0, stat.Variance(values, nil)*float64(len(values)-1)-mat.Dot(&solution, &moments)) / float64(spare)
	for i, width := range widths {
		slopes, variances = append(slopes, solution.AtVec(i)/width), append(variances, noise*inverse.At(i, i)/(width*width))
	}
	return along, slopes, variances
}
