package tests

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	. "github.com/gridless-pde/gridless"
)

func decay(p []float64) float64 { return math.Exp(-p[0] * p[1]) }

func TestNumberOfEachExperimentIsJudgedAlone(t *testing.T) {
	inFolderWith(t, "decay.csv", sampled("run,t,y", decay, 0, []float64{0.03, 3}, evenly(10, 0.1, 1)))
	r := fitTo(t, `
domain: {t: [0, 1]}
parameters: {run: {values: [0.03, 3]}}
unknowns: [y]
fit: {k: {guess: 1, of: [run]}}
equations: [y_t = -k*y]
conditions: {t = 0: y = 1}
data: decay.csv`)
	for i, want := range []float64{0.03, 3} {
		if k := r.Fitted()[i]; math.Abs(k.Value/want-1) > 1e-3 || *k.Error > 1e-3*want {
			t.Errorf("%s = %g ± %g", k.Name, k.Value, *k.Error)
		}
	}
}

func TestNumberAtItsBoundHasNoStandardError(t *testing.T) {
	inFolderWith(t, "decay.csv", sampled("run,t,y", decay, 0.01, []float64{2}, evenly(20, 0.1, 2)))
	for bound, held := range map[string]bool{"1.9": true, "2.5": false} {
		r := fitTo(t, `
domain: {t: [0, 2]}
unknowns: [y]
fit: {k: {guess: 1, max: `+bound+`}}
equations: [y_t = -k*y]
conditions: {t = 0: y = 1}
data: {file: decay.csv, use: [y]}`)
		if (r.Fit["k"].Stderr == nil) != held || warns(r, "k lies at its bound") != held {
			t.Errorf("below %s: %+v, with the warnings %q", bound, r.Fit["k"], r.Warnings)
		}
	}
}

func TestEmptyColumnIsNotMeasured(t *testing.T) {
	inFolderWith(t, "gaps.csv", "Time (s),A,B,spread\n0.5,0.6065,,\n1,0.3679,,\n")
	r := fitTo(t, `
domain: {t: [0, 1]}
unknowns: [A, B]
fit: {k: 2}
equations: [A_t = -k*A, B_t = k*A]
conditions: {t = 0: [A = 1, B = 0]}
data: {file: gaps.csv, columns: {Time: t}, noise: {A: 0.001, B: spread}}`)
	if k := r.Fit["k"].Value; math.Abs(k-1) > 2e-3 || len(r.Data) != 1 {
		t.Errorf("k = %g, from %+v", k, r.Data)
	}
}

func TestPathsCountBrokenBoundsAsError(t *testing.T) {
	t.Parallel()
	const heat = `
domain: {x: {range: [-inf, inf], around: 0}, t: [0, 1]}
equations: [u_t = u_xx/2]
conditions: {t = 0: u = exp(-x^2)}
`
	// At x = 0 the solution falls from 1 to 0.577.
	for rest, broken := range map[string]bool{
		"unknowns: [u > 0]":   false,
		"unknowns: [u < 0.5]": true,
		"unknowns: [u < 0.5]\ntrain:\n  goal: u(x=0, t=1)": true,
	} {
		r := must(Solve(t.Context(), must(Parse(heat+rest)), Options{Steps: 400, Threads: 1, Tolerance: 1e-2}))
		if (r.Status != Converged) != broken || strings.Contains(r.Reason, "passes the bounds of u") != broken {
			t.Errorf("%s: %s: %s", rest, r.Status, r.Reason)
		}
	}
}

const decayRate = `
domain: {t: [0, 2]}
constants: {a: 1}
unknowns: [y]
fit: {k: 1}
equations: [y_t = -k*y]
conditions: {t = 0: y = a}
data: decay.csv
`

func TestGoalBesideData(t *testing.T) {
	inFolderWith(t, "decay.csv", sampled("run,t,y", decay, 0, []float64{2}, evenly(10, 0.1, 2)))
	r := fitTo(t, decayRate+"train: {goal: exp(5*k)}")
	if k := r.Fit["k"].Value; math.Abs(k-2) > 1e-3/5 || !strings.Contains(r.Reason, "of the goal") {
		t.Errorf("k = %g: %s", k, r.Reason)
	}
}

func TestColumnsDoNotMisleadSilently(t *testing.T) {
	for text, want := range map[string]struct {
		used    int
		warning string
	}{
		"t,y,A\n1,0.4,1\n2,0.1,2\n":    {2, "not used: A"},
		"t,y,a\n1,0.4,1\n2,0.1,\n":     {1, "dropped 1 of the 2 rows of decay.csv, for having no a"},
		"time,T,y\n1,2,0.4\n2,1,0.1\n": {2, "the column T of decay.csv is read as t"},
	} {
		inFolderWith(t, "decay.csv", text)
		p := must(Parse(decayRate))
		if got := fmt.Sprint(p.Warnings()); p.Data()[0].Used != want.used || !strings.Contains(got, want.warning) {
			t.Errorf("%q: %+v, with the warnings %s", text, p.Data(), got)
		}
	}
}

// With few and noisy values, the priors that steady training would pull the numbers toward their guesses.
func TestAFitOfFewNoisyValuesIsTheLeastSquaresOne(t *testing.T) {
	// The values differ from 2*exp(-3*t) by a vector at right angles to its derivatives in both numbers.
	times := []float64{0.1, 0.3, 0.5, 0.8, 1.1, 1.5}
	slopes, noise := mat.NewDense(len(times), 2, nil), mat.NewVecDense(len(times), []float64{0.2, -0.3, 0.1, 0.2, -0.2, 0.1})
	for i, time := range times {
		slopes.SetRow(i, []float64{math.Exp(-3 * time), time * math.Exp(-3*time)})
	}
	var change, along mat.VecDense
	if err := change.SolveVec(slopes, noise); err != nil {
		t.Fatal(err)
	}
	along.MulVec(slopes, &change)
	table := []byte("t,u\n")
	for i, time := range times {
		table = fmt.Appendf(table, "%g,%g\n", time, 2*math.Exp(-3*time)+noise.AtVec(i)-along.AtVec(i))
	}
	inFolderWith(t, "decay.csv", string(table))
	r := fitTo(t, `
domain: {t: [0, 2]}
unknowns: [u]
fit: {k: {guess: 0.3, min: 0}, start: 1}
equations: [u_t = -k*u]
conditions: {t = 0: u = start}
data: decay.csv`)
	if k, start := r.Fit["k"].Value, r.Fit["start"].Value; math.Abs(k/3-1) > 1e-3 || math.Abs(start/2-1) > 1e-3 {
		t.Errorf("k = %g and start = %g", k, start)
	}
}
