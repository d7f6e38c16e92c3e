package tests

import (
	"math"
	"strings"
	"testing"

	. "github.com/gridless-pde/gridless"
)

func TestThinWellsAndGrains(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		text string
		want answer
	}{
		"flux into a well": {"domain: {r: [0.1, 2000]}\nequations: [u'' + u'/r = 0]\nconditions: {r = 0.1: r*u' = -1, r = 2000: u = 0}",
			func(p []float64) float64 { return math.Log(2000 / p[0]) }},
		"value on a grain": {"domain: {r: [1e-6, 1e-3]}\nequations: [dr(r^2*u') = 0]\nconditions: {r = 1e-6: u = 1, r = 1e-3: u = 1e-3}",
			func(p []float64) float64 { return 1e-6 / p[0] }},
		"pole beyond the far end": {"domain: {x: [0, 1]}\nequations: [dx((1.001 - x)*u') = 0]\nconditions: {x = 0: u = log(1.001), x = 1: u = log(0.001)}",
			func(p []float64) float64 { return math.Log(1.001 - p[0]) }},
	} {
		t.Run(name, func(t *testing.T) {
			r := must(Solve(t.Context(), must(Parse("unknowns: [u]\n"+c.text)), Options{Steps: 60}))
			if relative, _ := trueError(r.Model, c.want); r.Status != Converged || !(relative < 2e-3) {
				t.Errorf("%s with the error %.2e: %s", r.Status, relative, r.Reason)
			}
		})
	}
}

func TestVerdictNamesNoHarmlessJumpAndCallsZeroZero(t *testing.T) {
	t.Parallel()
	const tail = "domain: {x: [-10, 10], t: [0, 1]}\nunknowns: [u]\nequations: [u_t = u_xx]\nconditions: {t = 0: u = sech(x), boundary: u = 0}"
	if r := must(Solve(t.Context(), must(Parse(tail)), Options{Steps: 1})); strings.Contains(r.Reason, "jump") {
		t.Error(r.Reason)
	}
	const zero = "domain: {x: [0, 1]}\nunknowns: [u, v]\nequations: [u'' = 1, v'' = v]\nconditions: {boundary: [u = 0, v = 0]}"
	if r := must(Solve(t.Context(), must(Parse(zero)), Options{Steps: 60})); !strings.Contains(r.Reason, "v is zero") {
		t.Error(r.Reason)
	}
}
