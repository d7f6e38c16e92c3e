package train

import (
	"math"
	"slices"
)

// yardstick returns the mean square that an unknown's error is relative to, from its tally and
// that of its partner: of a field's variation, of both parts of a complex one, or of a number itself.
func (t *trainer) yardstick(unknown int, own, partner Tally) float64 {
	p := t.plan.Problem
	square := func(tally Tally) float64 {
		if u := p.Unknowns[unknown]; u.Fitted || u.IsNumber() {
			return tally.Variance + tally.Mean*tally.Mean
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
func (t *trainer) flatness(unknown int) float64 {
	if slices.Contains(t.plan.Varying, unknown) && !t.isMarching() && t.Walk.Position == 1 {
		return 0
	}
	return t.plan.Tolerance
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
