package tests

import (
	"math"
	"strings"
	"testing"

	. "github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/slow"
)

func TestMinimaMatchClosedForms(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name string
		slow bool
		text string
	}{
		{"regulator with a final cost", false, `
domain: {t: [0, 1]}
unknowns: [y, q]
minimize: integral(y^2 + q^2, over=t) + y(t=1)^2
equations: [y_t = q]
conditions: {t = 0: y = 1}
reference: {y: exp(-t), q: -exp(-t)}`},
		{"cantilever with a load at its free end", false, `
domain: {x: [0, 1]}
unknowns: [u]
define: {energy: integral(u_xx^2/2 - u) - 2*u(x=1)}
minimize: energy
conditions: {x = 0: [u = 0, u_x = 0]}
reference: {u: x^2*(6 - 4*x + x^2)/24 + x^2*(3 - x)/3}`},
		{"hanging chain", false, `
domain: {x: [-1, 1]}
unknowns: [u]
minimize: integral(u*sqrt(1 + u_x^2))
conditions: {boundary: u = 0, domain: integral(sqrt(1 + u_x^2)) = 2*sinh(1)}
reference: {u: cosh(x) - cosh(1)}`},
		{"disk with a cost on its rim", false, `
domain: {'x, y': 'disk([0, 0], 1)'}
unknowns: [u]
minimize: integral(norm(grad(u))^2/2 - 4*u) + integral(u^2 - 3*x*u, on=boundary)
reference: {u: 2 - x^2 - y^2 + x}`},
		{"a number that acts on the boundary", false, `
domain: {x: [0, 1]}
unknowns: [u]
fit: {q: 1}
minimize: integral((u - 2*x)^2) + q^2
equations: [u_xx = 0]
conditions: {x = 0: u = 0, x = 1: u_x = q}
reference: {u: x/2, q: 1/2}`},
		{"free boundary of a vector axis", false, `
domain: {x: {range: [0, 1], dim: 2}}
unknowns: [u]
minimize: integral(dot(grad(u), grad(u))/2 + pi^2*u^2/2 - 2*pi^2*sum(cos(pi*x))*u)
reference: {u: sum(cos(pi*x))}`},
		{"bounded control", true, `
domain: {t: [0, 2]}
unknowns: [y, 0 <= q <= 1]
minimize: integral(q^2/2 - y, t, 0, 2)
equations: [y_t = q]
conditions: {t = 0: y = 0}
reference: {q: "min(1, 2 - t)", y: "if(t < 1, t, 1.5 - (2 - t)^2/2)"}`},
		{"control of time alone", true, `
domain: {x: [0, 1], t: [0, 1]}
constants: {m: pi^2/10, c: 1/(0.01 + (1 - exp(-2*m))/(2*m))}
unknowns: {u: , q: {of: [t]}}
minimize: integral((u(t=1) - sin(pi*x))^2) + 0.005*integral(q^2, over=t)
equations: [u_t = u_xx/10 + q*sin(pi*x)]
conditions: {t = 0 or boundary: u = 0}
reference: {q: c*exp(m*(t - 1)), u: c*exp(-m)*sinh(m*t)/m*sin(pi*x)}`},
		{"elastic energy with free sides", true, `
domain: {x: [0, 2], y: [0, 1]}
unknowns: [u, v]
minimize: integral((u_x + v_y)^2/2 + u_x^2 + v_y^2 + (u_y + v_x)^2/2) - integral(8*u, on=x = 2)
conditions: {x = 0: u = 0, y = 0: v = 0}
reference: {u: 3*x, v: -y}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			slow.TestIf(t, c.slow)
			solveToReference(t, c.text)
		})
	}
}

func TestStationaryPointsThatAreNoMinimaDoNotConverge(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	for name, text := range map[string]string{
		"a maximum": "unknowns: [u]\nminimize: integral(u - u_x^2)\nconditions: {boundary: u = 0}",
		"a saddle":  "unknowns: [u]\nminimize: integral(u_x^2 - 16*u^2 + u)\nconditions: {boundary: u = 0}",
	} {
		if r := solveText(t, "domain: {x: [0, 1]}\n"+text); r.Status != Unconverged || !strings.Contains(r.Reason, "is no minimum") {
			t.Errorf("%s: %s: %s", name, r.Status, r.Reason)
		}
	}
}

func TestTrainingLeavesASaddle(t *testing.T) {
	t.Parallel()
	well := solveText(t, "domain: {x: [0, 1]}\nunknowns: [u]\nminimize: integral(u_x^2/2 + 10*(u^2 - 1)^2)\nconditions: {boundary: u = 0}")
	second := solveText(t, "domain: {x: [0, 1]}\nunknowns: {u: {guess: sqrt(2)*sin(2*pi*x)}}\nminimize: integral(u_x^2 - 39*u^2)\n"+
		"conditions: {boundary: u = 0, domain: integral(u^2) = 1}")
	if well.Status != Converged || second.Status != Converged {
		t.Fatalf("%s\n%s", well.Reason, second.Reason)
	}
	// The solution is a*sn(b*x, m), with 2K(m) = b, b² = 40/(1 + m) and a² = 2m/(1 + m).
	expectNear(t, well.Model, "abs(u)", 0.953000, 1e-3, 0.5)
	expectNear(t, second.Model, "abs(u)", math.Sqrt2, 1e-3, 0.5)
}

func TestObjectiveIsAnOutput(t *testing.T) {
	r := solveText(t, "domain: {x: [0, 1]}\nunknowns: [u]\nminimize: integral(u_x^2/2 - u)\nconditions: {x = 0: u = 0}")
	if got := r.Outputs["objective"]; math.Abs(got.Value+1.0/6) > 1e-5 || got.Error == nil || len(r.EstimatedError) != 1 {
		t.Errorf("the objective is %+v, and the estimate %v", got, r.EstimatedError)
	}
	expectNear(t, reopened(r.Model), "objective", -1.0/6, 1e-5, 0.5)
}
