package plan

import (
	"math"
	"testing"

	"github.com/gridless-pde/gridless/internal/problem"
)

func TestGrowthOfLinearEquations(t *testing.T) {
	const ring = "domain: {x: {range: [0, 2*pi], periodic: true}, t: [0, 2]}\nunknowns: [u]\n"
	for _, c := range []struct {
		name, text string
		want       float64
	}{
		{"a saddle", "domain: {t: [0, 3]}\nunknowns: [u]\nequations: [u_tt = 4*u]\nconditions: {t = 0: [u = 1, u_t = 0]}", 6},
		{"an oscillator", "domain: {t: [0, 30]}\nunknowns: [u, v]\nequations: [u_t = 5*v, v_t = -u]\nconditions: {t = 0: [u = 1, v = 0]}", 0},
		{"decay followed backward", "domain: {t: [0, 3]}\nunknowns: [u]\nequations: [u_t = -2*u]\nconditions: {t = 3: u = 1}", 6},
		{"an algebraic unknown", "domain: {t: [0, 3]}\nunknowns: [u, v]\nequations: [u_t = v, v = 3*u]\nconditions: {t = 0: u = 1}", 9},
		{"waves", ring + "equations: [u_tt = u_xx]\nconditions: {t = 0: [u = sin(x), u_t = 0]}", 0},
		{"a band of unstable waves", ring + "equations: [u_t = -u_xx - u_xxxx/32]\nconditions: {t = 0: u = sin(x)}", 16},
		{"heat flowing backward", ring + "equations: [u_t = -u_xx]\nconditions: {t = 0: u = sin(x)}", math.Inf(1)},
	} {
		p, err := problem.Read(c.name, []byte(c.text), ".", nil)
		if err != nil {
			t.Fatal(err)
		}
		growth := newSurvey(p).growth(p.Terms)
		var means []float64
		for _, coefficient := range growth.Coefficients {
			means = append(means, coefficient.Value)
		}
		if got := growth.Exponent(means); got != c.want && !(math.Abs(got-c.want) < 1e-3) {
			t.Errorf("%s grows by e to the %v, want %v", c.name, got, c.want)
		}
	}
}
