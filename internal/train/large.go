package train

import (
	"math"

	"github.com/gridless-pde/gridless/internal/optimize"
)

func (t *trainer) gaussNewton() *optimize.GaussNewton {
	if t.newton == nil {
		n := len(t.Weights)
		// The automatic recipe takes its estimates from the same matrix, which must then be whole.
		var form optimize.Form
		if t.plan.Automatic() {
			form = optimize.NewPrimal(t.fast, t.system, n)
		} else {
			form = optimize.NewForm(t.fast, t.system, n, t.formulation.Rows(), func() uint64 { return uint64(t.key(sketchStream).Child(t.Step)) })
		}
		t.newton = optimize.NewGaussNewton(t.system, form, n)
	}
	return t.newton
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
		t.Stage, t.Trend.Mark = t.Stage+1, 0
	}
	return running
}
