package gridless

import (
	"math"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func example(t testing.TB, name string, overrides ...string) *Problem {
	t.Helper()
	return must(Parse(must(FindExample(name)).Text, overrides...))
}

// must is for steps that a test does not examine.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEveryExampleChecksAndSteps(t *testing.T) {
	for _, e := range Examples() {
		p := example(t, e.Name)
		if d := must(p.Check(Options{})); len(d.Warnings) > 0 || d.Title != e.Title {
			t.Errorf("%s: %v\n%v", e.Name, d.Warnings, d)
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
	for _, e := range Examples() {
		apart, quick := []string{"sod", "sod-gamma", "mhd", "cylinder"}, []string{"burgers", "decay", "heat", "poisson"}
		if slices.Contains(apart, e.Name) || !slices.Contains(quick, e.Name) && os.Getenv("GRIDLESS_SLOW") != "1" {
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
	if os.Getenv("GRIDLESS_SLOW") != "1" {
		t.Skip("set GRIDLESS_SLOW=1 to solve the shock tube")
	}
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
