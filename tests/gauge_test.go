package tests

import (
	"math"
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

func TestDiagnoseWithNumbersInEveryTerm(t *testing.T) {
	inFolderWith(t, "u.csv", sampled("t,u", func(p []float64) float64 { return math.Exp(-0.2*p[0]) * math.Cos(2*p[0]) }, 0.004, evenly(100, 0, 6)))
	p := must(Parse("domain: {t: [0, 6]}\nunknowns: [u]\nfit: {m: 1, k: 3}\nsources: [f]\nequations: {force: m*u_tt + k*u = f}\ndata: u.csv"))
	if r := must(Solve(t.Context(), p, Options{Steps: 1, Threads: 1})); !warns(r, "in force, the fitted numbers can shrink to 0") {
		t.Errorf("a solve has only the warnings %q", r.Warnings)
	}
	d := must(Diagnose(t.Context(), p, Options{Steps: 60, Threads: 1}))
	if terms := d.Equations["force"].Terms; d.Sufficient || len(terms) != 1 || terms[0].Term != "u_t" || math.Abs(terms[0].Coefficient/-0.4-1) > 0.05 {
		t.Errorf("the damping is not found:\n%s", d)
	}
}
