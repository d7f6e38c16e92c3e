package tests

import (
	"testing"

	. "github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/slow"
)

// In Bryson and Denham's problem with this wall, the path touches it at one time, where a multiplier jumps.
func TestABoundOnAStateConverges(t *testing.T) {
	slow.Test(t)
	r := must(Solve(t.Context(), must(Parse(`domain: {t: [0, 1]}
unknowns: [x, v, a]
minimize: integral(a^2/2, over=t)
equations: [x_t = v, v_t = a]
conditions: {t = 0: [x = 0, v = 1], t = 1: [x = 0, v = -1], domain: x <= 0.2}
reference: {a: -0.8 - 4.8*abs(t - 0.5)}`)), Options{Steps: 150, Threads: 1}))
	if got := *r.Reference["a"].RelativeToVariation; r.Status != Converged || got > 1e-3 {
		t.Errorf("%s with the error %.2g: %s", r.Status, got, r.Reason)
	}
}
