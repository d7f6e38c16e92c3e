package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/plan"
)

// smoothingErrors returns the mean square error of each unknown that is due to an added viscosity, or nil without one.
// It follows a judging Correction, and finds how the solution would change with a little more.
func (t *trainer) smoothingErrors() []float64 {
	// The distance from the limit, over that change per logarithm, is 1 for a rarefaction, 1.3 for a shock and 2.6 for a diffusing contact.
	const nudge, reach = 1e-4, 1.5
	e, f := t.estimator, t.formulation
	if len(f.Smoothing()) == 0 {
		return nil
	}
	slots, nudged := slices.Clone(t.slots), slices.Clone(t.slots)
	for _, slot := range f.Smoothing() {
		nudged[slot] *= 1 + nudge
	}
	rows, fields := make([]float64, e.system.Len()), make([]float64, e.fields.Len())
	rowChanges, fieldChanges := slices.Clone(rows), slices.Clone(fields)
	t.useSlots(nudged)
	e.system.Residuals(t.Weights, rowChanges)
	e.fields.Residuals(t.Weights, fieldChanges)
	t.useSlots(slots)
	e.system.Residuals(t.Weights, rows)
	e.fields.Residuals(t.Weights, fields)
	floats.Sub(rowChanges, rows)
	floats.Sub(fieldChanges, fields)

	step := make([]float64, len(t.Weights))
	e.newton.Respond(step, rowChanges)
	e.fields.Pushforward(t.Weights, step, fields)
	floats.Add(fieldChanges, fields)
	points, stride := t.Points[0], t.sampler.terms[0].stride
	squares, count := make([]float64, len(f.Fields)), len(points)/stride
	for row, change := range fieldChanges[:len(squares)*count] {
		squares[row/count] += math.Pow(reach/nudge*change*points[row%count*stride+len(f.Axes)], 2)
	}
	return squares
}

// Judged is the solution with the least careful estimate, in a run that lowers its viscosity. A thinner front can end up further from its place.
type Judged struct {
	Snapshot
	Estimate Estimate
}

func (t *trainer) keepIfBestJudged() {
	if j := &t.Judged; len(t.formulation.Smoothing()) > 0 && len(t.Estimate.Errors) > 0 && !(j.Estimate.worst() < t.Estimate.worst()) {
		j.set(&t.Snapshot)
		j.Estimate = t.Estimate.clone()
	}
}

// returnToBestJudged does so unless the present solution has been judged better.
func (t *trainer) returnToBestJudged() {
	if j := &t.Judged; j.Weights != nil && !(t.Estimate.worst() < j.Estimate.worst()) {
		t.restore(&j.Snapshot)
		t.Estimate = j.Estimate.clone()
	}
}

// thin lowers the final value of the added viscosity and walks on toward it, if that causes most of a judged error.
func (t *trainer) thin() bool {
	const most, aim, mostThinnings = 0.8, 0.7, 6
	tolerance := t.trustedTolerance()
	if !(t.Estimate.Smoothing > most*tolerance) {
		return false
	}
	// A shock's error goes as the root of its width.
	thinnings := min(math.Ceil(2*math.Log(t.Estimate.Smoothing/(aim*tolerance))/math.Log(plan.Thinning)), mostThinnings)
	t.Setting.Thinnings += int(thinnings)
	t.compile()
	slots := t.formulation.Smoothing()
	t.Walk = newWalk(t.formulation.Annealed)
	t.moveTo(1 - (thinnings-1)*math.Log(plan.Thinning)/span(t.formulation.Annealed[slots[len(slots)-1]]))
	return true
}

// isGoodEnough reports whether a judged estimate ends the run. The viscosity's part of it does not vary from draw to draw, and so needs no margin.
func (t *trainer) isGoodEnough() bool {
	worst := t.Estimate.worst()
	return worst < min(math.Hypot(t.target(), t.Estimate.Smoothing), t.trustedTolerance())
}
