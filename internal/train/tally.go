package train

import (
	"cmp"
	"math"
	"slices"
)

// Tally is what is known of an unknown over a share of the domain.
type Tally struct {
	Share, Mean, Variance float64
	// Error is the estimated mean square of its error.
	Error float64
}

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
	// Exempt, unless it is empty, marks those that the tolerance does not apply to: sources, and numbers that the data leave open.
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
