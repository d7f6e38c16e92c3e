package train

import (
	"math"
	"testing"

	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/slow"
)

func TestEstimateOfAFrontIsWithinAFactorOfThree(t *testing.T) {
	slow.Test(t)
	for name, text := range map[string]string{
		"viscous shock": `
domain: {x: [-1, 1], t: [0, 0.8]}
constants: {nu: {value: 2e-3, anneal_from: 0.05}}
define: {shock: (1 - tanh((x - t/2)/(4*nu)))/2}
equations: [u_t + u*u_x = nu*u_xx]
conditions: {t = 0 or boundary: u = shock}
reference: {u: shock}`,
		"free boundary": `
domain: {x: [-6, 6], t: [1, 4]}
equations: [u_t = dx(2*u*u_x)]
conditions:
  t = 1: u = max(0, 1 - x^2/12)
  boundary: u = 0
reference:
  u: max(0, 1 - x^2/(12*t^(2/3)))/t^(1/3)
train: {tolerance: 3e-3}`,
		"invasion of an unstable state": `
domain: {x: [-10, 15], t: [0, 1.5]}
unknowns: {u: {min: 0, max: 1}}
define: {front: 1/(1 + exp(x - 5*t))^2}
equations: [u_t = u_xx + 6*u*(1 - u)]
conditions: {t = 0 or boundary: u = front}
reference: {u: front}`,
	} {
		pl := planFor(text, "train.steps=200")
		o := solve(t, pl)
		if truth := trueError(pl, o.Model); o.Status != Converged || !(truth/3 < o.Estimate[0] && o.Estimate[0] < 3*truth) {
			t.Errorf("%s: the error is %.2e: %s", name, truth, o.Reason)
		}
	}
}

// A front J tanh(x/w) that takes up a unit of mass shifts by 1/2J, which is a mean square error of 1/3w whatever J is.
func TestSharpnessFollowsTheFrontAndNotItsJump(t *testing.T) {
	const width, cells, gentle = 1e-4, 100_000, 1
	term, axes := termSampler{axes: 2, stride: 3}, []problem.Axis{{Role: problem.Space, Hi: 1}, {Role: problem.Time, Hi: 1}}
	for _, jump := range []float64{1, 0.1} {
		var points, squares []float64
		for p := range cells * moments {
			x := (float64(p%cells) + 0.5) / cells
			slope := gentle + jump/width/math.Pow(math.Cosh((x-0.5)/width), 2)
			points, squares = append(points, x, (float64(p/cells)+0.5)/moments, 1/math.Sqrt(cells*moments)), append(squares, slope*slope)
		}
		for _, got := range term.sharpness(points, squares, axes) {
			if ratio := got * 3 * width; !(1 <= ratio && ratio < 1.5) {
				t.Errorf("a jump of %g has the sharpness %g", 2*jump, got)
			}
		}
	}
}
