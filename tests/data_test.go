package tests

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	. "github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/slow"
)

// sampled returns a table of an answer at each combination of the coordinates, with normal noise.
func sampled(header string, want answer, noise float64, coordinates ...[]float64) string {
	text, random := []byte(header+"\n"), rand.New(rand.NewPCG(3, 4))
	var visit func(point []float64)
	visit = func(point []float64) {
		if len(point) < len(coordinates) {
			for _, x := range coordinates[len(point)] {
				visit(append(point, x))
			}
			return
		}
		for _, x := range point {
			text = fmt.Appendf(text, "%v,", x)
		}
		text = fmt.Appendf(text, "%v\n", want(point)+noise*random.NormFloat64())
	}
	visit(nil)
	return string(text)
}

func evenly(count int, lo, hi float64) []float64 { return floats.Span(make([]float64, count), lo, hi) }

func fitTo(t *testing.T, text string) *Result {
	t.Helper()
	r := must(Solve(t.Context(), must(Parse(text)), Options{Steps: 200, Threads: 1}))
	if r.Status != Converged {
		t.Fatalf("%s after %d steps: %s", r.Status, r.Steps, r.Reason)
	}
	return r
}

func warns(r *Result, words string) bool {
	return slices.ContainsFunc(r.Warnings, func(warning string) bool { return strings.Contains(warning, words) })
}

func TestTinyNumberFromData(t *testing.T) {
	const d = 3.2e-10
	wave := math.Pi / 2e-4
	c := func(p []float64) float64 { return 5 * math.Sin(wave*p[0]) * math.Exp(-d*wave*wave*p[1]) }
	xs, ts := evenly(6, 2e-4/7, 12e-4/7), evenly(5, 3, 17)
	const text = `
domain: {x: [0, 2e-4], t: [0, 20]}
unknowns: [c]
fit: {D: {guess: 1e-8, min: 0}}
equations: [c_t = D*c_xx]
conditions: {boundary: c = 0, t = 0: c = 5*sin(pi*x/2e-4)}
data: `
	inFolderWith(t, "exact.csv", sampled("x,t,c", c, 0, xs, ts), "noisy.csv", sampled("x,t,c", c, 0.05, xs, ts))
	if r := fitTo(t, text+"exact.csv"); math.Abs(r.Fit["D"].Value/d-1) > 0.005 || len(r.Warnings) > 0 {
		t.Errorf("D = %g, with the warnings %q", r.Fit["D"].Value, r.Warnings)
	}

	// Least squares on the closed form has the standard error noise/|dc/dD|.
	information := 0.0
	for _, x := range xs {
		for _, time := range ts {
			information += math.Pow(wave*wave*time*c([]float64{x, time}), 2)
		}
	}
	want, got := 0.05/math.Sqrt(information), fitTo(t, text+"{file: noisy.csv, noise: 0.05}").Fit["D"]
	if math.Abs(*got.Stderr/want-1) > 0.1 || math.Abs(got.Value-d) > 3*want {
		t.Errorf("D = %g ± %g, but the standard error is %g", got.Value, *got.Stderr, want)
	}
}

func TestNumbersThatDataCannotSeparate(t *testing.T) {
	slow.Test(t)
	const a, c = 0.1, 0.7
	for _, third := range []float64{0, 0.5} {
		u := func(p []float64) float64 {
			mode := func(k float64) float64 { return math.Sin(k*p[0]) * math.Exp(-(a*k*k+c)*p[1]) }
			return mode(math.Pi) + third*mode(3*math.Pi)
		}
		inFolderWith(t, "u.csv", sampled("x,t,u", u, 0, evenly(9, 0.1, 0.9), []float64{0.05, 0.1, 0.2, 0.5, 1}))
		r := fitTo(t, fmt.Sprintf(`
domain: {x: [0, 1], t: [0, 1]}
unknowns: [u]
fit: {a: 1, c: 1}
equations: [u_t = a*u_xx - c*u]
conditions: {boundary: u = 0, t = 0: u = sin(pi*x) + %g*sin(3*pi*x)}
data: u.csv`, third))
		fa, fc := r.Fit["a"], r.Fit["c"]
		ok := math.Abs((fa.Value*math.Pi*math.Pi+fc.Value)/1.68696-1) < 0.005 && warns(r, "cannot separate a, c") && fa.Stderr == nil && fc.Stderr == nil
		if third != 0 {
			ok = math.Abs(fa.Value/a-1) < 0.01 && math.Abs(fc.Value/c-1) < 0.01 && len(r.Warnings) == 0 && fa.Stderr != nil && fa.Correlation["c"] < 0
		}
		if !ok {
			t.Errorf("with %g of the third mode: %+v and %+v, with the warnings %q", third, fa, fc, r.Warnings)
		}
	}
}

func TestPlainFitAveragesNoiseOverAllRows(t *testing.T) {
	const noise = 0.1
	u := func(p []float64) float64 { return math.Sin(9*p[0]) + p[0] }
	for _, rows := range []int{100, 50_000} {
		inFolderWith(t, "u.csv", sampled("x,u", u, noise, evenly(rows, 0, 1)))
		r := fitTo(t, "domain: {x: [0, 1]}\nunknowns: [u]\ndata: {file: u.csv, holdout: 0.2}")
		// A good fit has some ten to twenty directions, and the variation is 0.7.
		expected := noise * math.Sqrt(20/(0.8*float64(rows))) / 0.7
		m := r.Data[0]
		if relative, _ := trueError(r.Model, u); relative > 1.5*expected || math.Abs(*m.Noise/noise-1) > 0.25 || math.Abs(*m.HeldOut/noise-1) > 0.4 || m.Values != rows*4/5 {
			t.Errorf("%d rows: the error is %.2g for an expected %.2g, the noise %.3g and the hold-out's misfit %.3g", rows, relative, expected, *m.Noise, *m.HeldOut)
		}
	}
}

func TestExperimentsShareANumber(t *testing.T) {
	decay := func(start, rate float64) string {
		return sampled("t,y", func(p []float64) float64 { return start * math.Exp(-rate*p[0]) }, 0, evenly(8, 0.2, 2))
	}
	inFolderWith(t, "a.csv", decay(2, 0.8), "b.csv", strings.ReplaceAll("run,"+strings.TrimSpace(decay(3, 0.8)), "\n", "\nB,"))
	r := fitTo(t, `
domain: {t: [0, 2]}
parameters: {run: {values: [A, B]}}
unknowns: [y]
fit: {k: 3, start: {of: [run]}}
equations: [y_t = -k*y]
conditions: {t = 0: y = start}
data: [{file: a.csv, at: {run: A}}, b.csv]`)
	for name, want := range map[string]float64{"k": 0.8, "start[A]": 2, "start[B]": 3} {
		if got := r.Fit[name]; math.Abs(got.Value/want-1) > 2e-3 || got.Stderr == nil {
			t.Errorf("%s is %+v, not %g", name, got, want)
		}
	}
}

func TestOneValueFixesOneNumber(t *testing.T) {
	inFolderWith(t, "y.csv", "t,y\n1,-0.8\n")
	r := fitTo(t, "domain: {t: [0, 1]}\nunknowns: [y]\nfit: {k: 1}\nequations: [y_t = k*y]\nconditions: {t = 0: y = -2}\ndata: y.csv")
	if k := r.Fit["k"]; math.Abs(k.Value/math.Log(0.4)-1) > 1e-3 || k.Stderr != nil || !warns(r, "too few values") {
		t.Errorf("k is %+v, with the warnings %q", k, r.Warnings)
	}
}

func TestWrongModelKeepsItsEquationsAndSaysSo(t *testing.T) {
	inFolderWith(t, "y.csv", sampled("t,u", func(p []float64) float64 { return 1 / (1 + 3*p[0]) }, 0.01, evenly(60, 0, 2)))
	r := fitTo(t, "domain: {t: [0, 2]}\nunknowns: [u]\nfit: {k: 1}\nequations: [u_t = -k*u]\nconditions: {t = 0: u = 1}\ndata: y.csv")
	if relative, _ := trueError(r.Model, func(p []float64) float64 { return math.Exp(-r.Fit["k"].Value * p[0]) }); relative > 1e-3 || !warns(r, "has a pattern") {
		t.Errorf("the solution is %.2g from one of its equation, with the warnings %q", relative, r.Warnings)
	}
}

func TestSourceFromData(t *testing.T) {
	slow.Test(t)
	inFolderWith(t, "u.csv", sampled("t,u", func(p []float64) float64 { return math.Sin(3 * p[0]) }, 0, evenly(200, 0, 2)))
	const text = "domain: {t: [0, 2]}\nunknowns: [u]\nsources: %s\nequations: [u_t + u = f]\nconditions: {t = 0: u = 0}\ndata: u.csv\nreference: {f: 3*cos(3*t) + sin(3*t)}"
	free := fitTo(t, fmt.Sprintf(text, "[f]"))
	if relative := *free.Reference["f"].RelativeL2; relative > 0.01 || len(free.Warnings) > 0 {
		t.Errorf("the source is off by %.2g, with the warnings %q", relative, free.Warnings)
	}
	// Away from the ends, a penalty scales a wave by 1/(1 + penalty*(1 + 3²)).
	damped := fitTo(t, fmt.Sprintf(text, "{f: {penalty: 0.01}}"))
	if got, want := must(damped.Model.Func("u")).At(math.Pi/6), 1/1.1; math.Abs(got-want) > 0.005 || math.Abs(*damped.Sources["f"].Penalty-0.01) > 1e-9 {
		t.Errorf("under a penalty the crest is %g, not %g", got, want)
	}
}

const plateWithData = "domain: {x: [0, 1], y: [0, 1], t: [0, 1]}\nconstants: {g: 2}\nunknowns: [u, v]\ndefine: {E: u^2/2}\n"

func TestMistakesWithData(t *testing.T) {
	inFolderWith(t, "a.csv", "x,y,t,u,v\n0,0,0,1,2\n", "short.csv", "x,y,t,u\n0,0,0,1\n0,0,1\n", "nan.csv", "x,y,t,u\n0,0,0,1\n0,0,1,NaN\n", "w.csv", "x,y,t,w\n0,0,0,1\n")
	for text, want := range map[string]string{
		"data: short.csv":                              "short.csv, row 3: the header has 4 cells, but this row has 3",
		"data: nan.csv":                                `nan.csv, row 3, column 4: "NaN" is not a finite number`,
		"data: w.csv":                                  "w.csv has no column for an unknown",
		"data: {file: w.csv, columns: {w: u}}":         "no equation uses the unknown v",
		"data: {file: a.csv, columns: {z: u}}":         "a.csv has no column z",
		"data: {file: a.csv, use: [u_x, v]}":           "a.csv has no column u_x",
		"data: {file: a.csv, use: [dx(u*v)]}":          "a.csv has no column dx(u*v)",
		"data: {file: a.csv, use: [integral(u), v]}":   "cannot hold an integral",
		"data: {file: a.csv, use: [x, u]}":             "x says nothing about any unknown",
		"data: {file: a.csv, where: u > 5}":            "no row of a.csv passes",
		"data: {file: a.csv, noise: -1}":               "the noise is -1",
		"data: {file: a.csv, noise: {w: 1}}":           "unknown quantity w",
		"data: {file: a.csv, holdout: 20}":             "cannot be 20",
		"data: {file: a.csv, holdout: 1}":              "all rows are held out",
		"data: a.csv\ncandidates: [dx(B)]":             "unknown name B",
		"sources: [f]\nequations: [u = f, v = 2*f]":    "there are no data to find sources from",
		"data: a.csv\nsources: {f: {penalty: -1}}\n#u": "a penalty cannot be -1",
	} {
		if _, err := Parse(plateWithData + text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
