package main

import (
	"math"
	"testing"

	"github.com/gridless-pde/gridless"
)

func TestJudge(t *testing.T) {
	for _, c := range []struct {
		status gridless.Status
		second float64
		want   outcome
	}{
		{gridless.Converged, 2.9e-3, converged},
		{gridless.Converged, 3.1e-3, falsely},
		{gridless.Converged, math.NaN(), falsely},
		{gridless.Unconverged, 1e-4, unconverged},
	} {
		var r row
		r.Status = c.status
		if r.judge(map[string]float64{"u": 1e-4, "v": c.second}, 1e-3); r.Outcome != c.want {
			t.Errorf("%s with the error %g is judged %s, want %s", c.status, c.second, r.Outcome, c.want)
		}
	}
}
