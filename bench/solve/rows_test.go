package main

import (
	"testing"

	"github.com/gridless-pde/gridless"
)

func TestTotals(t *testing.T) {
	run := func(name string, status gridless.Status, estimate float64, truth *float64) row {
		r := row{Problem: name, Seed: "0", Tolerance: 1e-3}
		r.Status, r.Wall = status, 2
		r.EstimatedError = map[string]float64{"u": estimate, "unscored": 1}
		r.Reference = map[string]gridless.Score{"u": {RelativeToVariation: truth}}
		return r
	}
	got := totals([]row{
		run("right", gridless.Converged, 9e-4, new(2e-3)),
		run("wrong", gridless.Converged, 9e-4, new(4e-3)),
		run("gloomy", gridless.Unconverged, 0.5, new(0.1)),
		run("no reference", gridless.Converged, 9e-4, nil),
		{Problem: "refused"},
	})
	want := `- Converged: 3 of 5 (60%), in 8 s for all runs
- Estimates within a factor 3 of the error: 1 of 3 (33%)
- Converged with an error above 3 times the tolerance: 1
  - wrong (seed 0)
`
	if got != want {
		t.Error(got)
	}
}
