package train

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/slow"
)

const decayingMode = `
domain: {x: [0, 1], t: [0, 1]}
constants: {k: 0.2, a: 1}
equations: [u_t = k*u_xx]
conditions: {t = 0: u = a*cos(pi*x), boundary: u_x = 0}
reference: {u: a*cos(pi*x)*exp(-k*pi^2*t)}
`

func solveFrom(t *testing.T, pl *plan.Plan, m *model.Model, frozen int) *Outcome {
	return must(Solve(t.Context(), pl, Options{Threads: 1, Warm: must(NewWarm(pl, m, frozen))}))
}

func TestWarmStartReachesTheToleranceThreeTimesSooner(t *testing.T) {
	source := solve(t, planFor(decayingMode, "train.tolerance=1e-5"))
	for change, mostSteps := range map[string]int{"constants.k=0.22": source.Steps / 3, "constants.a=300": 0} {
		pl := planFor(decayingMode, "train.tolerance=1e-5", change)
		o := solveFrom(t, pl, source.Model, 0)
		if truth := trueError(pl, o.Model); o.Status != Converged || o.Steps > mostSteps || !(truth < 1e-5) {
			t.Errorf("%s: the error is %.1e after %d steps, where the first run took %d: %s", change, truth, o.Steps, source.Steps, o.Reason)
		}
	}
}

func TestWarmStartFollowsWindows(t *testing.T) {
	source := finish(startInWindows(t, oscillator), 2000)
	pl := planFor(oscillator, "equations=[u_tt + 1.01^2*u = 0]", "reference.u=cos(1.01*t)", "domain.t=[0, 13]")
	o := solveFrom(t, pl, source.Model, 0)
	if truth := trueError(pl, o.Model); o.Status != Converged || !(truth < 1e-3) || o.Steps >= source.Steps || o.Model.Pieces[1].Until != source.Model.Pieces[1].Until {
		t.Errorf("the error is %.1e after %d steps, where the first run took %d: %s", truth, o.Steps, source.Steps, o.Reason)
	}
	if _, err := NewWarm(pl, source.Model, 1); err == nil {
		t.Error("windows were frozen")
	}
}

func TestFrozenLayersStayAndTheOthersMove(t *testing.T) {
	for _, c := range []struct {
		kind, optimizer string
		// blocks counts the matrices and biases of the first two layers.
		blocks int
	}{{"mlp", "", 4}, {"gated", "", 14}, {"residual", "adam", 4}, {"mlp", "soap", 4}, {"mlp", "lbfgs", 4}, {"mlp", "broyden", 4}, {"mlp", "gauss-newton", 4}} {
		keys := []string{"network={layers: 3, width: 4, kind: " + c.kind + "}", "train={steps: 6, tolerance: 1e-9}"}
		source := solve(t, planFor(decayingMode, keys...)).Model
		if c.optimizer != "" {
			keys = append(keys, "train.stages=[{optimizer: "+c.optimizer+", steps: 6}]")
		}
		before, after := source.Pieces[0], solveFrom(t, planFor(decayingMode, append(keys, "constants.k=0.3")...), source, 2).Model.Pieces[0]
		for i, b := range before.Ansatz.Blocks() {
			if slices.Equal(b.Of(before.Weights), b.Of(after.Weights)) != (i < c.blocks) {
				t.Errorf("%+v: %s goes from %v to %v", c, b.Name, b.Of(before.Weights), b.Of(after.Weights))
			}
		}
	}
}

func TestEstimateSeesWhatFrozenLayersCannotExpress(t *testing.T) {
	slow.Test(t)
	source := solve(t, planFor(decayingMode)).Model
	pl := planFor(decayingMode, "constants.k=0.4", "train.tolerance=1e-4")
	o := solveFrom(t, pl, source, 4)
	if truth := trueError(pl, o.Model); o.Status != Unconverged || !(math.Abs(math.Log(o.Estimate[0]/truth)) < math.Log(3)) {
		t.Errorf("the error is %.1e: %s", truth, o.Reason)
	}
}

func TestModelsThatDoNotSuitAreRefused(t *testing.T) {
	source := solve(t, planFor(decayingMode, "train.steps=1")).Model
	for cause, pl := range map[string]*plan.Plan{
		"width 12, and network.width is 20":        planFor(decayingMode, "network.width=20"),
		"4 hidden layers, and network.layers is 2": planFor(decayingMode, "network.layers=2"),
		"another kind or activation":               planFor(decayingMode, "network.activation=swish"),
		"its axes are":                             planFor(cubic),
		"it has 1 unknown":                         planFor(decayingMode, "unknowns=[u, v]", "equations=[u_t = v_x, v = k*u_x]"),
		"5 cannot be frozen":                       planFor(decayingMode),
	} {
		if _, err := NewWarm(pl, source, 5); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}
