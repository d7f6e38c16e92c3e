package train

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/optimize"
	"github.com/gridless-pde/gridless/internal/words"
)

// Findings is what a run has learnt of its data.
type Findings struct {
	// Series has an entry for each series of each set.
	Series []SeriesFinding
	// Penalties holds that of each source, beside a series' mean square misfit.
	Penalties []float64

	// The rest is nil if the run has no estimate.

	// Covariance is that of the model's fitted numbers, and NaN for one that the data do not fix, or that lies at a bound.
	Covariance *mat.Dense
	// NumberErrors holds the distance of each from its best fit, or NaN if the data leave that open.
	NumberErrors []float64
	// Draws are changes of the weights that other noise could have caused, to first order.
	// Scatter holds the root mean square of their effect on each unknown, and Sizes that of the unknown itself.
	Draws          [][]float64
	Scatter, Sizes []float64
	// Swings are such changes too, whose effects on any number add in squares to its variance. Only a run with outputs has them.
	Swings [][]float64
	// Distance is the largest estimated error that the tolerance applies to.
	Distance float64
	// Exempt marks the unknowns that the tolerance does not apply to.
	Exempt []bool
}

// SeriesFinding compares the solution with a series. Its sizes are roots of mean squares.
type SeriesFinding struct {
	Count int
	// HeldOut is NaN if no row is, and Noise if there are too few values to estimate it.
	Misfit, HeldOut, Noise float64
}

// drawFindings draws from the uncertainty that the noise leaves, with normal equations that have been factored.
func (t *trainer) drawFindings(newton *optimize.GaussNewton) *Findings {
	const draws = 24
	d, e, own := t.fitter, t.estimator, t.equationRows()
	found := &Findings{Scatter: make([]float64, len(t.Estimate.Tallies)), Exempt: slices.Clone(t.Estimate.Exempt), Distance: t.Estimate.worst()}
	random := rand.New(rand.NewPCG(uint64(t.key(probeStream)), 0))
	swings := t.newSwings(newton)
	clear(d.seeds)
	for range draws {
		for row := own; row < len(d.seeds); row++ {
			d.seeds[row] = math.Sqrt(t.Fitting.Price) * random.NormFloat64()
		}
		draw := make([]float64, len(t.Weights))
		newton.Respond(draw, d.seeds)
		swings.addRest(draw, d.seeds, draws)
		found.Draws, e.hidden = append(found.Draws, draw), t.tally(e.hidden[:0], draw)
		for k, tally := range e.hidden {
			found.Scatter[k] += tally.Error / draws
		}
	}
	found.Swings = swings.changes
	for k, tally := range t.Estimate.Tallies {
		found.Scatter[k], found.Sizes = math.Sqrt(found.Scatter[k]), append(found.Sizes, math.Sqrt(tally.meanSquare()))
	}
	if n := d.numbers; len(n.list) > 0 {
		found.Covariance, found.NumberErrors = mat.DenseCopyOf(&n.covariance), slices.Clone(n.distances)
		for i, distance := range n.distances {
			// What is left of training's own error is one more cause of scatter.
			variance := found.Covariance.At(i, i) + distance*distance
			_, isHeld := t.nearBound(i)
			if found.Covariance.Set(i, i, variance); n.open[i] || isHeld || !t.knowsNoise() {
				found.Covariance.Set(i, i, math.NaN())
			}
			if n.open[i] {
				found.NumberErrors[i] = math.NaN()
			}
		}
	}
	return found
}

// isWithinNoise reports whether the noise leaves each unknown more open than training does, so that a larger network would gain nothing.
func (t *trainer) isWithinNoise() bool {
	if !t.plan.Balances() || !t.fitter.shapesFields || t.Walk.Position < 1 || !(t.Estimate.worst() < hopeless) || t.unsettledSource() >= 0 {
		return false
	}
	if t.judge(); t.fitter.findings == nil {
		return false
	}
	for k, scatter := range t.fitter.findings.Scatter {
		if e := &t.Estimate; !e.Exempt[k] && e.Errors[k] > t.target() && e.Tallies[k].Error > scatter*scatter {
			return false
		}
	}
	return true
}

// knowsNoise reports whether the noise is given, or the values outnumber what they determine.
func (t *trainer) knowsNoise() bool {
	spare, given := 0.0, true
	for i, s := range t.fitter.series {
		spare, given = spare+t.spare(i), given && s.Noise > 0
	}
	return given || spare >= leastSpare
}

// reportFit adds the findings to an outcome, and warns of what the data leave open or contradict.
func (t *trainer) reportFit(outcome *Outcome) {
	if !t.hasData() || t.failure() != nil {
		return
	}
	d, found := t.fitter, &Findings{}
	warn := func(format string, args ...any) {
		outcome.Warnings = append(outcome.Warnings, fmt.Sprintf(format, args...))
	}
	if d.findings != nil && outcome.Estimate != nil {
		found = d.findings
		if found.Distance < hopeless {
			t.warnOfOpen(found, warn)
		}
		outcome.swings = t.swingMaps(found)
	}
	t.drawData()
	for _, o := range d.sets {
		for s := range o.Series {
			i := o.first + s
			m, given, size := t.Fitting.Misfits[i], o.Series[s].Noise, d.spreads[i].Size
			square, isGiven := t.noiseSquare(i)
			if !t.knowsNoise() || d.spreads[i].Count == 0 {
				square = math.NaN()
			}
			found.Series = append(found.Series, SeriesFinding{d.spreads[i].Count, math.Sqrt(m.Square), math.Sqrt(m.HeldOut), math.Sqrt(square)})
			const noticeable, remedy = 3, "the model may lack something, which gridless diagnose looks for"
			switch least := math.Pow(noticeable*t.plan.Tolerance*size, 2); {
			case outcome.Status != Converged || !(m.Square > least) || t.hasOwnPenalty():
			case given > 0 && !isGiven:
				warn("the misfit %.3g of %s in %s is above its noise %.3g, so standard errors rest on the misfit; %s", math.Sqrt(m.Square), o.Series[s].Name, o.File, given, remedy)
			case t.systematic(i) > least:
				warn("the misfit %.3g of %s in %s has a pattern, so it is not all noise; %s", math.Sqrt(m.Square), o.Series[s].Name, o.File, remedy)
			}
		}
	}
	for _, penalty := range t.Fitting.Penalties {
		found.Penalties = append(found.Penalties, penalty/t.seriesWeight())
	}
	outcome.Findings = found
}

// fitCaveats says what the estimate of a problem with data means.
func (t *trainer) fitCaveats() []string {
	if !t.hasData() || len(t.Estimate.Errors) == 0 {
		return nil
	}
	return []string{"the estimate is the distance to the best fit, and leaves out what the noise and the gaps in the data leave open"}
}

func (t *trainer) warnOfOpen(found *Findings, warn func(format string, args ...any)) {
	switch open := t.fitter.numbers.openLabels(); {
	case len(open) == 1:
		warn("the data do not determine %s; measure something that depends on it, or make it a constant", open[0])
	case len(open) > 1:
		warn("the data cannot separate %s, and fix only a combination of them; add data of another kind, or make one a constant", words.List(open))
	case found.Covariance != nil && !t.knowsNoise():
		warn("there are too few values to estimate their noise, and so no standard errors; give the noise under data")
	}
	for i, number := range t.fitter.numbers.list {
		if bound, isNear := t.nearBound(i); isNear {
			warn("%s lies at its bound %g, and so has no standard error; widen the bound to see what the data ask for", number.Label, bound)
		}
	}
	const loose = 0.3
	for k, u := range t.plan.Problem.Unknowns {
		share := found.Scatter[k] / math.Sqrt(t.Estimate.Tallies[k].Variance)
		_, floating := t.plan.Floating[k]
		if share > loose && !u.Fitted && !u.Source && !t.Estimate.Constant[k] && !floating {
			warn("the data leave %s uncertain by %.2g of its variation, and the fit is a smooth one among many; add data or conditions", u.Name, share)
		}
	}
}
