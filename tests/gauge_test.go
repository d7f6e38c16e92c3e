package tests

import (
	"math"
	"strings"
	"testing"

	. "github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/slow"
)

func TestNumbersInEveryTermKeepTheirRatio(t *testing.T) {
	slow.Test(t)
	inFolderWith(t, "T.csv", sampled("t,T", func(p []float64) float64 { return 20 + 70*math.Exp(-0.05*p[0]) }, 0.1, evenly(12, 5, 60)))
	for _, c := range []struct{ equation, numbers string }{
		{"C*T_t = -h*(T - 20)", "h: 10, C: 100"},
		{"C*T_t = -h*(T - 20)", "h: {guess: 10, min: 0}, C: {guess: 100, min: 0}"},
		{"T_t/h = (20 - T)/C", "h: 10, C: 100"},
	} {
		r := fitTo(t, "domain: {t: [0, 60]}\nunknowns: [T]\nfit: {start: 60, "+c.numbers+"}\nequations: ["+c.equation+"]\nconditions: {t = 0: T = start}\ndata: T.csv")
		rate, start := r.Fit["h"].Value/r.Fit["C"].Value, r.Fit["start"].Value
		if !(math.Abs(rate/0.05-1) < 0.01) || math.Abs(start-90) > 0.5 || r.Fit["h"].Error != nil || !warns(r, "cannot separate h, C") {
			t.Errorf("%v: the rate is %g and the start %g, with the warnings %q", c, rate, start, r.Warnings)
		}
	}
}

func TestSolveRefusesNumbersThatShrinkWithASource(t *testing.T) {
	inFolderWith(t, "u.csv", sampled("t,u", func(p []float64) float64 { return math.Cos(2 * p[0]) }, 0.004, evenly(20, 0, 6)))
	const spring = "\nequations: {force: m*u_tt + k*u = f}"
	for text, refused := range map[string]bool{
		"fit: {m: 1, k: 3}" + spring:         true,
		"fit: {m > 0: 1, k > 0: 3}" + spring: true,
		"fit: {m: 1, k: 3, a: 2}\nconditions: {t = 0: u = a}\nequations: {force: m*u_tt + k*(u - a) = f}": true,
		"fit: {k: 3}\nconstants: {m: 1}" + spring:                                                         false,
		"fit: {m > 0.5: 1, k: 3}" + spring:                                                                false,
		"fit: {m: 1, k: 3}\nconditions: {t = 1: m*u_t = -2}" + spring:                                     false,
	} {
		_, err := Solve(t.Context(), must(Parse("domain: {t: [0, 6]}\nunknowns: [u]\nsources: [f]\ndata: u.csv\n"+text)), Options{Steps: 1, Threads: 1})
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "in force, the fitted numbers can shrink to 0") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestDiagnoseWithNumbersInEveryTerm(t *testing.T) {
	inFolderWith(t, "u.csv", sampled("t,u", func(p []float64) float64 { return math.Exp(-0.2*p[0]) * math.Cos(2*p[0]) }, 0.004, evenly(100, 0, 6)))
	p := must(Parse("domain: {t: [0, 6]}\nunknowns: [u]\nfit: {m: 1, k: 3}\nsources: [f]\nequations: {force: m*u_tt + k*u = f}\ndata: u.csv"))
	d := must(Diagnose(t.Context(), p, Options{Steps: 60, Threads: 1}))
	if terms := d.Equations["force"].Terms; d.Sufficient || len(terms) != 1 || terms[0].Term != "u_t" || math.Abs(terms[0].Coefficient/-0.4-1) > 0.05 {
		t.Errorf("the damping is not found:\n%s", d)
	}
}

// Each field has a mean that changes, in the reference and in a network that nothing holds.
func TestAFreeConstantMayChangeWithTimeAndParameters(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	for _, axes := range []string{
		"domain: {x: [0, 1], t: [0, 2]}\ndefine: {a: 1 + t}",
		"domain: {x: [0, 1]}\nparameters: {b: {range: [1, 3], log: true}, c: {values: [1, 1.5]}}\ndefine: {a: b*c}",
	} {
		r := must(Solve(t.Context(), must(Parse(axes+`
unknowns: [p]
equations: [p_xx = 2*a]
conditions: {x = 0: p_x = 0, x = 1: p_x = 2*a}
reference: {p: a*x^2 + sin(a)}`)), Options{Steps: 150, Threads: 1}))
		got := *r.Reference["p"].RelativeToVariation
		if estimate := r.EstimatedError["p"]; r.Status != Converged || got > 1e-3 || got > 3*estimate || got < estimate/3 {
			t.Errorf("%s with the error %.2g: %s", r.Status, got, r.Reason)
		}
		gap := must(r.Model.Func("p - a*(x^2 - 1/3)"))
		if at := gap.At([]float64{0.4, 1.7, 1.5}[:len(r.Model.Axes())]...); math.Abs(at) > 5e-3 {
			t.Errorf("p is %.2g from the solution with a mean of zero", at)
		}
	}
}
