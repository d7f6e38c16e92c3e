package train

import (
	"testing"

	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/problem"
)

// solveInStages trains on u' = equation from u(0) = 1, and returns the outcome with the progress after each step.
func solveInStages(t *testing.T, equation, stages string) (*Outcome, []Progress) {
	t.Helper()
	text := "domain: {x: [0, 1]}\nunknowns: [u]\nequations: [u_x = " + equation + "]\nconditions: {x = 0: u = 1}\n" +
		"network: {layers: 1, width: 6}\ntrain: {points: 64, precision: float64, stages: [" + stages + "]}\n"
	p, err := problem.Read("stages.yaml", []byte(text), ".", nil)
	if err != nil {
		t.Fatal(err)
	}
	pl, err := plan.New(p)
	if err != nil {
		t.Fatal(err)
	}
	var steps []Progress
	outcome, err := Solve(t.Context(), pl, Options{Threads: 1, Progress: func(p Progress) { steps = append(steps, p) }})
	if err != nil {
		t.Fatal(err)
	}
	return outcome, steps
}

func TestEachOptimizerLowersTheLossOverSeveralDraws(t *testing.T) {
	for optimizer, gain := range map[string]float64{"sgd": 2, "adam": 100, "soap": 1e3, "lbfgs": 1e5, "broyden": 1e8, "gauss-newton": 1e8} {
		outcome, steps := solveInStages(t, "-u", "{optimizer: "+optimizer+", steps: 700, rate: 0.01}")
		first, last := steps[0], steps[len(steps)-1]
		if outcome.Status != Finished || last.Optimizer != optimizer || !(gain*last.Loss < first.Loss) {
			t.Errorf("%s is %s, and takes the loss from %.2g to %.2g", optimizer, outcome.Status, first.Loss, last.Loss)
		}
	}
}

func TestStageEndsEarlyWhenNothingCanMove(t *testing.T) {
	for _, optimizer := range []string{"lbfgs", "broyden", "gauss-newton"} {
		outcome, steps := solveInStages(t, "0", "{optimizer: "+optimizer+", steps: 20000}, {optimizer: sgd, steps: 3, rate: 1e-9}")
		if n := len(steps); outcome.Status != Finished || n >= 20000 || steps[n-3].Optimizer != "sgd" {
			t.Errorf("%s is %s after %d steps", optimizer, outcome.Status, n)
		}
	}
}
