package tests

import (
	"math"
	"slices"
	"strings"
	"testing"

	. "github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/slow"
)

func inviscidBurgers(left, right string) string {
	return "domain: {x: [-1, 1], t: [0, 0.5]}\nequations: [u_t + u*u_x = 0]\nconditions:\n" +
		"  t = 0: u = if(x < 0, " + left + ", " + right + ")\n  x = -1: u = " + left + "\n  x = 1: u = " + right + "\n"
}

func fan(p []float64) float64 { return min(max(p[0]/p[1], -1), 1) }

func movingShock(p []float64) float64 {
	if p[0] < p[1]/2 {
		return 1
	}
	return 0
}

// pointSource solves u_xx = 2 - δ(x - 0.37) with zero ends.
func pointSource(p []float64) float64 { return p[0]*(p[0]-1) + min(0.63*p[0], 0.37*(1-p[0])) }

// Each trap has a wrong solution whose residual is zero at almost every point.
func TestTrapsEndRightOrUnconverged(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, text string
		tolerance  float64
		want       answer
		steps      int
		slow       bool
	}{
		{"growth from a tiny seed slides to zero", "domain: {t: [0, 40]}\nequations: [u_t = u*(1 - u)]\nconditions: {t = 0: u = 1e-6}\ntrain: {conditions: penalty}",
			1e-3, func(p []float64) float64 { return 1 / (1 + (1e6-1)*math.Exp(-p[0])) }, 100, false},
		{"fast advection slides to zero", "domain: {x: {range: [0, 2*pi], periodic: true}, t: [0, 1]}\nequations: [u_t + 40*u_x = 0]\nconditions: {t = 0: u = sin(x)}",
			1e-3, func(p []float64) float64 { return math.Sin(p[0] - 40*p[1]) }, 150, false},
		{"a boundary that evolves by itself", `
domain: {x: [0, 1], t: [0, 10]}
equations: [u_xx = 0]
conditions:
  x = 0: u = 0
  x = 1: u_tt = -100*u
  t = 0 and x = 1: [u = 1, u_t = 0]
network: {width: 8}`,
			1e-3, func(p []float64) float64 { return p[0] * math.Cos(10*p[1]) }, 300, false},
		{"a tiny seed of a growing mode", "domain: {t: [0, 12]}\nequations: [u_tt = u]\nconditions: {t = 0: [u = 1, u_t = -1 + 0.2*exp(-12)]}",
			1e-3, func(p []float64) float64 { return math.Exp(-p[0]) + 0.1*math.Exp(p[0]-12) }, 400, true},
		{"a mode that grows along x", "domain: {x: [0, 8]}\nequations: [u_xx = 4*u]\nconditions: {x = 0: [u = 1, u_x = -1.999999]}",
			1e-3, func(p []float64) float64 { return math.Exp(-2*p[0]) + 2.5e-7*math.Exp(2*p[0]) }, 40, true},
		{"a short wave that grows", "domain: {x: {range: [0, 2*pi], periodic: true}, t: [0, 1]}\nequations: [u_t = -u_xx - 0.02*u_xxxx]\nconditions: {t = 0: u = sin(x) + 1e-5*sin(5*x)}",
			1e-3, func(p []float64) float64 {
				return math.Sin(p[0])*math.Exp(0.98*p[1]) + 1e-5*math.Sin(5*p[0])*math.Exp(12.5*p[1])
			}, 60, true},
		{"a steady shock that almost any position fits", "domain: {x: [-1, 1]}\nequations: [u*u_x = 0.04*u_xx]\nconditions: {x = -1: u = tanh(1.3/0.08), x = 1: u = -tanh(0.7/0.08)}",
			1e-3, func(p []float64) float64 { return -math.Tanh((p[0] - 0.3) / 0.08) }, 100, true},
		{"expansion shock", inviscidBurgers("-1", "1"), 0.01, fan, 120, true},
		{"expansion shock without viscosity", inviscidBurgers("-1", "1") + "train: {viscosity: off}", 0.01, fan, 100, true},
		{"moving shock", inviscidBurgers("1", "0"), 0.02, movingShock, 150, false},
		{"moving shock without viscosity", inviscidBurgers("1", "0") + "train: {viscosity: off}", 0.02, movingShock, 70, true},
		{"narrow source on a line", `
constants: {w: 1e-6}
domain: {x: [0, 1]}
equations: [u_xx = 2 - exp(-((x - 0.37)/w)^2)/(w*sqrt(pi))]
conditions: {boundary: u = 0}`,
			1e-3, pointSource, 50, false},
		{"narrow box source on a line", `
domain: {x: [0, 1]}
equations:
  - u_xx = 2 - if(abs(x - 0.37) < 1e-6, 5e5, 0)
conditions: {boundary: u = 0}`,
			1e-3, pointSource, 50, true},
		{"less narrow source on a line", `
constants: {w: 1e-4}
domain: {x: [0, 1]}
equations: [u_xx = 2 - exp(-((x - 0.37)/w)^2)/(w*sqrt(pi))]
conditions: {boundary: u = 0}`,
			1e-3, pointSource, 70, true},
		// The source is the Laplacian of log(r² + w²)/2, which is log(r) but for a core of the width w.
		{"narrow source in a square", `
constants: {w: 1e-4}
domain: {x: [0, 1], y: [0, 1]}
define: {q: (x - 0.37)^2 + (y - 0.61)^2 + w^2}
equations: [lap(u) = 2*w^2/q^2]
conditions: {boundary: u = log(q)/2}`,
			1e-3, func(p []float64) float64 { return math.Log(math.Hypot(math.Hypot(p[0]-0.37, p[1]-0.61), 1e-4)) }, 50, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			slow.TestIf(t, c.slow)
			r := must(Solve(t.Context(), must(Parse("unknowns: [u]\n"+c.text)), Options{Tolerance: c.tolerance, Steps: c.steps, Threads: 1}))
			relative, _ := trueError(r.Model, c.want)
			t.Logf("%s after %d steps with the error %.2e: %s", r.Status, r.Steps, relative, r.Reason)
			if r.Status == Converged && !(relative < 3*c.tolerance) {
				t.Errorf("converged to a wrong solution")
			}
		})
	}
}

func TestProblemsWithNoSolutionDoNotConverge(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"a source with no way out":   "domain: {x: [0, 1]}\nequations: [u_xx = 1]\nconditions: {boundary: u_x = 0}",
		"fluxes that nearly balance": "domain: {x: [0, 1]}\nequations: [u_xx = 1]\nconditions: {x = 0: u_x = 0, x = 1: u_x = 0.98}",
		"a nonlinear flux, shut in":  "domain: {x: [0, 1]}\nequations: [dx(u_x + u_x^3) = 1]\nconditions: {boundary: u_x = 0}",
		"heat flowing backward":      "domain: {x: [0, 1], t: [0, 0.1]}\nequations: [u_t = -u_xx]\nconditions: {t = 0: u = x*(1 - x), boundary: u = 0}",
		"forcing at resonance":       "domain: {x: [0, 1]}\nequations: [u_xx + pi^2*u = sin(pi*x)]\nconditions: {boundary: u = 0}",
		"Bratu beyond the fold":      "domain: {x: [0, 1]}\nequations: [u_xx + 4*exp(u) = 0]\nconditions: {boundary: u = 0}",
		"blow-up before the end":     "domain: {t: [0, 2]}\nequations: [u_t = u^2]\nconditions: {t = 0: u = 1}",
		"a periodic mean that rises": "domain: {x: {range: [0, 1], periodic: true}}\nequations: [u_xx = 0.01 + sin(2*pi*x)]",
	} {
		t.Run(name, func(t *testing.T) {
			slow.TestIf(t, slices.Contains([]string{"a nonlinear flux, shut in", "heat flowing backward", "forcing at resonance"}, name))
			r, err := Solve(t.Context(), must(Parse("unknowns: [u]\n"+text)), Options{Steps: 60, Threads: 1})
			if err != nil && strings.Contains(err.Error(), "the problem has no solution") {
				return // seen before training
			}
			if must(r, err).Status != Unconverged {
				t.Errorf("%s after %d steps: %s", r.Status, r.Steps, r.Reason)
			}
		})
	}
}
