package diagnosis

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
)

// weakForm takes the means of formulas of a fit under bumps. A bump and its derivatives vanish at its
// edge, so the mean of a derivative depends on the fit's values alone, as if it were integrated by parts.
type weakForm struct {
	model *model.Model
	// draws are changes of the weights that other noise could have caused.
	draws  [][]float64
	points []float64
	bumps  []bump
}

// bump has a weight for some of the points, and those add up to 1.
type bump struct {
	points  []int
	weights []float64
}

const bumpKey sample.Key = 1

func newWeakForm(p *problem.Problem, fit *model.Model, draws [][]float64) *weakForm {
	const bumps, pointsPerAxis, mostPoints, fewestPoints, fewestRows, largestShare = 400, 8192, 1 << 15, 200, 20, 0.3
	bounds, rows := dataBounds(p)
	points := sample.NewRegion(p.Axes, problem.Place{Bounds: bounds}, nil).Spread(bumpKey, min(pointsPerAxis*len(p.Axes), mostPoints))
	w := &weakForm{model: fit, draws: draws, points: slices.Concat(points...)}
	smallest := min(max(fewestPoints/float64(len(points)), fewestRows/float64(rows)), largestShare)
	for i := range bumps {
		key, set := bumpKey.Child(i), &p.Data[i%len(p.Data)]
		row := int(key.Uniform(0) * float64(len(set.Points)/len(p.Axes)))
		share := smallest * math.Pow(largestShare/smallest, key.Uniform(1))
		if b := newBump(p.Axes, bounds, set.Points[row*len(p.Axes):], share, points); len(b.points) > 0 {
			w.bumps = append(w.bumps, b)
		}
	}
	return w
}

// dataBounds returns the box of all rows, and their count.
func dataBounds(p *problem.Problem) (bounds []problem.Bound, rows int) {
	for axis := range p.Axes {
		b := problem.Bound{Axis: axis, Lo: math.Inf(1), Hi: math.Inf(-1)}
		for _, set := range p.Data {
			for i := axis; i < len(set.Points); i += len(p.Axes) {
				b.Lo, b.Hi = min(b.Lo, set.Points[i]), max(b.Hi, set.Points[i])
			}
		}
		bounds = append(bounds, b)
	}
	for _, set := range p.Data {
		rows += set.Fitted
	}
	return bounds, rows
}

// newBump returns one that fills a share of the bounds, as near to a centre as fits within them. It has one value of each discrete axis.
func newBump(axes []problem.Axis, bounds []problem.Bound, centre []float64, share float64, points [][]float64) (b bump) {
	spread := slices.DeleteFunc(slices.Clone(bounds), func(b problem.Bound) bool { return b.Lo == b.Hi || axes[b.Axis].Values != nil })
	reach := math.Pow(share, 1/float64(len(spread))) / 2
	for i, point := range points {
		weight := 1.0
		for axis, a := range axes {
			if a.Values != nil && point[axis] != centre[axis] {
				weight = 0
			}
		}
		for _, s := range spread {
			middle := min(max((centre[s.Axis]-s.Lo)/(s.Hi-s.Lo), reach), 1-reach)
			offset := ((point[s.Axis]-s.Lo)/(s.Hi-s.Lo) - middle) / reach
			weight *= max(0, 1-offset*offset)
		}
		if weight > 0 {
			b.points, b.weights = append(b.points, i), append(b.weights, weight*weight*weight*weight)
		}
	}
	floats.Scale(1/floats.Sum(b.weights), b.weights)
	return b
}

// values returns those of the formulas for a model, point after point.
func (w *weakForm) values(m *model.Model, formulas []*expr.Node) ([]float64, error) {
	f, err := m.Compile(formulas...)
	if err != nil {
		return nil, err
	}
	values := make([]float64, len(w.points)/len(m.Names.Axes)*len(formulas))
	f.Eval(values, w.points)
	return values, nil
}

// means returns a row for each bump and a column for each formula.
func (w *weakForm) means(m *model.Model, formulas []*expr.Node) (*mat.Dense, error) {
	values, err := w.values(m, formulas)
	if err != nil {
		return nil, err
	}
	means := mat.NewDense(len(w.bumps), len(formulas), nil)
	for i, b := range w.bumps {
		for k, point := range b.points {
			floats.AddScaled(means.RawRowView(i), b.weights[k], values[point*len(formulas):][:len(formulas)])
		}
	}
	return means, nil
}

// scatter returns a row for each bump, with what each draw does to a formula's mean there.
func (w *weakForm) scatter(formula *expr.Node) (*mat.Dense, error) {
	const share = 1e-5
	formulas := []*expr.Node{formula}
	base, err := w.means(w.model, formulas)
	if err != nil {
		return nil, err
	}
	scatter := mat.NewDense(len(w.bumps), len(w.draws), nil)
	for d, draw := range w.draws {
		moved, piece := *w.model, w.model.Pieces[0]
		piece.Weights = floats.AddScaledTo(make([]float64, len(draw)), piece.Weights, share, draw)
		moved.Pieces = []model.Piece{piece}
		means, err := w.means(&moved, formulas)
		if err != nil {
			return nil, err
		}
		for i := range w.bumps {
			scatter.Set(i, d, (means.At(i, 0)-base.At(i, 0))/share)
		}
	}
	return scatter, nil
}
