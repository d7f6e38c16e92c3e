package train

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/optimize"
	"github.com/gridless-pde/gridless/internal/plan"
)

// measureFit is measure for a problem with data. Two steps give the distance to the best fit under the
// equations: that for all rows, and that for the equations' rows alone, which undoes how the data bend them.
func (t *trainer) measureFit(newton *optimize.GaussNewton, loss, candidatesLoss float64, careful bool) {
	d, e, rows, own := t.fitter, t.prepareEstimator(), newton.Rows(), t.equationRows()
	t.Estimate.reset()
	d.equations, d.findings = floats.Dot(rows[:own], rows[:own]), nil
	share, ok := newton.Correction(d.step, t.Weights, estimateDamping*d.equations)
	if !ok {
		return
	}
	d.gain, d.seeds = max(0, share*loss), num.Resized(d.seeds, len(rows))
	t.dropUndetermined(newton)
	clear(d.seeds[copy(d.seeds, rows[:own]):])
	newton.Respond(e.correction, d.seeds)
	explained := 1.0
	if _, change := t.differ(newton.System(), e.correction); d.equations > 0 {
		explained = -(2*floats.Dot(change[:own], rows[:own]) + floats.Dot(change[:own], change[:own])) / d.equations
	}
	floor := t.errorFloor(d.equations, explained, careful)
	if candidatesLoss > d.equations {
		explained *= d.equations / candidatesLoss
		d.equations = candidatesLoss
	}
	t.Estimate.Explained = explained
	e.fields.Bind(0, t.Points[0], t.sampler.terms[0].stride)
	e.hidden, e.seen = t.tally(e.hidden[:0], d.step), t.tally(e.seen[:0], e.correction)
	t.countFreedom(newton, careful)
	if t.weighNumbers(newton); !careful {
		t.adaptDecay()
	}

	explained = max(explained, leastExplained)
	t.estimateFitted(explained, floor)
	floats.Scale(1/math.Sqrt(explained), e.correction)
	if t.plan.IsPlainFit() {
		copy(e.correction, d.step)
	}
	if !t.completeEstimate() {
		return
	}
	// The goal's error is scaled up from the equations' step alone, so it is not trusted to be below the unknowns'.
	worst := t.Estimate.worst()
	if t.judgeGoal(&t.Estimate, Piece{Snapshot: t.Snapshot}); t.Estimate.Goal > 0 {
		t.Estimate.Goal = max(t.Estimate.Goal, worst)
	}
	if careful {
		d.findings = t.drawFindings(newton)
	}
}

// estimateFitted adds each unknown to the estimate, from the tallies of both steps.
func (t *trainer) estimateFitted(explained, floor float64) {
	d, e := t.fitter, t.estimator
	d.remaining, d.tug = 0, 0
	for k, size := range t.Setting.Scales.Sizes {
		u, tally, whole := t.plan.Problem.Unknowns[k], e.seen[k], e.hidden[k].Error
		square := t.yardstick(k, tally, e.seen[t.plan.Problem.Partner(k)])
		tug := tally.Error
		tally.Error = max(tally.Error/explained, whole, floor*size*size, t.underfit()*square)
		exempt := u.Source
		if u.Fitted {
			square, tally, exempt = t.judgeNumbers(k, square, tally, explained, floor)
		}
		t.Estimate.add(tally, square, size, t.plan.Tolerance)
		t.Estimate.Exempt = append(t.Estimate.Exempt, exempt)
		if relative := t.Estimate.Errors[k]; !u.Fitted && !u.Source && tally.Error > 0 {
			d.remaining, d.tug = max(d.remaining, relative*math.Sqrt(whole/tally.Error)), max(d.tug, relative*math.Sqrt(tug/tally.Error))
		}
	}
}

// dropUndetermined removes the part of the step that only the decay asks for. The data and the equations
// are met as well without it, so it is no distance to the best fit. Findings.Scatter tells how large such changes can be.
func (t *trainer) dropUndetermined(newton *optimize.GaussNewton) {
	if d := t.fitter; t.plan.Balances() {
		newton.System().Pushforward(t.Weights, d.step, d.seeds)
		clear(d.seeds[len(d.seeds)-len(d.roots):])
		newton.Respond(d.step, floats.ScaleTo(d.seeds, -1, d.seeds))
	}
}

// equationRows counts the rows that come before those of the data.
func (t *trainer) equationRows() (rows int) {
	for i, term := range t.sampler.terms {
		rows += len(term.Rows) * len(t.Points[i]) / term.stride
	}
	return rows
}

// underfit returns the mean square, relative to their variation, by which a plain fit misses a pattern in its data.
// A step does not see that where the network is too small for it.
func (t *trainer) underfit() (square float64) {
	for i, spread := range t.fitter.spreads {
		if t.plan.IsPlainFit() {
			square = max(square, t.systematic(i)/(spread.Size*spread.Size))
		}
	}
	return square
}

// unsettledSource returns a source that is not yet near its best fit, or -1. It is like a
// derivative of the data, so it gets ten times the tolerance, or the scatter of the fields if that is more.
func (t *trainer) unsettledSource() int {
	const leeway = 10
	for k, u := range t.plan.Problem.Unknowns {
		if u.Source && t.hasData() && len(t.Estimate.Errors) > 0 {
			allowed := leeway * max(t.plan.Tolerance, math.Sqrt(t.Fitting.Price*t.freedom()/t.Fitting.Pull))
			// One that is hardly there is judged against the other terms of the equations.
			if t.Estimate.Errors[k] > allowed && math.Sqrt(t.Estimate.Tallies[k].Error) > allowed/leeway*t.plan.Start.Scales.Sizes[k] {
				return k
			}
		}
	}
	return -1
}

// countFreedom finds how many directions each series determines, which is the trace of its fit's response to its own
// values, from some probes with random signs.
func (t *trainer) countFreedom(newton *optimize.GaussNewton, careful bool) {
	d, e, fit, own := t.fitter, t.estimator, &t.Fitting, t.equationRows()
	probes := 3
	if careful {
		probes = 16
	}
	end := own
	for i, o := range d.sets {
		end += len(o.Series) * len(fit.Points[i]) / o.Stride(o.axes)
	}
	clear(fit.Freedoms)
	for probe := range min(probes, end-own) {
		clear(d.seeds)
		for row := own + probe; row < end; row += probes {
			d.seeds[row] = math.Copysign(1, t.key(probeStream).Signed(row-own))
		}
		newton.Respond(e.unresolved, d.seeds)
		e.slopes = num.Resized(e.slopes, len(d.seeds))
		newton.System().Pushforward(t.Weights, e.unresolved, e.slopes)
		row := own
		for i, o := range d.sets {
			count := len(fit.Points[i]) / o.Stride(o.axes)
			for s := range o.Series {
				fit.Freedoms[o.first+s] -= floats.Dot(d.seeds[row:][:count], e.slopes[row:][:count])
				row += count
			}
		}
	}
	for i, freedom := range fit.Freedoms {
		if fit.Freedoms[i] = min(freedom, float64(d.spreads[i].Count)); !(freedom > 0) {
			fit.Freedoms[i] = 0
		}
	}
}

// adaptDecay moves the decay toward a cost for each direction of the networks that the data determine. MacKay's is 1,
// under which a network still fits noise, since it picks its directions among many. Few values cannot bear more.
func (t *trainer) adaptDecay() {
	const mostChange, leastChange, leastDecay, mostDecay = 4, 1.4, 1e-6, 1e3
	const valuesPerCost, spareDirections, mostCost = 10, 0.05, 6
	d, fit := t.fitter, &t.Fitting
	square := 0.0
	for i, role := range d.roles {
		if role == plan.InNetwork {
			square += t.Weights[i] * t.Weights[i]
		}
	}
	cost := min(d.values/valuesPerCost, mostCost) * (spareDirections + max(0, t.freedom()-float64(len(d.numbers.list))))
	if loss, systematic := t.dataLoss(); t.hasOwnPenalty() && loss > 0 {
		cost *= math.Pow(1-systematic/loss, 2) // only noise calls for a decay
	}
	// Small changes would only keep the best fit moving.
	if ratio := cost / square / fit.Decay; ratio > leastChange || ratio < 1/leastChange {
		fit.Decay = min(max(fit.Decay*min(max(ratio, 1.0/mostChange), mostChange), leastDecay), mostDecay)
	}
}
