package train

import (
	"math"

	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/tune"
)

// advanceAutomatically takes a step of the default recipe.
func (t *trainer) advanceAutomatically() ending {
	if t.plan.UsesGaussNewton(len(t.Weights)) {
		return t.advanceByNewton()
	}
	return t.advanceByAdam()
}

// advanceByNewton takes a Gauss-Newton step. Each time that the points are new,
// the step's normal equations first give an error estimate, which steers the run.
func (t *trainer) advanceByNewton() ending {
	newton := t.gaussNewton()
	if t.isDrawDue(t.Step-t.StageStart, int(tune.Get("LIFE", 3))) {
		candidatesLoss := t.redraw()
		loss := newton.Linearize(t.Weights)
		t.measure(newton, loss, candidatesLoss)
		if candidatesLoss > 0 {
			loss = candidatesLoss
		}
		t.consider(loss)
		if end, changed := t.steer(); end != running {
			return end
		} else if changed {
			t.redraw()
			newton = t.gaussNewton()
			newton.Linearize(t.Weights)
		}
	} else {
		newton.Linearize(t.Weights)
	}
	loss, _ := newton.Step(t.Weights, &t.Damping)
	t.stepped("gauss-newton", loss)
	return running
}

// steer acts on a new estimate. It reports whether the problem, the points or the weights have changed.
func (t *trainer) steer() (end ending, changed bool) {
	patience := int(tune.Get("PATIENCE", 18))
	worst := t.estimate.worst()
	switch {
	case t.hasCollapsed(patience) && t.rollBack():
		return running, true
	case !(t.Loss < math.Inf(1)):
		return t.recover()
	case t.Walk.Position < 1 && worst < t.strideTolerance():
		t.walkOn()
		return running, true
	case t.Walk.Position == 1 && worst < tune.Get("SAFETY", 0.7)*t.plan.Tolerance:
		if t.judge(); t.estimate.worst() < tune.Get("SAFETY", 0.7)*t.plan.Tolerance {
			return metTolerance, true
		}
		changed = true
	}
	idle := t.Trend.observe(t.Step, t.Loss, tune.Get("GAIN", 3))
	switch {
	case idle < patience:
	case t.widen():
		changed = true
	case t.Walk.Position < 1 && idle >= 4*patience:
		t.walkOn()
		changed = true
	case idle >= 50*patience:
		return stalled, changed
	}
	return running, changed
}

// recover goes back to the best weights after a loss that is not finite.
func (t *trainer) recover() (end ending, changed bool) {
	if !(t.Best.Loss < math.Inf(1)) {
		return diverged, false
	}
	t.restore(&t.Best)
	return running, true
}

// widen gives the network more units without changing the solution, if it may.
func (t *trainer) widen() bool {
	if !t.plan.MayGrow() {
		return false
	}
	narrower, weights, setting := t.formulation, t.Weights, t.Setting
	setting.Width = 2 * int(math.Ceil(tune.Get("GROW", 1.3)*float64(setting.Width)/2))
	if t.plan.Formulate(setting).Ansatz.Weights > plan.MostDenseWeights {
		return false
	}
	t.Setting, t.Trend = setting, Trend{}
	t.compile()
	t.Weights = t.formulation.InitialWeights(t.key(weightStream).Child(t.Step))
	t.formulation.Inherit(t.Weights, narrower, weights)
	t.Damping *= tune.Get("GROWDAMP", 10)
	return true
}

// advanceByAdam trains a network that is too large for Gauss-Newton. The rate
// halves whenever the loss stops falling, and annealed constants walk on then.
func (t *trainer) advanceByAdam() ending {
	const firstRate, patience, gain, mostHalvings = 1e-3, 1000, 1.3, 10
	if end := t.descend("adam", math.Ldexp(firstRate, -t.Stage)); end != running {
		return end
	}
	if t.Step%firstOrderLifetime != 0 || t.Trend.observe(t.Step, t.Best.Loss, gain) < patience {
		return running
	}
	switch {
	case t.hasCollapsed(patience) && t.rollBack():
	case t.Walk.Position < 1:
		t.walkOn()
	case t.Stage == mostHalvings:
		return stalled
	default:
		t.Stage, t.Trend = t.Stage+1, Trend{}
	}
	return running
}
