package train

import (
	"math"
	"testing"
)

const cantilever = `
domain: {x: [0, 10], y: [-0.5, 0.5]}
unknowns: [u, v]
define: {sxx: u_x + 0.3*v_y, syy: v_y + 0.3*u_x, sxy: 0.35*(u_y + v_x)}
equations: [dx(sxx) + dy(sxy) = 0, dx(sxy) + dy(syy) = 0]
conditions:
  x = 0: [u = 0, v = 0]
  x = 10: [sxx = 0, sxy = 1.5 - 6*y^2]
  y = -0.5 or y = 0.5: [syy = 0, sxy = 0]
`

func TestSlenderBodyIsSizedByItsBending(t *testing.T) {
	// A beam's tip moves by P L^3/(3 E I), and its root mean square deflection is sqrt(33/140) of that.
	want := 1000 / (3 * 0.91 / 12) * math.Sqrt(33.0/140)
	pl := planFor(cantilever, "train.steps=1")
	if got := pl.Start.Scales.Sizes[1]; !(math.Abs(got/want-1) < 0.1) {
		t.Errorf("the size of the deflection is %g, want %g", got, want)
	}
	if got := (&trainer{plan: pl, State: State{Snapshot: Snapshot{Setting: pl.Start}}}).lockedError(1, Tally{}); !(got > want*want/2) {
		t.Errorf("a straight beam has a mean square error of %g, want %g", got, want*want)
	}
}
