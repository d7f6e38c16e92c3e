package train

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/slow"
)

func TestEveryEndingHasItsStatusAndReason(t *testing.T) {
	const tiny = "network={layers: 1, width: 2}"
	const root = "domain: {x: [0, 1]}\nequations: [u_x = sqrt(u - 5)]\nconditions: {x = 0: u_x = 1}\n"
	for _, c := range []struct {
		name, text string
		overrides  []string
		status     Status
		reason     []string
	}{
		{"converged", cubic, nil, Converged, []string{"is below the tolerance 0.001"}},
		{"converged in stages", cubic, []string{"network={layers: 1, width: 8}", "train={tolerance: 0.01, stages: [{optimizer: gauss-newton, steps: 500}]}"}, Converged, []string{"is below the tolerance 0.01"}},
		{"constant", "domain: {x: [0, 1]}\nequations: [u_xx = 0]\nconditions: {x = 0: u = 3, x = 1: u_x = 0}\n", nil, Converged, []string{"u is constant"}},
		{"finished", cubic, []string{"train.stages=[{optimizer: adam, steps: 5}]"}, Finished, []string{"the stages ran to their end", "the estimated error is"}},
		{"stages short of the tolerance", cubic, []string{"train={tolerance: 1e-6, stages: [{optimizer: adam, steps: 5}]}"}, Unconverged, []string{"the stages ran to their end", "of u is above the tolerance 1e-06", "try more steps"}},
		{"out of steps", cubic, []string{"train={steps: 2, tolerance: 1e-9}"}, Unconverged, []string{"the budget of 2 steps ran out", "try more --steps"}},
		{"out of steps in a stage", cubic, []string{"train={steps: 2, stages: [{optimizer: adam, steps: 5}]}"}, Unconverged, []string{"the budget of 2 steps ran out"}},
		{"out of seconds", cubic, []string{"train.seconds=1e-12"}, Unconverged, []string{"the budget of 1e-12 seconds ran out", "try more --seconds"}},
		{"stalled", heat, []string{tiny, "train={steps: 5000, weights: equal}"}, Unconverged, []string{"the loss stopped falling", "try a wider network"}},
		{"nonlinear and lost", "domain: {x: [0, 1]}\nequations: [u_xx + 10*exp(u) = 0]\nconditions: {boundary: u = 0}\n", []string{tiny, "train.steps=30"}, Unconverged, []string{"a guess of each unknown's rough shape"}},
		{"diverged", cubic, []string{"train.stages=[{optimizer: sgd, steps: 100, rate: 1e6}]"}, Unconverged, []string{"training diverged", "try a smaller rate"}},
		{"not finite from the start", root, []string{"train.steps=5000"}, Unconverged, []string{"not finite at the first guess", "or a guess"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			o := solve(t, planFor(c.text, c.overrides...))
			if o.Status != c.status || slices.ContainsFunc(c.reason, func(part string) bool { return !strings.Contains(o.Reason, part) }) {
				t.Errorf("got %s: %s\nwant %s: %q", o.Status, o.Reason, c.status, c.reason)
			}
			if slices.ContainsFunc(o.Model.Pieces[0].Weights, func(w float64) bool { return math.IsNaN(w) || math.IsInf(w, 0) }) {
				t.Error("the model's weights are not finite")
			}
		})
	}
}

func TestInterruptedRunKeepsItsProgress(t *testing.T) {
	const steps = 22
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	pl := planFor(cubic, "train.tolerance=1e-14")
	o := must(Solve(ctx, pl, Options{Threads: 1, Progress: func(p Progress) {
		if p.Step == steps {
			cancel()
		}
	}}))
	if got := trueError(pl, o.Model); o.Status != Interrupted || o.Steps != steps || !strings.Contains(o.Reason, "stopped at step 22") || !(got < 1e-3) {
		t.Errorf("%s after %d steps with the error %.2g: %s", o.Status, o.Steps, got, o.Reason)
	}
}

func TestLargeNetworkGetsAnEstimateAndConverges(t *testing.T) {
	slow.Test(t)
	for recipe, want := range map[string]Status{
		"train={steps: 100, tolerance: 1e-5}":                          Converged,
		"train={points: 128, stages: [{optimizer: adam, steps: 100}]}": Finished,
	} {
		pl := planFor(heat, "network={layers: 2, width: 70}", recipe)
		o := solve(t, pl)
		if truth := trueError(pl, o.Model); o.Weights <= plan.MostDenseWeights || o.Status != want || !(truth/3 < o.Estimate[0] && o.Estimate[0] < 3*truth) {
			t.Errorf("%s: %s with %d weights and the error %.2e: %s", recipe, o.Status, o.Weights, truth, o.Reason)
		}
	}
}

func TestSketchShowsAModeThatTheConditionsLeaveFree(t *testing.T) {
	for k, free := range map[string]bool{"pi": true, "2": false} {
		tr := start(t, planFor("constants: {k: "+k+"}\ndomain: {x: [0, 1]}\nequations: [u_xx + k^2*u = 0]\nconditions: {x = 0: u = 1, x = 1: u = -1}", "network={layers: 2, width: 70}"), 1)
		tr.judge()
		if hidden := math.Sqrt(tr.estimator.hidden[0].Error); hidden > 1e-3 != free {
			t.Errorf("with k = %s, a change of %.2g goes unnoticed", k, hidden)
		}
	}
}

func TestSketchWidensBeforeItEndsARunThatItExplainsLittleOf(t *testing.T) {
	tr := start(t, planFor(heat, "network={layers: 2, width: 70}"), 1)
	first := tr.formulation.Directions
	tr.Loss, tr.Estimate = 1e-9, Estimate{Errors: []float64{1e-4}, Explained: 0.5}
	if end, _ := tr.steer(); end != running || tr.formulation.Directions != 2*first {
		t.Errorf("the ending is %d, and %d directions became %d", end, first, tr.formulation.Directions)
	}
}

func TestEstimateIsWithinAFactorOfThree(t *testing.T) {
	for name, text := range map[string]string{
		"cubic":      cubic,
		"heat":       heat,
		"steepening": steepening,
		"near resonance": `
domain: {x: [0, 1]}
equations: [u_xx + 9*u = 0]
conditions: {x = 0: u = 0, x = 1: u = sin(3)}
reference: {u: sin(3*x)}`,
		"small ripple on a large value": `
domain: {x: [0, 6]}
equations: [u_xx = -0.01*sin(x)]
conditions: {x = 0: u = 300, x = 6: u_x = 0.01*cos(6)}
reference: {u: 300 + 0.01*sin(x)}`,
		"Laplace": `
domain: {x: [0, 1], y: [0, 1]}
equations: [lap(u) = 0]
conditions: {boundary: u = exp(2*x)*sin(2*y)}
reference: {u: exp(2*x)*sin(2*y)}`,
		"system": `
domain: {t: [0, 8]}
unknowns: [u, v]
equations: [u_t = 1000*v, v_t = -u/1000]
conditions: {t = 0: [u = 1, v = 0]}
reference: {u: cos(t), v: -sin(t)/1000}`,
	} {
		t.Run(name, func(t *testing.T) {
			for _, recipe := range []string{"train={steps: 1000}", "train={steps: 1000, conditions: penalty, tolerance: 1e-4}", "train={points: 128, stages: [{optimizer: adam, steps: 600, rate: 0.01, decay: {every: 200, factor: 0.3}}]}"} {
				pl := planFor(text, recipe)
				if !pl.Automatic() {
					pl = planFor(text, recipe, "network={layers: 2, width: 12}")
				}
				o := solve(t, pl)
				scores := must(o.Model.Score(pl.Problem.References, nil))
				for k, u := range pl.Problem.Unknowns {
					if truth := *scores[u.Name].RelativeToVariation; !(truth/3 < o.Estimate[k] && o.Estimate[k] < 3*truth) {
						t.Errorf("%s: the error of %s is %.2e, and is estimated as %.2e", recipe, u.Name, truth, o.Estimate[k])
					}
				}
			}
		})
	}
}

func TestEstimateStaysTrueBelowTheRoundingOfTheNormalMatrix(t *testing.T) {
	pl := planFor(cubic, "network={layers: 2, width: 8}", "train={steps: 3000, tolerance: 1e-11}")
	o := solve(t, pl)
	if truth := trueError(pl, o.Model); o.Status != Converged || !(truth/3 < o.Estimate[0] && o.Estimate[0] < 3*truth) {
		t.Errorf("after %d steps the error is %.2e: %s", o.Steps, truth, o.Reason)
	}
}

func TestEstimateThatCannotBeTrustedIsNoConvergence(t *testing.T) {
	for want, spoil := range map[string]func(*trainer){
		"":                   func(*trainer) {},
		"can be far too low": func(tr *trainer) { tr.Estimate.Errors[0] = 0.1 },
		"too few directions": func(tr *trainer) { tr.Estimate.Explained = 0.1 },
		"solved too roughly": func(tr *trainer) { tr.March.Complete = []Piece{{Snapshot: tr.Snapshot, Untrusted: true}} },
	} {
		tr := start(t, planFor(cubic, "train.tolerance=0.2", "network.width=40"), 1)
		tr.Estimate = Estimate{Errors: []float64{0.01}, Explained: 1}
		spoil(tr)
		if o := tr.conclude(outOfTime); (o.Status == Converged) != (want == "") || !strings.Contains(o.Reason, want) {
			t.Errorf("the run is %s, since %s; want the doubt %q", o.Status, o.Reason, want)
		}
	}
}

func TestInterruptedJudgingKeepsTheBestWeights(t *testing.T) {
	tr := start(t, planFor("domain: {t: [0, 20]}\nequations: [u_t = cos(t)]\nconditions: {t = 0: u = 0}"), 1)
	best := slices.Clone(tr.Best.Weights)
	tr.redraw()
	tr.Step, tr.Draws, tr.Loss, tr.Trend.Mark, tr.Estimate = 100, 100, 1e-9, 1e-9, Estimate{Errors: []float64{1e-5}}
	tr.halted.Store(true)
	if end, _ := tr.steer(); end != interrupted || !slices.Equal(tr.Best.Weights, best) {
		t.Errorf("the ending is %d, and the best weights are the same: %t", end, slices.Equal(tr.Best.Weights, best))
	}
}
