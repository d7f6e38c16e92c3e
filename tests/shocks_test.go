package tests

import (
	"math"
	"strings"
	"testing"

	. "github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/slow"
)

// A weak shock is far wider than the planned viscosity assumes, so that viscosity alone would miss the tolerance.
func TestEstimateCountsTheAddedViscosity(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	const tolerance = 0.03
	p := must(Parse(`
domain: {x: [-1, 1], t: [0, 0.2]}
unknowns: [u]
equations: [u_t + dx(u^2/2) = 0]
conditions: {t = 0 or boundary: 'u = if(x < -0.5, 4.2, 3.8)'}`))
	r := must(Solve(t.Context(), p, Options{Tolerance: tolerance, Steps: 400, Threads: 1}))
	truth, _ := trueError(r.Model, func(p []float64) float64 { return 4 - math.Copysign(0.2, p[0]+0.5-4*p[1]) })
	if estimate := r.EstimatedError["u"]; r.Status != Converged || truth > 1.5*tolerance || estimate < truth/2 || !strings.Contains(r.Reason, "added viscosity") {
		t.Errorf("%s with the error %.2e: %s", r.Status, truth, r.Reason)
	}
}
