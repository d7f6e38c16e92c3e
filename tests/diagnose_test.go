package tests

import (
	"math"
	"strings"
	"testing"

	. "github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/slow"
)

// expectTerms diagnoses the last equation of a problem, and expects just the given terms, within 5%.
func expectTerms(t *testing.T, text string, want map[string]float64) *Diagnosis {
	t.Helper()
	d := must(Diagnose(t.Context(), must(Parse(text)), Options{Steps: 60, Threads: 1}))
	v := d.Equations[d.Names[len(d.Names)-1]]
	ok := d.Sufficient == (want == nil) && len(v.Terms) == len(want) && len(d.Questions) == 6
	for _, term := range v.Terms {
		ok = ok && math.Abs(term.Coefficient/want[term.Term]-1) < 0.05
	}
	if !ok {
		t.Errorf("want %v, got\n%s", want, d)
	}
	return d
}

// The Cole-Hopf transform of two modes of the heat equation solves Burgers' equation.
func TestDiagnoseRecoversBurgers(t *testing.T) {
	const nu = 0.1
	u := func(p []float64) float64 {
		first, second := 0.7*math.Exp(-nu*p[1]*math.Pi*math.Pi), 0.15*math.Exp(-4*nu*p[1]*math.Pi*math.Pi)
		sin, cos := math.Sincos(math.Pi * p[0])
		sin2, cos2 := math.Sincos(2 * math.Pi * p[0])
		return 2 * nu * math.Pi * (first*sin - 2*second*cos2) / (1 + first*cos + second*sin2)
	}
	inFolderWith(t, "u.csv", sampled("x,t,u", u, 0.003, evenly(50, -1, 1), evenly(25, 0, 1)))
	const start = "domain: {x: [-1, 1], t: [0, 1]}\nunknowns: [u]\ndata: u.csv\n"
	printed := expectTerms(t, start+"equations: [u_t = 0]", map[string]float64{"u*u_x": -1, "u_xx": nu}).String()
	expectTerms(t, start+printed[strings.Index(printed, "equations:"):], nil)
}

func TestDiagnoseTakesAnEquationBetweenFittedNumbers(t *testing.T) {
	inFolderWith(t, "u.csv", sampled("t,u", func(p []float64) float64 { return math.Exp(-p[0]) }, 0.001, evenly(50, 0, 2)))
	expectTerms(t, "domain: {t: [0, 2]}\nunknowns: [u]\nfit: {a: 1, b: 1}\nequations: [u_t = -a*b*u, a = 2*b]\ndata: u.csv", nil)
}

func TestDiagnoseSmallModels(t *testing.T) {
	slow.Test(t)
	times := evenly(200, 0, 8)
	damped := func(p []float64) float64 { return math.Exp(-0.2*p[0]) * math.Cos(2*p[0]) }
	// u = sin(t²/4) is driven by a column that no term of the library resembles.
	driven := "t,u,B\n"
	for _, time := range times {
		driven += strings.ReplaceAll(sampled("", func([]float64) float64 { return math.Cos(time*time/4) * time }, 0, []float64{time}, []float64{math.Sin(time * time / 4)}), "\n", "") + "\n"
	}
	inFolderWith(t, "damped.csv", sampled("t,u", damped, 0.004, times), "driven.csv", driven)
	const start = "domain: {t: [0, 8]}\n"

	expectTerms(t, start+"unknowns: [u]\nfit: {w: 1}\nequations: [u_tt + w^2*u = 0]\ndata: damped.csv", map[string]float64{"u_t": -0.4})
	hidden := expectTerms(t, start+"unknowns: [u, v]\nequations: {speed: u_t = v, force: v_t = -4.04*u}\ndata: damped.csv", map[string]float64{"v": -0.4})
	if v := hidden.Equations["speed"]; v.Supplies != "v" {
		t.Errorf("the equation for the unknown without data is %+v", v)
	}
	expectTerms(t, start+"unknowns: [u]\nequations: [u_t = 0]\ndata: driven.csv\ncandidates: [B^2, B]", map[string]float64{"B": 0.5})
	expectTerms(t, start+"unknowns: [u]\nequations: [u_t = 0]\ndata: driven.csv", map[string]float64{})
}

func TestDiagnoseRefuses(t *testing.T) {
	inFolderWith(t, "u.csv", "x,u\n0,1\n1,2\n")
	for text, want := range map[string]string{
		"unknowns: [u]\n" + cubic:                                                           "needs measurements",
		"domain: {x: [0, 1]}\nunknowns: [u]\ndata: u.csv":                                   "needs equations",
		"domain: {x: [0, 1]}\nunknowns: [u, p]\ndata: u.csv\nequations: [u_x = p_x, u = 1]": "needs data for p",
	} {
		if _, err := Diagnose(t.Context(), must(Parse(text)), Options{}); !IsMistake(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
