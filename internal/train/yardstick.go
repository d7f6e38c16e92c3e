package train

import "math"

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

// joinParts gives both parts of each complex field the error of the whole field.
func (t *trainer) joinParts(e *Estimate) {
	for k := range e.Errors {
		if other := t.plan.Problem.Partner(k); other > k {
			e.Errors[k] = math.Hypot(e.Errors[k], e.Errors[other])
			e.Errors[other] = e.Errors[k]
		}
	}
}
