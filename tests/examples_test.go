package tests

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	. "github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/slow"
)

func TestEveryExampleChecksAndSteps(t *testing.T) {
	t.Parallel()
	for _, e := range Examples() {
		p := example(t, e.Name)
		if d := must(p.Check(Options{})); len(d.Warnings) > 0 || d.Title != e.Title {
			t.Errorf("%s: %v\n%v", e.Name, d.Warnings, d)
		}
		if !slow.Wanted() {
			continue // the next test solves a few
		}
		r := must(Solve(t.Context(), p, Options{Steps: 3}))
		if r.Status != Unconverged || r.Steps != 3 {
			t.Errorf("%s: %s after %d steps: %s", e.Name, r.Status, r.Steps, r.Reason)
		}
		for _, name := range r.Model.Unknowns() {
			if _, scored := r.Reference[name]; !scored && e.Name != "mhd" && e.Name != "cylinder" {
				t.Errorf("%s has no reference for %s", e.Name, name)
			}
		}
	}
}

func TestExamplesMeetTheirExpectedError(t *testing.T) {
	t.Parallel()
	for _, e := range Examples() {
		apart, quick := []string{"sod", "sod-gamma", "mhd", "cylinder"}, []string{"burgers", "decay", "heat", "poisson"}
		if slices.Contains(apart, e.Name) || !slices.Contains(quick, e.Name) && !slow.Wanted() {
			continue
		}
		r := must(Solve(t.Context(), example(t, e.Name), Options{}))
		if r.Status != Converged {
			t.Errorf("%s: %s", e.Name, r.Reason)
		}
		for _, name := range r.Model.Unknowns() {
			if got := *r.Reference[name].RelativeL2; !(got < 1e-3) {
				t.Errorf("%s: the error of %s is %.2e", e.Name, name, got)
			}
		}
	}
}

func TestSod(t *testing.T) {
	slow.Test(t)
	r := must(Solve(t.Context(), example(t, "sod"), Options{}))
	if r.Status != Converged {
		t.Error(r.Reason)
	}
	points := must(r.Model.Points(Selection{Grid: "x=20001", At: "t=0.2"})).Append(nil, 0, 20001)
	for name, most := range map[string]float64{"rho": 5e-5, "p": 6.25e-5, "u": 3.4e-4} {
		errors := make([]float64, 20001)
		square := must(r.Model.Func("(" + name + " - riemann_" + name + "(x/t, 5/3, 1, 0, 1, 0.125, 0, 0.1))^2"))
		if err := square.Eval(errors, points); err != nil {
			t.Fatal(err)
		}
		mse := floats.Sum(errors) / 20001
		if reported := *r.Reference[name].MSE; !(mse <= most) || math.Abs(reported/mse-1) > 1e-9 {
			t.Errorf("the MSE of %s is %.3g, and is reported as %.3g; the most is %g", name, mse, reported, most)
		}
	}
}

// Without reaction and diffusion, and with this right state, the plasma is problem 2a of Ryu and Jones (1995).
func TestPlasmaHasTheKnownPlateaus(t *testing.T) {
	text := strings.NewReplacer("0.9891", "1", "-0.0131", "0", "0.0269", "0", "0.010037", "0", "0.9823", "1", "4.0244", "4", "2.0026", "2").Replace(must(FindExample("mhd")).Text)
	p := must(Parse(text, "constants.k=0", "constants.tau=0", "constants.kappa=0"))
	got := classicValues(t, p, Scheme{Cells: 2000}, Selection{Table: strings.NewReader("x\n-0.02\n0.042\n0.075\n0.16\n")}, "rho")
	for i, want := range []float64{1.4903, 1.6343, 1.4735, 1.3090} {
		if !(math.Abs(got[i]-want) < 2e-3) {
			t.Errorf("plateau %d is %.4f, want %.4f", i+1, got[i], want)
		}
	}
}

// The example is solved on a ring, where nothing varies in space, for long enough to reach the cycle.
func TestReactionHasTheKnownPeriod(t *testing.T) {
	const rate, count = 150 / (12 * 0.05 * math.Sqrt2 * math.SqrtPi), 2001
	text, _, _ := strings.Cut(must(FindExample("brusselator")).Text, "\nreference:")
	p := must(Parse(text, "domain.t=[0,1]", "domain.x={range: [0, 1], periodic: true}"))
	excess := classicValues(t, p, Scheme{Method: "dg", Cells: 4, Steps: 2000}, Selection{At: "x=0.5", Grid: "t=2001"}, "rho1 - 1")
	var last, period float64
	for i := 1; i < count; i++ {
		if a, b := excess[i-1], excess[i]; a < 0 && b >= 0 {
			crossing := (float64(i) - b/(b-a)) / (count - 1)
			last, period = crossing, crossing-last
		}
	}
	if !(math.Abs(period*rate-7.086) < 1e-3) {
		t.Errorf("the period is %.4f/(k zeta), want 7.086", period*rate)
	}
}
