package problem

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestPastedTextReadsAsTyped(t *testing.T) {
	const typed = "constants:\n  mu: 0.5\n  c1: 0.25\nequations:\n  - u_t = mu*u_xx - c1*sqrt(1 + x^2)*sin(pi*x)"
	want := summarize(mustRead(t, typed))
	for name, changes := range map[string][]string{
		"operators":          {"mu*u_xx - c1*", "mu·u_xx − c1×", "x^2", "x²", "pi", "π", "sqrt", "√"},
		"subscripts":         {"u_t", "uₜ", "u_xx", "uₓₓ", "c1*", "c₁*"},
		"declared subscript": {"c1:", "c₁:"},
		"italics":            {"u_t", "𝑢_𝑡", "u_xx", "𝑑𝑥(𝑢_𝑥)", "sin(pi*x)", "𝑠𝑖𝑛(𝜋*𝑥)"},
		"micro sign":         {"mu:", "\u00b5:", "mu*", "\u03bc*"},
		"two phis":           {"mu:", "ϕ:", "mu*", "ϕ*", "c1:", "φ:", "c1*", "φ*"},
		"loose accent":       {"mu:", "\u00e9:", "mu*", "e\u0301*"},
		"powers of ten":      {"0.5", "5·10⁻¹", "0.25", "25e–2"},
		"wide symbols":       {" = ", " ＝ ", "(1 + x^2)", "（1 ＋ x^2）", "xx - c1", "xx ‐ c1"},
		"spaces":             {"  mu: ", "\u2003\u2003mu:\u202f", "constants", "\u200bconstants"},
		"version":            {"constants", "# of YAML\n%YAML 1.2\n---\nconstants"},
		"override":           {"mu: 0.5", "\u00b5: 9\n--set constants.\u03bc=0.5", "mu*", "\u00b5*"},
	} {
		if p, err := read(strings.NewReplacer(changes...).Replace(typed)); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := summarize(p); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestLabelsChooseRows(t *testing.T) {
	const rows = "sensor,x,y,t,u\nPT-100,0,0,0.1,1\nB,0,0,0.2,2\n,0,0,0.3,3\n7,0,0,0.4,4\nB,0,0,0.5,5\n"
	for options, want := range map[string]string{
		`where: sensor = "B"`:                              "[2 5] 2 0",
		`where: sensor != 'B' and t > 0.2`:                 "[3 4] 2 0",
		`where: sensor = "PT-100" or sensor = "7"`:         "[1 4] 2 0",
		`where: sensor != "7", holdout: sensor = "PT-100"`: "[2 3 5 1] 3 0",
		`where: sensor != "b"`:                             "[1 2 3 4 5] 5 1",
	} {
		p := readWithFiles(t, "domain: {t: [0, 1]}\nunknowns: [u]\ndata: {file: a.csv, "+options+"}", "a.csv", rows)
		doubts := slices.DeleteFunc(p.Warnings, func(w Mistake) bool { return !strings.Contains(w.Cause, "no row") })
		if got := fmt.Sprint(p.Data[0].Series[0].Values, p.Data[0].Fitted, len(doubts)); got != want {
			t.Errorf("%s: got %s, want %s", options, got, want)
		}
	}
}

func TestNoiseInPercent(t *testing.T) {
	const rows = "x,y,t,u,v\n0,0,0,298,1\n0,0,0.5,,1\n0,0,1,302,7\n"
	for noise, want := range map[string][2]float64{"5%": {0.1, 0.05 * math.Sqrt(8)}, "{u: 2.5 %, v: 3}": {0.05, 3}} {
		for i, s := range readWithFiles(t, plateWithData+"data: {file: a.csv, noise: "+noise+"}", "a.csv", rows).Data[0].Series {
			if math.Abs(s.Noise-want[i]) > 1e-12 || s.Weights != nil {
				t.Errorf("%s: %s has the noise %v, want %v", noise, s.Name, s.Noise, want[i])
			}
		}
	}
}
