package tests

import (
	"math"
	"testing"

	. "github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/slow"
)

// Each case misleads a first guess at the scales, or needs them corrected in training.
func TestMisleadingScalesAreOvercome(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	for _, c := range []struct {
		name, text string
		want       answer
	}{
		{"a guess far too large", "domain: {x: [0, 1]}\nunknowns: {u: {guess: 1e5*x}}\nequations: [u_xx = -sin(3*x)]\nconditions: {boundary: u = 0}",
			func(p []float64) float64 { return (math.Sin(3*p[0]) - p[0]*math.Sin(3)) / 9 }},
		{"growth from data that are periodic only at the final size",
			"domain: {x: {range: [-1, 1], periodic: true}, t: [0, 1]}\nunknowns: [u]\nequations: [u_t = 0.01*u_xx + 4*u]\nconditions: {t = 0: u = sin(pi*x) + 1e-6*x}",
			func(p []float64) float64 { return math.Sin(math.Pi*p[0]) * math.Exp((4-0.01*math.Pi*math.Pi)*p[1]) }},
		{"a field driven by another, with flat data of its own",
			"domain: {x: {range: [0, 2*pi], periodic: true}, t: [0, 1]}\nunknowns: [u, v]\nequations: [u_t + 1e4*v_x = 0, v_t + 1e-4*u_x = 0]\nconditions: {t = 0: [u = 0.1 + 1e-9*sin(x), v = cos(x)]}",
			func(p []float64) float64 { return 0.1 + 1e4*math.Sin(p[0])*math.Sin(p[1]) }},
		{"a field fixed only up to a constant", "domain: {x: [0, 1]}\nunknowns: [u]\nequations: [u_xx = 2]\nconditions: {x = 0: u_x = 0, x = 1: u_x = 2}",
			func(p []float64) float64 { return p[0]*p[0] - 1.0/3 }},
		{"a corner where conditions disagree", "domain: {x: [0, 4], t: [0, 1]}\nunknowns: [u]\nequations: [u_t = 0.1*u_xx]\nconditions: {t = 0: u = 0, x = 0: u = 1, x = 4: u = 0}",
			func(p []float64) float64 { return math.Erfc(p[0] / (2 * math.Sqrt(0.1*p[1]))) }},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := must(Solve(t.Context(), must(Parse(c.text)), Options{Steps: 300}))
			if relative, _ := trueError(r.Model, c.want); r.Status != Converged || !(relative < 2e-3) {
				t.Errorf("%s with the error %.2e: %s", r.Status, relative, r.Reason)
			}
		})
	}
}
