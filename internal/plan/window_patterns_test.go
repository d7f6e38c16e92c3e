package plan

import (
	"math"
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
)

func TestWindowsGetThePatternsOfTheirEquations(t *testing.T) {
	for equation, count := range map[string]int{
		"u_t = lap(u) + 5*sin(4*pi*x)*u^2*(2 + sin(t))*sin(2*pi*y)": 1,
		"u_t = lap(u) + u*sin(4*pi*x)*sin(2*pi*y) + cos(20*y)":      2,
		"u_t = lap(u) + u*sin(pi*x)*y":                              0,
		"u_t = lap(u) + sin(20*x - t)":                              0,
		"u_t = lap(u) + abs(sin(20*x))":                             0,
	} {
		pl := planFor(t, "domain: {x: [0, 1], y: [0, 1], t: [0, 9]}\nconditions: {t = 0: u = 1, boundary: dn(u) = 0}\nequations:\n  - "+equation)
		setting := pl.Start
		setting.Window = Window{1, 2}
		features := pl.formulate(setting).patternFeatures()
		if len(features) != count || len(pl.formulate(pl.Start).patternFeatures()) > 0 {
			t.Errorf("%s has %d patterns", equation, len(features))
		} else if count == 1 {
			// The product of two sines has a deviation of a half.
			if got := expr.NewTape(features[0]).At([]float64{0.1, 0.2, 0}, nil)[0]; math.Abs(got-2*math.Sin(0.4*math.Pi)*math.Sin(0.4*math.Pi)) > 0.05 {
				t.Errorf("%s has a pattern of %g", equation, got)
			}
		}
	}
}
