package tests

import (
	"math"
	"strings"
	"testing"

	. "github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/slow"
)

func expectEigenvalues(t *testing.T, r *Result, want ...float64) {
	t.Helper()
	if r.Status != Converged || len(r.Eigenvalues) != len(want) {
		t.Fatalf("%s with %d eigenvalues: %s", r.Status, len(r.Eigenvalues), r.Reason)
	}
	for k, found := range r.Eigenvalues {
		if gap := math.Abs(found.Value - want[k]); !(gap < 1e-3*want[k] && gap < 5**found.Error+1e-5*want[k]) {
			t.Errorf("eigenvalue %d is %.8g ± %.1e, want %.8g", k+1, found.Value, *found.Error, want[k])
		}
	}
}

const taut = "domain: {x: [0, 3]}\nunknowns: [u]\nequations: [-u_xx = lam*u]\n"

func TestModesOfAStringAreOrderedAndNormalised(t *testing.T) {
	const lowest = math.Pi * math.Pi / 9
	r := solveToReference(t, taut+"eigen: {value: lam, modes: 3}\nconditions: {boundary: u = 0}\nreference: {u: -sqrt(2/3)*sin(mode*pi*x/3)}")
	expectEigenvalues(t, r, lowest, 4*lowest, 9*lowest)
	m := reopened(r.Model)
	expectNear(t, m, "u", 0.816497, 1e-3, 1.5, 1)
	expectNear(t, m, "u", 0.816497, 1e-3, 0.5, 3)
	expectNear(t, m, "lam", r.Fit["lam[2]"].Value, 0, 1, 2)
	expectNear(t, m, "integral(u^2)", 1, 1e-6, 1, 2)
}

func TestEigenvalueAsAFittedNumber(t *testing.T) {
	r := solveToReference(t, taut+"fit: {lam: 1}\nconditions: {boundary: u = 0, domain: integral(u^2) = 1}\nreference: {lam: pi^2/9}")
	expectNear(t, r.Model, "abs(u)", 0.816497, 1e-3, 1.5)
	d := must(must(Parse(taut + "fit: {lam: 1}\nconditions: {boundary: u = 0}")).Check(Options{}))
	if !strings.Contains(d.String(), "zero meets every equation") {
		t.Error(d)
	}
}

func TestRepeatedEigenvalueGetsOrthogonalModes(t *testing.T) {
	r := solveText(t, `
domain: {x: {range: [0, 2*pi], periodic: true}}
unknowns: [u]
eigen: {value: k, modes: 3}
equations: [u_xx - u + k^2*u = 0]`)
	expectEigenvalues(t, r, 1, math.Sqrt2, math.Sqrt2)
	if expectNear(t, r.Model, "integral(u*u(mode=3))", 0, 1e-6, 1, 2); !strings.Contains(r.Reason, "modes 2 and 3 share their eigenvalue") {
		t.Error(r.Reason)
	}
}

func TestModesAcrossAStepAndCloseToAnEnd(t *testing.T) {
	const common = "unknowns: [u]\neigen: {value: E, modes: 2}\nconditions: {boundary: u = 0}\ntrain: {steps: 30}\n"
	// With q = sqrt(40 - k^2), these are the lowest k^2 at which k*tan(k) or -k*cot(k) is q*coth(q).
	expectEigenvalues(t, solveText(t, common+"domain: {x: [-2, 2]}\nequations: ['-u_xx + if(abs(x) < 1, 0, 40)*u = E*u']"), 1.8357452, 7.2924398)
	expectEigenvalues(t, solveText(t, common+"domain: {x: [0, 150]}\nequations: [-u_xx/2 + (1 - 1/x)*u = E*u]"), 0.5, 0.875)
}

func TestHarderEigenproblems(t *testing.T) {
	slow.Test(t)
	const laplace, square = "unknowns: [u]\nequations: [-lap(u) = lam*u]\nconditions: {boundary: u = 0}\n", math.Pi * math.Pi
	for _, c := range []struct {
		name, text string
		want       []float64
	}{
		{"L-shaped membrane", laplace + "domain: {'x, y': 'box([-1, -1], [1, 1]) - box([0, 0], [1, 1])'}", []float64{9.6397238, 15.197252, 2 * square}},
		{"disk", laplace + "domain: {'x, y': 'disk([0, 0], 1)'}", []float64{5.783186, 14.681971, 14.681971}},
		{"cube", laplace + "domain: {x: [0, 1], y: [0, 1], z: [0, 1]}", []float64{3 * square, 6 * square, 6 * square}},
		{"Bloch waves", "domain: {x: {range: [0, 2*pi], periodic: true}}\nunknowns: {u: {complex: true}}\nequations: [-u_xx - 0.6*i*u_x + 0.09*u = lam*u]", []float64{0.09, 0.49, 1.69}},
	} {
		t.Run(c.name, func(t *testing.T) {
			expectEigenvalues(t, solveText(t, "eigen: {value: lam, modes: 3}\n"+c.text), c.want...)
		})
	}
}
