package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/optimize"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
)

// outcomeOf returns the model of some pieces, with all that their estimate says of its error.
func (t *trainer) outcomeOf(pieces []Piece, estimate *Estimate) *Outcome {
	o := &Outcome{Model: t.model(pieces)}
	if len(estimate.Errors) == 0 {
		return o
	}
	o.Estimate, o.ErrorMap = estimate.Errors, t.errorMap(pieces)
	for _, tally := range estimate.Tallies {
		o.Distances = append(o.Distances, math.Sqrt(tally.Error))
	}
	switch e := t.estimator; {
	case !t.gauges() || t.plan.Modes != nil:
	case len(pieces[0].Tallies) > 0:
		o.margins = t.windowMargins(o.Model, pieces)
	case e != nil && e.scatter != nil:
		o.margins = []*ErrorMap{t.errorMap([]Piece{{Snapshot: pieces[0].Snapshot, Correction: e.scatter}})}
	}
	return o
}

func (t *trainer) gauges() bool {
	return len(t.plan.Problem.Outputs) > 0 || t.plan.Problem.Train.Goal != nil
}

// noteScatter finds by how much the estimator's step may be off, if an output or a goal needs to know.
// The step's effect on one number can vanish by chance, unlike its effect on a field.
func (t *trainer) noteScatter(newton *optimize.GaussNewton) {
	if e := t.estimator; t.gauges() {
		e.scatter = num.Resized(e.scatter, len(t.Weights))
		key := t.key(probeStream).Child(-t.Draws)
		newton.Scatter(e.scatter, func(row int) float64 { return math.Copysign(1, key.Signed(row)) })
	}
}

// Gauge returns formulas of the solution at some points, point after point, with the estimated error of each value:
// that of the solution, and that of the rules for integrals. The errors are nil if the run has no estimate.
func (o *Outcome) Gauge(formulas []*expr.Node, points []float64) (values, errors []float64, err error) {
	if values, errors, err = o.gaugeSmooth(formulas, points); errors == nil || err != nil {
		return values, nil, err
	}
	flips, err := o.switchErrors(formulas, points, values)
	for i, flip := range flips {
		errors[i] += flip
	}
	return values, errors, err
}

// gaugeSmooth is Gauge to first order.
func (o *Outcome) gaugeSmooth(formulas []*expr.Node, points []float64) (values, errors []float64, err error) {
	values, errors, gaps, err := o.respond(formulas, points, slices.Concat([]*ErrorMap{o.ErrorMap}, o.margins)...)
	if err != nil || o.ErrorMap == nil {
		return values, nil, err
	}
	unseen, err := o.unseenFactor()
	for i := range errors {
		if errors[i] *= unseen; gaps != nil {
			errors[i] += gaps[i%len(gaps)]
		}
	}
	return values, errors, err
}

// respond returns the values of formulas, how much the steps of some maps change them in all, and the errors of their rules.
func (o *Outcome) respond(formulas []*expr.Node, points []float64, maps ...*ErrorMap) (values, changes, gaps []float64, err error) {
	f, err := o.Model.Compile(formulas...)
	if err != nil {
		return nil, nil, nil, err
	}
	values = make([]float64, len(points)/len(o.Model.Names.Axes)*len(formulas))
	f.Eval(values, points)
	changes, moved := make([]float64, len(values)), make([]float64, len(values))
	for _, m := range slices.DeleteFunc(maps, func(m *ErrorMap) bool { return m == nil }) {
		other, err := f.Over(m.Moved)
		if err != nil {
			return nil, nil, nil, err
		}
		other.Eval(moved, points)
		for i, value := range values {
			changes[i] = math.Hypot(changes[i], (moved[i]-value)/m.Share)
		}
	}
	return values, changes, f.Gaps, nil
}

// unseenFactor returns how many times the estimate exceeds what the estimator's step alone does to the unknowns.
func (o *Outcome) unseenFactor() (float64, error) {
	if o.Eigenvalues != nil {
		return 1, nil
	}
	g := expr.NewGraph()
	var fields []*expr.Node
	for k := range o.Model.Names.Unknowns {
		fields = append(fields, g.Field(k, ""))
	}
	_, changes, _, err := o.respond(fields, o.Spread(gaugedPoints), o.ErrorMap)
	var whole, seen float64
	for i, change := range changes {
		if k := i % len(fields); o.Distances[k] > 0 && !math.IsNaN(change) {
			whole, seen = whole+o.Estimate[k]*o.Estimate[k], seen+math.Pow(o.Estimate[k]*change/o.Distances[k], 2)
		}
	}
	if seen == 0 {
		return 1, err
	}
	return max(1, math.Sqrt(whole/seen)), err
}

const gaugedPoints = 512

// Spread returns about count points of the domain, and at least one.
func (o *Outcome) Spread(count int) []float64 {
	region := sample.NewRegion(o.Model.Names.Axes, problem.Place{}, nil)
	for tries := count; ; tries *= 4 {
		if points := region.Spread(1, tries); len(points) > 0 {
			return slices.Concat(points[:min(count, len(points))]...)
		}
	}
}

// judgeGoal sets the relative error of the goal, once that of the unknowns is small enough for a linear estimate.
// It is relative to a number's size, and to a field's variation. A goal that is zero within its error gets none.
func (t *trainer) judgeGoal(estimate *Estimate, pieces ...Piece) {
	const noise = 3
	goal := t.plan.Problem.Train.Goal
	if goal == nil || !(estimate.worst() < linearRange) {
		return
	}
	o, count := t.outcomeOf(pieces, estimate), gaugedPoints
	if goal.Axes == nil {
		count = 1
	}
	// Reading the problem has checked the goal, and the engines have accepted the instruction set.
	formulas, _, _ := o.Model.Names.Expression(goal.Text)
	values, errors, _ := o.Gauge(formulas, o.Spread(count))
	var size, distance float64
	for column := 0; column < len(formulas) && errors != nil; column++ {
		var own, ownErrors []float64
		for i := column; i < len(values); i += len(formulas) {
			if !math.IsNaN(values[i] + errors[i]) {
				own, ownErrors = append(own, values[i]), append(ownErrors, errors[i])
			}
		}
		mean, variance := stat.PopMeanVariance(own, nil)
		if count == 1 {
			variance = mean * mean
		}
		size, distance = size+variance, distance+floats.Dot(ownErrors, ownErrors)/float64(len(own))
	}
	if size > noise*noise*distance {
		estimate.Goal = max(math.Sqrt(distance/size), math.SmallestNonzeroFloat64)
	}
}
