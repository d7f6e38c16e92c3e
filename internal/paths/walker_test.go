package paths

import (
	"math"
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/sample"
)

const onALine = "domain: {x: {range: [-inf, inf], around: 0}, t: [0, 1]}\nunknowns: [u]\n"

// Before any training the trial solution is the data, so the paths must supply all the rest.
func TestMeanDefectIsTheErrorOfTheTrialSolution(t *testing.T) {
	for _, method := range []string{"bsde", "galerkin"} {
		run := trainerFor(t, onALine+"equations: [u_t + u_xx/2 + 0.3*u_x = 0.2*u]\nconditions: {t = 1: u = cos(x)}\ntrain: {method: "+method+"}")
		run.share()
		var r reading
		for tile := range 200 {
			run.walkers[0].probe(&r, []float64{0.5, 0}, sample.Key(1).Child(tile), run.Strides, nil)
		}
		got, doubt, want := r.value+r.defect.mean(), math.Sqrt(r.defect.doubt()), math.Exp(-0.5-0.2)*math.Cos(0.5+0.3)
		if math.Abs(r.value-math.Cos(0.5)) > 1e-6 || math.Abs(got-want) > 4*doubt || doubt > 0.005 {
			t.Errorf("%s: the paths turn %.4f into %.4f ± %.4f, want %.4f", method, r.value, got, doubt, want)
		}
	}
}

func TestAnAxisReachesThreeDeviationsBeyondItsDrift(t *testing.T) {
	x := trainerFor(t, onALine+"equations: [u_t + 2*u_xx + 5*u_x = 0]\nconditions: {t = 1: u = cos(x)}").Axes[0]
	if math.Abs(x.Lo+6) > 0.4 || math.Abs(x.Hi-11) > 0.4 {
		t.Errorf("x runs from %.3g to %.3g, want about -6 to 11", x.Lo, x.Hi)
	}
}

func TestSoftenedDataAreNearTheHeatEquationsSolution(t *testing.T) {
	normal := func(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 }
	for data, solution := range map[string]func(x, spread float64) float64{
		"if(x > 0, 1, 0)": func(x, s float64) float64 { return normal(x / s) },
		"max(x, 0)":       func(x, s float64) float64 { return x*normal(x/s) + s*math.Exp(-x*x/(2*s*s))/math.Sqrt(2*math.Pi) },
	} {
		pl := trainerFor(t, onALine+"equations: [u_t + 2*u_xx = 0]\nconditions:\n  t = 1: u = "+data).Plan
		softened := expr.NewTape(pl.newSoftener(pl.Data).soften(pl.Data))
		for _, left := range []float64{1e-12, 0.01, 0.25} {
			for _, x := range []float64{-1, -0.1, 0, 0.3} {
				if got, want := softened.At([]float64{x, 1 - left}, nil)[0], solution(x, 2*math.Sqrt(left)); math.Abs(got-want) > 0.04*max(1e-3, min(1, 100*left)) {
					t.Errorf("%s at x = %g, %g before the data, is %.4f, want about %.4f", data, x, left, got, want)
				}
			}
		}
	}
}
