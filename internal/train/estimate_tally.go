package train

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Tally is what is known of an unknown over a share of the domain.
type Tally struct {
	Share, Mean, Variance float64
	// Error is the estimated mean square of its error.
	Error float64
}

func (a Tally) meanSquare() float64 { return a.Variance + a.Mean*a.Mean }

// merged returns the tally over both shares.
func (a Tally) merged(b Tally) Tally {
	share := a.Share + b.Share
	p, q, gap := a.Share/share, b.Share/share, a.Mean-b.Mean
	return Tally{share, p*a.Mean + q*b.Mean, p*a.Variance + q*b.Variance + p*q*gap*gap, p*a.Error + q*b.Error}
}

// Estimate is the estimated error of each unknown, relative to its variation. The zero value is none.
type Estimate struct {
	Errors  []float64
	Tallies []Tally
	// Constant marks the unknowns that have no variation, and are judged by their expected size.
	Constant []bool
	// Exempt, unless it is empty, marks those that the tolerance does not apply to: sources, numbers that the data leave open, and multipliers that jump.
	Exempt []bool
	// Insensitive is set where the error is mostly what the solution could change by with hardly a change in the residual.
	Insensitive bool
	// Goal, unless it is 0, is the relative error of the problem's goal, which then counts in place of all others.
	Goal float64
	// Explained is the share of the loss that the estimate traces to an error.
	Explained float64
	// Misplaced is the most that fronts in the wrong place add to any of the errors.
	Misplaced float64
	// Smoothing is the same for an added viscosity, which only a careful estimate counts.
	Smoothing float64
}

func (e *Estimate) worst() float64 {
	if len(e.Errors) == 0 {
		return math.NaN()
	}
	worst := 0.0
	for k, relative := range e.Errors {
		if len(e.Exempt) == 0 || !e.Exempt[k] {
			worst = max(worst, relative)
		}
	}
	return cmp.Or(e.Goal, worst)
}

func (e *Estimate) reset() {
	*e = Estimate{Errors: e.Errors[:0], Tallies: e.Tallies[:0], Constant: e.Constant[:0], Exempt: e.Exempt[:0]}
}

func (e Estimate) clone() Estimate {
	e.Errors, e.Tallies, e.Constant = slices.Clone(e.Errors), slices.Clone(e.Tallies), slices.Clone(e.Constant)
	e.Exempt = slices.Clone(e.Exempt)
	return e
}

// add judges the next unknown by its tally, against a variance and, if that is nil, its expected size.
func (e *Estimate) add(tally Tally, variance, size, tolerance float64) {
	// A field is constant if its variation is within its own error, and far below any that was asked about.
	const noise, negligible = 3, 0.03
	const rounding = 2e-16
	distance, variation := max(math.Sqrt(tally.Error), rounding*math.Abs(tally.Mean)), math.Sqrt(variance)
	constant := variation <= min(noise*distance, negligible*tolerance*size)
	if constant {
		variation = size
	}
	e.Errors, e.Tallies, e.Constant = append(e.Errors, distance/variation), append(e.Tallies, tally), append(e.Constant, constant)
}

// hasSlid reports whether a window has slid toward a constant. Beside the variation of earlier
// windows its error can look small, but it is mostly unexplained and exceeds the window's own variation.
func (e *Estimate) hasSlid() bool {
	const little = 0.3
	for k, tally := range e.Tallies {
		if e.Explained < little && tally.Error > tally.Variance && !e.Constant[k] {
			return true
		}
	}
	return false
}

// yardstick returns the mean square that an unknown's error is relative to, from its tally and
// that of its partner: of a field's variation, of both parts of a complex one, or of a number itself.
func (t *trainer) yardstick(unknown int, own, partner Tally) float64 {
	p := t.plan.Problem
	square := func(tally Tally) float64 {
		if u := p.Unknowns[unknown]; u.Fitted || u.IsNumber() {
			return tally.meanSquare()
		}
		return tally.Variance
	}
	if p.Partner(unknown) != unknown {
		return square(own) + square(partner)
	}
	return square(own)
}

// flatness returns the tolerance by which an unknown may pass for constant. One that is known to vary never
// may, however far its size was overrated, except in a window or on a walk, where its forcing may be yet to come.
// A loose tolerance would let a small solution pass before its size is corrected, so only thin fronts, which allow no more, get one.
func (t *trainer) flatness(unknown int) float64 {
	const loosest = 1e-3
	if slices.Contains(t.plan.Varying, unknown) && !t.isMarching() && t.Walk.Position == 1 {
		return 0
	}
	if t.formulation.Terms[0].Relieved {
		return t.plan.Tolerance
	}
	return min(t.plan.Tolerance, loosest)
}

// joinParts gives both parts of each complex field the error of the whole field.
func (t *trainer) joinParts(e *Estimate) {
	for k := range e.Errors {
		if other := t.plan.Problem.Partner(k); other > k {
			e.Errors[k] = math.Hypot(e.Errors[k], e.Errors[other])
			e.Errors[other] = e.Errors[k]
		}
	}
}

// tally appends a tally for each unknown, whose error is what a change of the weights does to it, to first order.
func (t *trainer) tally(tallies []Tally, change []float64) []Tally {
	points, stride := t.Points[0], t.sampler.terms[0].stride
	count := len(points) / stride
	values, slopes := t.differ(t.estimator.fields, change)
	attentions := values[len(t.formulation.Fields)*count:]
	for weights := range slices.Chunk(attentions, count) {
		for p := range weights {
			root := points[p*stride+len(t.formulation.Axes)]
			weights[p] *= root * root
		}
		floats.Scale(1/floats.Sum(weights), weights)
	}
	for k := range t.formulation.Fields {
		weights := attentions[k*count%len(attentions):][:count]
		values, slopes := values[k*count:], slopes[k*count:]
		tally, origin, shift := Tally{Share: t.windowShare()}, values[slices.IndexFunc(weights, func(w float64) bool { return w != 0 })], 0.0
		for p, weight := range weights {
			value, slope := values[p]-origin, slopes[p]
			tally.Mean += weight * value
			tally.Variance += weight * value * value
			tally.Error += weight * slope * slope
			shift += weight * slope
		}
		tally.Mean, tally.Variance = origin+tally.Mean, max(0, tally.Variance-tally.Mean*tally.Mean)
		if drift, floating := t.plan.Floating[k]; len(drift) > 0 {
			tally.Variance, tally.Error = t.withoutDrift(k, drift, weights, values, slopes, change)
		} else if floating {
			tally.Error = max(0, tally.Error-shift*shift)
		}
		tallies = append(tallies, tally)
	}
	return tallies
}
