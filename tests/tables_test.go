package tests

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"

	. "github.com/gridless-pde/gridless"
)

const inflow = "t,g\n0,10\n1,14\n2.5,11\n4,17\n"

func inflowAt(t float64) float64 {
	return 10 + 4*max(t, 0) - 6*max(t-1, 0) + 6*max(t-2.5, 0)
}

func TestIntegralOfATable(t *testing.T) {
	inFolderWith(t, "g.csv", inflow)
	m := solveTo(t, "domain: {t: [0, 4]}\ntables: {g: g.csv}\nequations: [u_t = g(t)]\nconditions: {t = 0: u = 0}", func(p []float64) float64 {
		square := func(from float64) float64 { return math.Pow(max(p[0]-from, 0), 2) }
		return 10*p[0] + 2*square(0) - 3*square(1) + 3*square(2.5)
	})
	var file bytes.Buffer
	if err := m.Save(&file); err != nil {
		t.Fatal(err)
	}
	m = must(ReadModel(&file))
	if u, g, beyond := must(m.Func("u")).At(2.5), must(m.Func("g(t)")).At(3), must(m.Func("g(2*t)")).At(3); math.Abs(u-30.75) > 0.05 || g != 13 || !math.IsNaN(beyond) {
		t.Errorf("the stored model gives u(2.5) = %g, g(3) = %g and g(6) = %g", u, g, beyond)
	}
}

func TestTableFlowsIn(t *testing.T) {
	inFolderWith(t, "g.csv", inflow)
	p := must(Parse("domain: {x: [0, 1], t: [0, 4]}\nunknowns: [u]\ntables: {g: g.csv}\nequations: [u_t + 2*u_x = 0]\nconditions: {x = 0: u = g(t), t = 0: u = 10}"))
	r := must(Solve(t.Context(), p, Options{Tolerance: 1e-2, Steps: 1000, Threads: 1}))
	if relative, _ := trueError(r.Model, func(p []float64) float64 { return inflowAt(p[1] - p[0]/2) }); r.Status != Converged || relative > 1e-2 {
		t.Errorf("the error is %.2e: %s", relative, r.Reason)
	}
}

// With k = exp(u), exp(u) is linear in x.
func TestTableOfAnUnknown(t *testing.T) {
	rows := "u;k;cp\n"
	for i := 10; i >= 0; i-- {
		rows += fmt.Sprintf("%g;%g;1\n", float64(i)/10, math.Exp(float64(i)/10))
	}
	inFolderWith(t, "k.csv", rows)
	const text = "domain: {x: [0, 1]}\ntables: {k: {file: k.csv, value: k, interpolate: cubic}}\nequations: [dx(k(u)*u_x) = %d]\nconditions: {x = 0: u = 0, x = 1: u = 1}"
	solveTo(t, fmt.Sprintf(text, 0), func(p []float64) float64 { return math.Log(1 + (math.E-1)*p[0]) })

	r := must(Solve(t.Context(), must(Parse("unknowns: [u]\n"+fmt.Sprintf(text, -9))), Options{Steps: 30, Threads: 1}))
	if r.Status != Unconverged || !strings.Contains(r.Reason, "k.csv covers only [0, 1]") {
		t.Errorf("a solution that leaves the table is %s: %s", r.Status, r.Reason)
	}
}

func TestOutputsOfASolutionBeyondItsTableHaveNoError(t *testing.T) {
	inFolderWith(t, "k.csv", "u,k\n0,1\n0.5,1\n")
	const text = "domain: {t: [0, 1]}\nunknowns: [u]\ntables: {k: k.csv}\nequations: [u_t = k(u)]\nconditions: {t = 0: u = 0}\noutputs: [u(t=0.2)]"
	r := must(Solve(t.Context(), must(Parse(text)), Options{Threads: 1}))
	if output := r.Outputs["u(t=0.2)"]; r.Status != Unconverged || r.EstimatedError != nil || output.Error != nil || math.Abs(output.Value-0.2) > 1e-3 {
		t.Errorf("the output is %+v, and the run %s: %s", output, r.Status, r.Reason)
	}
}

func TestMistakesWithTables(t *testing.T) {
	inFolderWith(t, "g.csv", inflow, "grid.txt", "x y f\n0 0 1\n0 5 2\n5 0 3\n5 5 4\n", "holed.txt", "x y f\n0 0 1\n0 5 2\n5 0 3\n", "twice.csv", "t,g\n0,1\n5,2\n5,3\n")
	for text, want := range map[string]string{
		"g.csv; g(t)":                    "g is needed at t = 5, but g.csv covers only [0, 4]",
		"g.csv; g(t*0.80001)":            "g.csv covers only [0, 4]",
		"g.csv; g(7)":                    "g is needed at t = 7",
		"g.csv; g(min(t, 4))":            "",
		"g.csv; if(t < 4, g(t), 0)":      "",
		"g.csv; dt(g(t/2))":              "",
		"g.csv; diff(g(t/2), t, 2)":      "needs a derivative of g beyond the first",
		"g.csv; g":                       "write g(t)",
		"grid.txt; g(t, 5 - t)":          "",
		"grid.txt; g(t)":                 "g takes 2 arguments",
		"holed.txt; g(t, t)":             "there is no value at x = 5, y = 5",
		"twice.csv; g(t)":                "g is both 2 and 3 at t = 5",
		"{file: g.csv, value: h}; g(t)":  "g.csv has no column h",
		"{file: g.csv, sheet: h}; g(t)":  "only an xlsx file has sheets",
		"{interpolate: cubic}; g(t) + 1": "a table needs the key file",
	} {
		table, source, _ := strings.Cut(text, "; ")
		_, err := Parse(fmt.Sprintf("domain: {t: [0, 5]}\nunknowns: [u]\ntables: {g: %s}\nequations:\n- u_t = %s\nconditions: {t = 0: u = 0}", table, source))
		if mistakes, _ := err.(Mistakes); want == "" && err != nil || want != "" && (len(mistakes) != 1 || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
