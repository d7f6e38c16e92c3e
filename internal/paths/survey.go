package paths

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/diffusion"
	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
)

// survey is a fixed sample of the region, from which the plan takes its sizes. Its slices hold point after point.
type survey struct {
	// Nudged holds each of points after the free motion of an instant.
	points, nudged []float64
	// farthest holds points after the whole horizon.
	farthest []float64
	instant  float64
}

// explore runs the free motion, and gives each unbounded axis the range that it reaches.
func (pl *Plan) explore() error {
	const mostNumbers, mostTiles, instants = 1 << 21, 32, 100
	pl.free = cpu.NewRunner(compile.Forward(&network.Ansatz{}, pl.freeStep()), pl.coordinates(), pl.isa)
	s, c := &survey{instant: pl.horizon / instants}, pl.newCloud()
	var farthest []float64
	for tile := range max(2, min(mostTiles, mostNumbers/lanes/len(pl.Axes))) {
		key := sample.Key(0).Child(tile)
		c.scatter(key, func(float64) float64 { return 1 }, evenly)
		farthest = c.appendPoints(farthest)
		c.scatter(key.Child(1), evenly, evenly)
		s.points = c.appendPoints(s.points)
		fill(c.free.Input(pl.strideInput()), s.instant)
		c.drift(key.Child(2))
		s.nudged = c.appendPoints(s.nudged)
	}
	pl.survey, s.farthest = s, farthest
	if slices.ContainsFunc(slices.Concat(farthest, s.nudged), num.NotFinite) {
		return pl.Refuse("the equation's drift or diffusion is not finite somewhere that its paths reach", "check its coefficients far from around, or "+diffusion.FiniteRemedy)
	}
	variances := pl.evaluate(s.points, pl.AtGuess(pl.Variances...)...)
	least := make([]float64, len(variances))
	for k, values := range variances {
		least[k] = slices.Min(values)
	}
	if err := pl.CheckVariances(least); err != nil {
		return err
	}
	return pl.setReach(farthest)
}

func (pl *Plan) setReach(farthest []float64) error {
	const deviations, margin = 3, 1.25
	axes, coordinates := slices.Clone(pl.Axes), make([]float64, len(farthest)/len(pl.Axes))
	for k := range axes {
		a, from := &axes[k], pl.origin[k]
		if !a.IsUnbounded() {
			continue
		}
		inward, outward := func(x float64) float64 { return x }, func(y float64) float64 { return y }
		if origin := pl.Origins[k]; pl.IsLogarithmic(k) {
			inward = func(x float64) float64 { return math.Log((x - origin) / (from - origin)) }
			outward = func(y float64) float64 { return origin + (from-origin)*math.Exp(y) }
		}
		for i := range coordinates {
			coordinates[i] = inward(farthest[i*len(axes)+k])
		}
		mean, deviation := stat.MeanStdDev(coordinates, nil)
		deviation = max(deviation, math.Abs(mean-inward(from))/(2*deviations))
		if !(deviation > 0) {
			return pl.Refuse("nothing carries a point along the unbounded axis "+a.Name, "give that axis a finite range")
		}
		ends := []float64{outward(min(mean, inward(from)) - deviations*deviation), outward(max(mean, inward(from)) + deviations*deviation)}
		lo, hi := a.Limits()
		a.Around, a.Lo, a.Hi = from, max(lo, slices.Min(ends)), min(hi, slices.Max(ends))
		if !a.OpenBelow && a.Lo > lo {
			a.End = &lo
		} else if !a.OpenAbove && a.Hi < hi {
			a.End = &hi
		}
	}
	for point := range slices.Chunk(farthest, len(axes)) {
		typical, _ := problem.Remoteness(axes, point)
		pl.Problem.Names.Radius = max(pl.Problem.Names.Radius, margin*typical)
	}
	pl.Axes, pl.Problem.Axes, pl.Problem.Names.Axes = axes, axes, axes
	return nil
}

// evaluate returns, for each formula of the axes, its values at the points.
func (pl *Plan) evaluate(points []float64, formulas ...*expr.Node) [][]float64 {
	count := len(points) / len(pl.Axes)
	values, columns := make([]float64, count*len(formulas)), make([][]float64, len(formulas))
	if len(formulas) > 0 {
		cpu.NewEvaluator(compile.Forward(&network.Ansatz{}, formulas), nil, pl.isa).Eval(values, points, len(pl.Axes))
	}
	for f := range columns {
		columns[f] = make([]float64, count)
		for i := range count {
			columns[f][i] = values[i*len(formulas)+f]
		}
	}
	return columns
}

// References returns the problem's own. On unbounded axes a formula is tabulated where the diffusion goes, which in many dimensions is a tiny part of any box.
func (pl *Plan) References() []problem.Reference {
	references := slices.Clone(pl.Problem.References)
	for i, r := range references {
		if r.Formula == nil || !pl.isUnbounded() || len(r.At) == len(pl.Axes) {
			continue
		}
		points := slices.Clone(pl.survey.points)
		for point := range slices.Chunk(points, len(pl.Axes)) {
			for _, pin := range r.At {
				point[pin.Axis] = pin.Lo
			}
		}
		references[i] = problem.Reference{Unknown: r.Unknown, Points: points, Values: pl.evaluate(points, r.Formula)[0]}
	}
	return references
}

func rootMeanSquare(values []float64) float64 {
	mean, deviation := stat.PopMeanStdDev(values, nil)
	return math.Hypot(mean, deviation)
}
