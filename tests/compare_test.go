package tests

import (
	"math"
	"strings"
	"testing"

	. "github.com/gridless-pde/gridless"
)

const drift = `
domain: {x: {range: [0, 1], periodic: true}, t: [0, 0.25]}
constants: {c: 1}
unknowns: [u]
equations: [u_t + c*u_x = 0]
conditions: {t = 0: u = sin(2*pi*x)}
`

// Upwind differences damp a sine as a viscosity of (1 - CFL)*c*dx/2 does.
func TestCompareMeasuresTheKnownDamping(t *testing.T) {
	const cells, steps = 200, 100
	loss := 1 - math.Exp(-4*math.Pi*math.Pi*0.5/(2*cells)*0.25)
	o := CompareOptions{Schemes: []Scheme{{Method: "fv1", Cells: cells, Steps: steps}, {Cells: cells, Steps: 1}}}
	reference := "reference: [{u: sin(2*pi*(x - c*t)), at: {t: 0.25}}]"
	for name, p := range map[string]*Problem{
		"the problem's reference": must(Parse(drift + reference)),
		"fv2, 800 cells":          must(Parse(drift)),
		"the problem's":           must(Parse(drift+reference, "parameters.c=[0,3]")),
	} {
		if o.At = ""; len(must(p.Check(Options{})).Axes) == 3 {
			o.At = "c=1"
		}
		c := must(Compare(t.Context(), p, o))
		if len(c.Contenders) != 1 || len(c.Warnings) != 1 || !strings.HasPrefix(c.Reference, name) {
			t.Fatalf("%v\n%v", c, c.Warnings)
		}
		if e := c.Contenders[0]; !(math.Abs(*e.Errors["u"].RelativeL2/loss-1) < 0.03) || e.Unknowns != cells*steps {
			t.Errorf("%s: the error is %.3g, want %.3g; %d unknowns", name, *e.Errors["u"].RelativeL2, loss, e.Unknowns)
		}
	}
}

func TestCompareScoresRunsAsSolveDoes(t *testing.T) {
	for name, solutions := range map[string]int{"burgers": 5, "decay": 1} {
		p, folder := example(t, name), t.TempDir()
		r := must(Solve(t.Context(), p, Options{Steps: 2, Output: folder}))
		runs := []Run{must(OpenRun(folder))}
		c := must(Compare(t.Context(), p, CompareOptions{Runs: runs}))
		network, first := c.Contenders[0], c.Unknowns[0]
		if len(c.Contenders) != solutions || *network.Errors[first].MSE != *r.Reference[first].MSE || network.Unknowns != r.Weights || network.Seconds != r.Seconds {
			t.Errorf("%s: %v", name, c)
		}
		if _, err := Compare(t.Context(), example(t, "sod"), CompareOptions{Runs: runs}); !IsMistake(err) {
			t.Errorf("%s as a run of another problem: %v", name, err)
		}
	}
}
