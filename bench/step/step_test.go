package main

import (
	"math"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless"
)

func TestWorkloadsMirrorThePeers(t *testing.T) {
	// The weights and interior points of the peers' workloads.
	want := [][2]int{{921, 2540}, {3363, 5000}, {12867, 5000}, {248451, 5000}, {13249, 2000}}
	for i, name := range allWorkloads {
		problem, err := gridless.Load(name + ".yaml")
		if err != nil {
			t.Fatal(err)
		}
		d, err := problem.Check(gridless.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := [2]int{d.Plan.Weights, d.Plan.Points[0].Count}; got != want[i] {
			t.Errorf("%s has the weights and points %v, not %v", name, got, want[i])
		}
	}
}

func TestTimeStepCancelsTheFixedCost(t *testing.T) {
	for _, step := range []float64{1e-5, 0.01, 7} {
		longest := 0.0
		got, err := timeStep(3, 3, func(steps int) (float64, error) {
			longest = max(longest, float64(steps-2)*step)
			return 1.5 + float64(steps)*step, nil
		})
		if err != nil || math.Abs(got/step-1) > 1e-9 || longest < 2.9 || longest > max(3.1, 2*step) {
			t.Errorf("a step of %g s is timed as %g s, over %g s: %v", step, got, longest, err)
		}
	}
}

func TestTableComparesWithTheBetterPeer(t *testing.T) {
	var table strings.Builder
	b := benchmark{workloads: []string{"a", "b"}, isas: []string{"avx2"}}
	b.tabulate(&table, "float32", []row{
		{"a", "", "jax", 2}, {"a", "", "torch", 5}, {"a", "", "avx2", 1},
		{"b", "", "jax", 90}, {"b", "", "torch", 80}, {"b", "", "avx2", 10},
	})
	if want := "| a | 2 | 5 | 1 | 2.00 |\n| b | 90 | 80 | 10 | 8.00 |\n| geometric mean |  |  |  | 4.00 |\n"; !strings.Contains(table.String(), want) {
		t.Error(table.String())
	}
}
