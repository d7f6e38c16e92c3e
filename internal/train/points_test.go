package train

import (
	"math"
	"slices"
	"testing"
)

func TestEachLossAndSamplingConverges(t *testing.T) {
	for _, setting := range []string{
		"loss=l1", "loss={lp: 4}", "loss={huber: 0.01}", "loss=weak", "sampling=1 + 9*x", "sampling={equations: uniform, x = 0: 1 + t}",
	} {
		expectSolved(t, heat, "train."+setting, "train.steps=100")
	}
}

func TestGPUTrainsEachLoss(t *testing.T) {
	expectSameOnGPU(t, heat, "network={layers: 1, width: 4}", "train.loss={equations: weak, x = 0: l1, x = 1: {huber: 0.01}}",
		"train.sampling={equations: 1 + t, x = 0: uniform}", "train.stages=[{optimizer: adam, steps: 5}, {optimizer: gauss-newton, steps: 1}]")
}

func TestOnlyUniformTermsGetNewPointsEveryStep(t *testing.T) {
	tr := start(t, planFor(heat, "train={conditions: penalty, sampling: {equations: 1 + t, t = 0: uniform, x = 0: sobol}, stages: [{optimizer: adam, steps: 9}]}"), 1)
	tr.advanceOnce()
	var before [][]float64
	for _, points := range tr.Points {
		before = append(before, slices.Clone(points))
	}
	tr.advanceOnce()
	for i, term := range tr.formulation.Terms {
		if kept := slices.Equal(tr.Points[i], before[i]); kept == (term.Name == "t = 0") || len(before[i]) == 0 {
			t.Errorf("%s: %d numbers, kept: %v", term.Name, len(before[i]), kept)
		}
	}
}

func TestDensityWeightsTheLoss(t *testing.T) {
	// At zero weights the residual is x, whose mean square under the density 2x is 1/2.
	tr := start(t, planFor("domain: {x: [0, 1]}\nequations: [u = x]\ntrain: {sampling: 7*x, weights: equal, points: 1024}"), 1)
	tr.redraw()
	if loss := tr.system.Residuals(make([]float64, len(tr.Weights)), nil); !(math.Abs(loss-0.5) < 0.01) {
		t.Errorf("the loss is %g", loss)
	}
}

func TestEstimateLooksWhereTheDensityIsZero(t *testing.T) {
	outcome := solve(t, planFor("domain: {x: [0, 1]}\nequations: [u = abs(x - 0.8)]\nnetwork: {layers: 1, width: 8}\ntrain: {sampling: x < 0.5, steps: 20}"))
	if outcome.Status == Converged || !(outcome.Estimate[0] > 0.05) {
		t.Error(outcome.Reason)
	}
}
