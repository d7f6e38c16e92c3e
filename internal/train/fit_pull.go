package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/problem"
)

// progressLoss returns what stands for the loss in steering a fit: all of it that training could still remove.
// Losses under other weights of the data do not compare, so the latest finite one is always the best.
func (t *trainer) progressLoss(loss float64) float64 {
	if !t.hasData() || !num.Finite(loss) {
		return loss
	}
	t.Best.Loss = math.Inf(1)
	_, systematic := t.dataLoss()
	if !t.fitter.shapesFields || t.hasOwnPenalty() {
		systematic = 0
	}
	return t.fitter.equations + t.fitter.gain + systematic
}

// leavesFieldsOpen reports whether the equations and conditions would not fix the fields even if all numbers were known.
func leavesFieldsOpen(p *problem.Problem) bool {
	fields := len(slices.DeleteFunc(slices.Clone(p.Unknowns), func(u problem.Unknown) bool { return u.Fitted || u.IsNumber() }))
	return p.Incomplete || fields > len(p.Terms[0].Equations)
}

// rebalance weakens the pull of the data once it keeps the equations from holding, and reports whether it did.
// A pull that is too weak would let the network's own error in the equations move the fit.
func (t *trainer) rebalance() bool {
	const compromise, settled, tight, gentle = 0.5, 0.02, 1e-3, 10
	if !t.plan.Balances() || t.plan.IsPlainFit() || t.Fitting.Pull <= leastPull || len(t.Estimate.Errors) == 0 {
		return false
	}
	d, fit := t.fitter, &t.Fitting
	loss, systematic := t.dataLoss()
	firm := fit.Pull < 2*tight
	// Where the data shape the fields, that error must stay below all else that shapes them.
	affordable := !t.fitter.shapesFields || !firm && (gentle*d.equations < loss || t.hasOwnPenalty()) ||
		gentle*d.equations < fit.Price*t.freedom()+systematic+floats.Dot(fit.Penalties, fit.SourceSquares)
	stuck := d.remaining < compromise*d.tug && d.tug > compromise*t.target()
	loose := d.remaining < settled && gentle*d.equations < loss && !firm
	if !affordable || !stuck && !loose {
		return false
	}
	t.weakenPull(gentle)
	return true
}

func (t *trainer) weakenPull(factor float64) {
	t.Fitting.Pull, t.Damping, t.Trend.Mark = t.Fitting.Pull/factor, t.Damping/factor, 0
}

// stiffen follows a careful estimate. It weakens the pull if the solution bends to the noise of a few values, which should fix
// only numbers. That hardly shows in the solution as a whole, but it hides their misfit and moves the numbers.
func (t *trainer) stiffen() bool {
	const bent, weakest, factor = 0.1, 1e-6, 30
	if !t.plan.Balances() || t.fitter.shapesFields || t.Fitting.Pull < weakest {
		return false
	}
	d, isNoisy := t.fitter, false
	for i, spread := range d.spreads {
		square, _ := t.noiseSquare(i)
		isNoisy = isNoisy || math.Sqrt(square) > finestNoise*t.plan.Tolerance*spread.Size
	}
	numbers := float64(len(d.numbers.list))
	if !isNoisy || t.freedom() <= max(1, numbers+bent*max(1, d.values-numbers)) {
		return false
	}
	t.weakenPull(factor)
	return true
}
