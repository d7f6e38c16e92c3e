package train

import (
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/optimize"
	"github.com/gridless-pde/gridless/internal/plan"
)

func (t *trainer) gaussNewton() *optimize.GaussNewton {
	if t.newton != nil {
		return t.newton
	}
	if n := len(t.Weights); t.Warm.Frozen > 0 {
		t.newton = t.frozenNewton()
	} else if t.plan.Automatic() {
		t.newton = t.estimatingNewton(t.fast, t.system)
	} else {
		t.newton = optimize.NewGaussNewton(t.system, optimize.NewForm(t.fast, t.system, n, t.formulation.Rows(), t.sketchKey), n)
	}
	return t.newton
}

// estimatingNewton returns a method whose steps also estimate the error. For that it needs
// fewer directions than rows, which it would otherwise fit whatever lies between the points.
func (t *trainer) estimatingNewton(e engine.Engine, system engine.System) *optimize.GaussNewton {
	n := len(t.Weights)
	if t.isSketched() {
		return optimize.NewGaussNewton(system, optimize.NewSketched(e, system, n, t.formulation.Directions, t.sketchKey), n)
	}
	return optimize.NewGaussNewton(system, optimize.NewPrimal(e, system, n), n)
}

func (t *trainer) isSketched() bool { return t.formulation.Directions < len(t.Weights) }

func (t *trainer) sketchKey() uint64 { return uint64(t.key(sketchStream).Child(t.Step)) }

// hasNarrowSketch reports whether the sketch misses much of the residual, which slows steps and blurs estimates.
func (t *trainer) hasNarrowSketch() bool {
	const enough = 0.8
	return t.isSketched() && t.Estimate.Explained < enough
}

// hasOutgrownSketch reports whether a narrow sketch is due to widen.
// Twice the directions cost several times as much, so a sketch first gets its share of steps, unless it would end the run.
func (t *trainer) hasOutgrownSketch() bool {
	const directionsPerStep = 25
	worst := t.Estimate.worst()
	return t.hasNarrowSketch() &&
		(worst < t.target() || worst < hopeless && directionsPerStep*(t.Step-t.Trend.Start) > t.Setting.Sketch)
}

func (t *trainer) mayWidenSketch() bool { return 2*t.Setting.Sketch <= plan.MostDenseWeights }

// widenSketch does for a large network what more units do for a small one.
func (t *trainer) widenSketch() bool {
	if !t.mayWidenSketch() {
		return false
	}
	t.Setting.Sketch *= 2
	t.compile()
	return true
}
