package tests

import (
	"os"
	"testing"

	. "github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/slow"
)

// The closed forms have the corners' singularities, so the estimate is checked where it is hardest to get right.
func TestSingularCornersAndExactConditionsHaveTrueEstimates(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	for file, conditions := range map[string]string{
		"suite/corner-l-shape": "auto", "suite/corner-junction": "auto", "suite/corner-notch": "auto", "suite/corner-split-rim": "auto",
		"conditions/mixed-plate": "exact", "conditions/annulus": "learned",
	} {
		p := must(Parse(string(must(os.ReadFile("../bench/"+file+".yaml"))), "train.conditions="+conditions))
		r := must(Solve(t.Context(), p, Options{Steps: 200, Threads: 1}))
		if r.Status != Converged || len(r.Reference) != 1 {
			t.Errorf("%s: %s", file, r.Reason)
		}
		for name, score := range r.Reference {
			if truth, estimate := *score.RelativeToVariation, r.EstimatedError[name]; !(truth < 1e-3 && truth < 2*estimate) {
				t.Errorf("%s: the error is %.1e, and its estimate %.1e", file, truth, estimate)
			}
		}
	}
}
