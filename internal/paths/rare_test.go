package paths

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gridless-pde/gridless/internal/problem"
)

func TestRareEventsAreFoundWithTheirEffect(t *testing.T) {
	normal := distuv.UnitNormal
	for data, want := range map[string]float64{
		"max(x1, 0) + abs(x2) + exp(-x3^2)":     0,
		"if(x1 > 5, 1e6, 0)":                    1e6 * normal.Survival(5),
		"max(sum(x)/2 - 5, 0)":                  normal.Prob(5) - 5*normal.Survival(5),
		"if(1 < x2 < 1 + 1e-7, 1e7, 0)":         normal.Prob(1),
		"exp(-(x1 - 1)^2/2e-14)/1e-7":           math.Exp(-0.5),
		"if(sum(x^2) > 40, 1, 0)":               distuv.ChiSquared{K: 4}.Survival(40),
		"exp(-sum((x - 0.5)^2)/2e-4)/1e-8 + x1": math.Exp(-0.5),
	} {
		text := "domain: {x: {range: [-inf, inf], dim: 4, around: 0}, t: [0, 1]}\nunknowns: [u]\nequations: [u_t + lap(u)/2 = 0]\nconditions:\n  t = 1: u = " + data
		p, err := problem.Read("p.yaml", []byte(text), "", nil)
		if err != nil {
			t.Fatal(err)
		}
		pl, err := New(p)
		if err != nil {
			t.Fatal(err)
		}
		if got := pl.unseen(2048); got < want/2 || got > 8*want {
			t.Errorf("%s adds %.2g, and %.2g is counted", data, want, got)
		}
	}
}
