package plan

import (
	"math"
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/sample"
)

// In a gas the slopes of (rho, u, p) are (1, 0, 0) at a contact, and (1, ±c/rho, c²) in a sound wave.
func TestViscosityActsOnSoundAndSparesContacts(t *testing.T) {
	pl := planFor(t, `domain: {x: [-1, 1], t: [0, 0.2]}
define: {E: p/0.4 + rho*u^2/2}
equations: [dt(E) + dx(u*(E + p)) = 0, rho_t + dx(rho*u) = 0, dt(rho*u) + dx(rho*u^2 + p) = 0]
conditions: {t = 0 or boundary: [rho = 1, u = 0, 'p = if(x < 0, 1, 0.1)']}`, "unknowns=[rho, u, p]")
	tape := expr.NewTape(pl.formulate(pl.Start).diffused[0]...)
	for draw := range 20 {
		key := sample.Key(draw)
		rho, u, p := 0.2+key.Uniform(0), 3*key.Signed(1), 0.2+key.Uniform(2)
		c := math.Sqrt(1.4 * p / rho)
		for _, wave := range []struct {
			slopes [3]float64
			kept   float64
		}{{[3]float64{1, 0, 0}, 0}, {[3]float64{1, c / rho, c * c}, 1}, {[3]float64{1, -c / rho, c * c}, 1}} {
			for k, got := range tape.Eval(func(leaf *expr.Node) float64 {
				switch {
				case leaf.Kind == expr.Slot:
					return 1e-12
				case leaf.Order != "":
					return wave.slopes[leaf.Index]
				}
				return []float64{rho, u, p}[leaf.Index]
			}) {
				if want := wave.kept * wave.slopes[k]; math.Abs(got-want) > 1e-8 {
					t.Errorf("of the slopes %v, number %d is diffused as %g, not %g", wave.slopes, k, got, want)
				}
			}
		}
	}
}
