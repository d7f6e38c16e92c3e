package tests

import (
	"math"
	"testing"
)

// The data are fitted by a straight line, whose value at t has the variance σ²(1/n + (t − mean)²/Σ(tᵢ − mean)²).
func TestOutputsOfAFitHaveStandardErrors(t *testing.T) {
	const noise, count, squares = 0.1, 11, 110.0
	inFolderWith(t, "u.csv", sampled("t,u", func(p []float64) float64 { return 1 + 2*p[0] }, noise, evenly(count, 0, 10)))
	r := fitTo(t, `domain: {t: [0, 10]}
unknowns: [u]
fit: {a: 2, b: 1}
equations: [u_t = b]
conditions: {t = 0: u = a}
data: {file: u.csv, noise: 0.1}
outputs: [1/b, a + 5*b, u(t=8), pi]`)
	for name, want := range map[string]float64{
		"1/b":     noise / math.Sqrt(squares) / math.Pow(r.Fit["b"].Value, 2),
		"a + 5*b": noise / math.Sqrt(count),
		"u(t=8)":  noise * math.Sqrt(1.0/count+9/squares),
		"pi":      0,
	} {
		if got := r.Outputs[name].Stderr; got == nil {
			t.Errorf("%s has no standard error", name)
		} else if math.Abs(*got-want) > 0.03*want {
			t.Errorf("%s has the standard error %g, want %g", name, *got, want)
		}
	}
}
