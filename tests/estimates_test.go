package tests

import (
	"math"
	"testing"

	. "github.com/gridless-pde/gridless"
)

func TestAnOutputThatTestsTheSolutionCountsItsError(t *testing.T) {
	r := solveText(t, `
domain: {x: [0, 1]}
unknowns: [u]
equations: [u_xx = -pi^2*sin(pi*x)]
conditions: {boundary: u = 0}
define: {wide: "integral(if(u > 0.3, 1, 0))", tip: "integral(if(u > 0.9999, 1, 0))", above: "if(u(x=0.5) > 1, 1, 0)"}
outputs: [wide, tip, above]`)
	for name, want := range map[string]float64{"wide": 2 / math.Pi * math.Acos(0.3), "tip": 2 / math.Pi * math.Acos(0.9999), "above": 0} {
		if got := r.Outputs[name]; math.Abs(got.Value-want) > *got.Error || name == "wide" && *got.Error > 1e-3 {
			t.Errorf("%s is %v ± %v, want %v", name, got.Value, *got.Error, want)
		}
	}
}

func TestAFittedNumberReachesItsBound(t *testing.T) {
	inFolderWith(t, "u.csv", sampled("t,u", func(p []float64) float64 { return math.Exp(-p[0] / 2) }, 0.01, evenly(20, 0.1, 2)))
	for fit, bound := range map[string]float64{
		"fit: {k: {guess: 1, min: 0.6}}\nequations: [u_t = -k*u]":       0.6,
		"fit: {k: {guess: 0.3, min: 0}}\nequations: [u_t = -0.6*u - k]": 0,
	} {
		r := fitTo(t, "domain: {t: [0, 2]}\nunknowns: [u]\nconditions: {t = 0: u = 1}\ndata: [{file: u.csv, noise: 0.01}]\n"+fit)
		if got := r.Fit["k"].Value; math.Abs(got-bound) > 1e-6 || !warns(r, "lies at its bound") {
			t.Errorf("k is %v, want %v; %v", got, bound, r.Warnings)
		}
	}
}

// The expected figures are those of least squares on the rod's Fourier series.
func TestAFewReadingsDoNotBendTheSolution(t *testing.T) {
	inFolderWith(t, "readings.csv", "t,T\n120,26.9\n240,48.6\n360,66.9\n480,78.9\n600,86.8\n")
	r := fitTo(t, `
domain: {x: [0, 0.1], t: [0, 600]}
unknowns: [T]
fit: {D: {guess: 5e-6, min: 0}}
equations: [T_t = D*T_xx]
conditions: {t = 0: T = 20, x = 0: T = 100 - 80*exp(-t/60), x = 0.1: T_x = 0}
data: [{file: readings.csv, at: {x: 0.1}, noise: 0.1}]`)
	if d, misfit := r.Fit["D"], *r.Data[0].RMS; math.Abs(d.Value/1.55068e-5-1) > 3e-4 || math.Abs(*d.Stderr/2.3635e-8-1) > 0.05 || math.Abs(misfit/0.0721-1) > 0.15 {
		t.Errorf("D is %v ± %v, with the misfit %v", d.Value, *d.Stderr, misfit)
	}
}

// Each weak forcing hardly shows in the residual, but moves the solution by 1% or more.
func TestAWeakForcingIsNotTakenForNone(t *testing.T) {
	for _, text := range []string{`
domain: {x: [0, 1], t: [0, 1000]}
equations: [u_t = u_xx + pi^2*cos(pi*x) + 1e-5]
conditions: {t = 0: u = cos(pi*x), boundary: u_x = 0}
reference: {u: cos(pi*x) + 1e-5*t}`, `
domain: {x: [0, 1], t: [0, 100]}
equations: [u_tt = u_xx + 2 + 1e-3*sin(pi*x)*sin(pi*t)]
conditions: {t = 0: [u = x*(1 - x), u_t = 0], boundary: u = 0}
reference: {u: x*(1 - x) + 1e-3*sin(pi*x)*(sin(pi*t)/pi - t*cos(pi*t))/2/pi}`, `
domain: {x: [0, 1], t: [0, 100]}
equations: [u_tt = u_xx + 2*(1 + (t/100)^3) + x*(1 - x)*6e-6*t + 1e-3*sin(pi*x)*sin(pi*t)]
conditions: {t = 0: [u = x*(1 - x), u_t = 0], boundary: u = 0}
reference: {u: x*(1 - x)*(1 + (t/100)^3) + 1e-3*sin(pi*x)*(sin(pi*t)/pi - t*cos(pi*t))/2/pi}`,
	} {
		r := must(Solve(t.Context(), must(Parse("unknowns: [u]"+text)), Options{Steps: 10, Threads: 1}))
		if got := *r.Reference["u"].RelativeToVariation; r.Status == Converged || r.EstimatedError != nil && r.EstimatedError["u"] < got/2 {
			t.Errorf("%s with the error %.2g: %s", r.Status, got, r.Reason)
		}
	}
}
