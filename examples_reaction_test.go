package gridless

import (
	"math"
	"strings"
	"testing"
)

// Without reaction and diffusion, and with this right state, the plasma is problem 2a of Ryu and Jones (1995).
func TestPlasmaHasTheKnownPlateaus(t *testing.T) {
	text := strings.NewReplacer("0.9891", "1", "-0.0131", "0", "0.0269", "0", "0.010037", "0", "0.9823", "1", "4.0244", "4", "2.0026", "2").Replace(must(FindExample("mhd")).Text)
	p := must(Parse(text, "constants.k=0", "constants.tau=0", "constants.kappa=0"))
	got := classicValues(t, p, Scheme{Cells: 2000}, Selection{Table: strings.NewReader("x\n-0.02\n0.042\n0.075\n0.16\n")}, "rho")
	for i, want := range []float64{1.4903, 1.6343, 1.4735, 1.3090} {
		if !(math.Abs(got[i]-want) < 2e-3) {
			t.Errorf("plateau %d is %.4f, want %.4f", i+1, got[i], want)
		}
	}
}

// The example is solved on a ring, where nothing varies in space, for long enough to reach the cycle.
func TestReactionHasTheKnownPeriod(t *testing.T) {
	const rate, count = 150 / (12 * 0.05 * math.Sqrt2 * math.SqrtPi), 2001
	text, _, _ := strings.Cut(must(FindExample("brusselator")).Text, "\nreference:")
	p := must(Parse(text, "domain.t=[0,1]", "domain.x={range: [0, 1], periodic: true}"))
	excess := classicValues(t, p, Scheme{Method: "dg", Cells: 4, Steps: 2000}, Selection{At: "x=0.5", Grid: "t=2001"}, "rho1 - 1")
	var last, period float64
	for i := 1; i < count; i++ {
		if a, b := excess[i-1], excess[i]; a < 0 && b >= 0 {
			crossing := (float64(i) - b/(b-a)) / (count - 1)
			last, period = crossing, crossing-last
		}
	}
	if !(math.Abs(period*rate-7.086) < 1e-3) {
		t.Errorf("the period is %.4f/(k zeta), want 7.086", period*rate)
	}
}
