package train

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless/internal/sample"
)

func TestAnnealingWalksToItsValue(t *testing.T) {
	for _, c := range []struct {
		name        string
		overrides   []string
		from, value float64
	}{
		{"down", nil, 1, 0.1},
		{"up", []string{"constants.nu={value: 10, anneal_from: 1}", "equations=[u_x = nu*(u^2 - 1)/2]"}, 1, 10},
		{"to zero", []string{"constants.nu={value: 0, anneal_from: 1}", "equations=[(0.1 + nu)*u_x = (u^2 - 1)/2]"}, 1, 0},
		{"through zero", []string{"constants.nu={value: -0.4, anneal_from: 0.5}", "equations=[(0.5 + nu)*u_x = (u^2 - 1)/2]"}, 0.5, -0.4},
		{"in stages", []string{"network={layers: 2, width: 10}", "train={points: 128, stages: [{optimizer: gauss-newton, steps: 120}]}"}, 1, 0.1},
	} {
		t.Run(c.name, func(t *testing.T) {
			pl := planFor(steepening, append(c.overrides, "train.steps=1000")...)
			o := solve(t, pl)
			var left []float64
			for _, p := range o.History {
				left = append(left, (p.Annealed[0]-c.value)/(c.from-c.value))
			}
			if slices.Reverse(left); !slices.IsSorted(left) || left[0] != 0 || left[len(left)-1] != 1 || len(slices.Compact(left)) < 4 {
				t.Errorf("the shares of the way that are left are, from the end, %.3g", slices.Compact(left))
			}
			if got := trueError(pl, o.Model); o.Status == Unconverged || len(o.Warnings) > 0 || !(got < 2e-3) {
				t.Errorf("the error is %.2g: %s %v", got, o.Reason, o.Warnings)
			}
		})
	}
}

func TestStagesSetAnnealedConstants(t *testing.T) {
	o := solve(t, planFor(steepening, "train.stages=[{optimizer: sgd, steps: 2, set: {nu: 0.7}}, {optimizer: sgd, steps: 1}, {optimizer: sgd, steps: 2, set: {nu: 0.1}}]"))
	var got []float64
	for _, p := range o.History {
		got = append(got, p.Annealed[0])
	}
	if want := []float64{0.7, 0.7, 0.7, 0.1, 0.1}; !slices.Equal(got, want) {
		t.Errorf("nu is %v, want %v", got, want)
	}
}

func TestRunThatStopsOnTheWaySaysSo(t *testing.T) {
	o := solve(t, planFor(steepening, "train={steps: 8, tolerance: 0.9}"))
	if o.Status != Unconverged || len(o.Warnings) != 1 || !strings.Contains(o.Warnings[0], "but the problem has 0.1") {
		t.Errorf("%s with the warnings %q", o.Status, o.Warnings)
	}
}

func TestAnnealingRollsBackAfterACollapse(t *testing.T) {
	for name, ruin := range map[string]func(i int) float64{
		"saturated units": func(i int) float64 { return 1e6 * sample.Key(1).Signed(i) },
		"not finite":      func(int) float64 { return math.NaN() },
	} {
		t.Run(name, func(t *testing.T) {
			pl := planFor(steepening)
			tr := start(t, pl, 1)
			advanceUntil(t, tr, func() bool { return tr.Walk.SolvedAt > 0 })
			solvedAt, tried := tr.Walk.SolvedAt, tr.Walk.Position
			// The weights are ruined before every step, so that this stride can never succeed.
			advanceUntil(t, tr, func() bool {
				if tr.Walk.Position != tried {
					return true
				}
				for i := range tr.Weights {
					tr.Weights[i] = ruin(i)
				}
				return false
			})
			if w := tr.Walk; w.SolvedAt != solvedAt || !(solvedAt < w.Position && w.Position < tried) {
				t.Fatalf("after solving %.3f and failing at %.3f, it has solved %.3f and tries %.3f", solvedAt, tried, w.SolvedAt, w.Position)
			}
			o := finish(tr, tr.Step+1000)
			if got := trueError(pl, o.Model); o.Status != Converged || !(got < 2e-3) {
				t.Errorf("the error is %.2g: %s", got, o.Reason)
			}
		})
	}
}
