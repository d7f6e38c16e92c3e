package train

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/optimize"
	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
)

// With data, the loss is that of the equations plus a price times the sum of three things: χ², the decay
// of the weights, and the penalty on the sources. The last two are priors whose strengths follow from
// the number of directions that the data determine (MacKay, Neural Computation 1992).

// Fitting is the part of a State that weighs data against equations. Its slices have an entry for each series of each set.
type Fitting struct {
	// Pull is the weight of a series, relative to its variation, beside that of an equation. Price is what that makes of a unit of χ².
	Pull, Price float64
	// Decay is the χ² of a squared weight, and Penalties holds the weight of each source's mean square in the loss.
	Decay     float64
	Penalties []float64
	// DrawnDecay is Decay as of the last draw. It holds until the next one.
	DrawnDecay float64
	// SourceSquares holds the mean square of each source at the last estimate.
	SourceSquares []float64
	Misfits       []Misfit
	// Freedoms counts the directions that each series determines. Precisions holds the weight of one of its values in the loss.
	Freedoms, Precisions []float64
	// Easings counts how often the decays that hold numbers back have been lowered.
	Easings int
	// Stalls counts those at which the fit was already within its noise.
	Stalls int
	// Points holds those of each of the formulation's terms of data.
	Points [][]float64
}

// fitter is what is compiled for data, and what the last estimate found of them.
type fitter struct {
	sets    []*observed
	spreads []plan.Spread     // of each series
	series  []*problem.Series // of all sets
	sources []int
	values  float64 // counts those that are fitted
	roles   []plan.WeightRole
	// shapesFields is set where the data fix more than numbers, so that a network can meet the equations by fitting less of them.
	shapesFields bool
	// roots are shared by all systems with a decay.
	roots     []float64
	penalized [][]float64 // the points at which sources are penalized
	numbers   *numbers

	// equations is their part of the loss, and gain what a step would remove from all of it.
	equations, gain float64
	// remaining is the largest relative change of a field that a step would make, and tug that if the data were met.
	remaining, tug float64
	step, seeds    []float64
	findings       *Findings
}

const (
	firstPull, leastPull = 1, 1e-8
	// The first decay must be slight beside the first misfit, or it would switch the network off for good.
	firstDecay, firstDecayOfOneValue = 0.1, 2e-4
)

func (t *trainer) hasData() bool { return len(t.plan.Problem.Data) > 0 }

// compileData adds the programs of the data to those of the terms.
func (t *trainer) compileData() {
	if !t.hasData() {
		return
	}
	f, d := t.formulation, &fitter{sources: t.plan.Sources(), shapesFields: leavesFieldsOpen(t.plan.Problem)}
	t.fitter, d.roles, d.roots, d.step = d, t.plan.WeightRoles(f), make([]float64, f.Ansatz.Weights), make([]float64, f.Ansatz.Weights)
	for i, term := range f.Data {
		if t.programs = append(t.programs, compile.Differentiable(f.Ansatz, term.Rows)); i == len(t.plan.Problem.Data) {
			d.penalized = sample.NewRegion(f.Axes, f.Terms[0].Place, problem.FinalValues(f.Annealed)).Spread(t.key(meanStream), term.Points)
			break
		}
		o := t.newObserved(i, len(d.series))
		d.sets, d.spreads = append(d.sets, o), append(d.spreads, o.spreads...)
		for s := range o.Series {
			d.series, d.values = append(d.series, &o.Series[s]), d.values+float64(o.spreads[s].Count)
		}
	}
	if n := len(d.series); t.Fitting.Pull == 0 {
		t.Fitting = Fitting{
			Pull: firstPull, Decay: min(firstDecay, firstDecayOfOneValue*d.values*d.values), Penalties: make([]float64, len(d.sources)), SourceSquares: make([]float64, len(d.sources)),
			Points:  make([][]float64, len(f.Data)),
			Misfits: make([]Misfit, n), Freedoms: make([]float64, n), Precisions: make([]float64, n),
		}
	}
}

// withDecay adds the decay of the weights to a system of all programs.
func (t *trainer) withDecay(system engine.System) engine.System {
	if !t.plan.Balances() {
		return system
	}
	return &optimize.Decayed{System: system, Roots: t.fitter.roots}
}

// drawData compares the solution with the data, weighs them, and renews their points.
func (t *trainer) drawData() {
	if !t.hasData() {
		return
	}
	d, fit := t.fitter, &t.Fitting
	for _, o := range d.sets {
		o.compare(t.Weights, fit.Misfits)
	}
	t.weighData()
	fit.DrawnDecay = fit.Decay
	for i, o := range d.sets {
		fit.Points[i] = o.condense(fit.Points[i], fit.Misfits, fit.Precisions)
	}
	if len(d.sources) > 0 {
		t.weighSources()
		points := fit.Points[len(d.sets)][:0]
		for _, point := range d.penalized {
			points = append(points, point...)
			for _, penalty := range fit.Penalties {
				points = append(points, math.Sqrt(penalty/float64(len(d.penalized))), 0)
			}
		}
		fit.Points[len(d.sets)] = points
	}
}

func (t *trainer) bindData(system engine.System) {
	if !t.hasData() {
		return
	}
	f := t.formulation
	for i, term := range f.Data {
		system.Bind(len(f.Terms)+i, t.Fitting.Points[i], term.Stride(len(f.Axes)))
	}
	for i, role := range t.fitter.roles {
		t.fitter.roots[i] = math.Sqrt(t.Fitting.Price * t.decay(role))
	}
}

// spare returns how many more values a series has than directions that it determines.
func (t *trainer) spare(series int) float64 {
	return float64(t.fitter.spreads[series].Count) - t.Fitting.Freedoms[series]
}

// finestNoise is the share of the tolerance below which no noise is believed.
const finestNoise = 0.1

// leastSpare is the fewest spare values from which a noise is estimated.
const leastSpare = 0.5

// noiseSquare returns the variance of a series' noise: what the file gives, unless the misfit belies that, and else what the misfit suggests.
func (t *trainer) noiseSquare(series int) (square float64, isGiven bool) {
	const deviations, enough = 3.5, 3
	d, given := t.fitter, math.Pow(t.fitter.series[series].Noise, 2)
	sum := func(i int) float64 { return t.Fitting.Misfits[i].Square * float64(d.spreads[i].Count) }
	spare := t.spare(series)
	if square = sum(series) / spare; given > 0 && (spare < leastSpare || square < given*math.Pow(1+deviations/math.Sqrt(2*spare), 2)) {
		return given, true
	} else if spare >= enough {
		return square, false
	}
	// A few values borrow from all series, each relative to its size.
	var sums, spares float64
	for i, spread := range d.spreads {
		if spread.Count > 0 {
			sums, spares = sums+sum(i)/(spread.Size*spread.Size), spares+t.spare(i)
		}
	}
	return max(given, sums/max(spares, leastSpare)*math.Pow(d.spreads[series].Size, 2)), false
}

// weighData sets the weight of each series by its noise, and their sum by the pull.
func (t *trainer) weighData() {
	const widestRatio = 1e6
	d, fit, p := t.fitter, &t.Fitting, t.plan.Problem
	variance := func(series int) float64 {
		size := d.spreads[series].Size
		if square, _ := t.noiseSquare(series); num.Finite(square) {
			return max(square, math.Pow(finestNoise*t.plan.Tolerance*size, 2))
		}
		return size * size
	}
	roughest := 0.0
	for i, spread := range d.spreads {
		roughest = max(roughest, variance(i)/(spread.Size*spread.Size))
	}
	var total, chiSquare float64
	for i, spread := range d.spreads {
		count, size, estimated := float64(spread.Count), spread.Size*spread.Size, d.series[i].Noise == 0
		switch {
		case p.Train.EqualWeights || estimated && t.hasOwnPenalty(): // which refers to misfits in the file's units
			fit.Precisions[i] = 1 / max(count, 1)
		case estimated && !t.plan.Balances():
			fit.Precisions[i] = 1 / size
		default:
			fit.Precisions[i] = 1 / max(variance(i), size*roughest/widestRatio)
		}
		total += count * size * fit.Precisions[i] / float64(len(d.spreads))
		chiSquare += count * variance(i) * fit.Precisions[i]
	}
	scale := fit.Pull / total
	if p.Train.EqualWeights {
		scale = 1
	}
	for i := range fit.Precisions {
		fit.Precisions[i] *= scale
	}
	fit.Price = scale * chiSquare / d.values
}

// hasOwnPenalty reports whether the file gives one, which leaves a misfit by design.
func (t *trainer) hasOwnPenalty() bool {
	return slices.ContainsFunc(t.plan.Problem.Unknowns, func(u problem.Unknown) bool { return u.Penalty > 0 })
}

// seriesWeight returns the mean weight in the loss of a series' mean square misfit, to which the penalties of the file refer.
func (t *trainer) seriesWeight() (weight float64) {
	for i, spread := range t.fitter.spreads {
		weight += t.Fitting.Precisions[i] * float64(spread.Count) / float64(len(t.fitter.spreads))
	}
	return weight
}

// weighSources gives each source that the file gives no penalty the one under which its size is to be expected.
func (t *trainer) weighSources() {
	const share, smallest = 0.25, 0.1
	d, fit := t.fitter, &t.Fitting
	for i, k := range d.sources {
		square := math.Pow(t.Setting.Scales.Sizes[k], 2)
		if tallies := t.Estimate.Tallies; len(tallies) > 0 {
			fit.SourceSquares[i] = tallies[k].meanSquare()
		}
		square = max(cmp.Or(fit.SourceSquares[i], square), smallest*smallest*square)
		fit.Penalties[i] = cmp.Or(t.plan.Problem.Unknowns[k].Penalty*t.seriesWeight(), fit.Price*share*t.freedom()/float64(len(d.sources))/square)
	}
}

// freedom counts the directions that the data determine, and at least one.
func (t *trainer) freedom() (sum float64) {
	for _, freedom := range t.Fitting.Freedoms {
		sum += freedom
	}
	return max(sum, 1)
}

// dataLoss returns the misfit's part of the loss, over all rows, and the systematic part of that.
func (t *trainer) dataLoss() (loss, systematic float64) {
	for i, m := range t.Fitting.Misfits {
		if weight := t.Fitting.Precisions[i] * float64(t.fitter.spreads[i].Count); weight > 0 {
			loss, systematic = loss+weight*m.Square, systematic+weight*t.systematic(i)
		}
	}
	return loss, systematic
}

// systematic returns the mean square of the misfit of a series that cannot be noise.
func (t *trainer) systematic(series int) float64 {
	if _, isGiven := t.noiseSquare(series); isGiven {
		return 0
	}
	return t.Fitting.Misfits[series].Systematic
}
