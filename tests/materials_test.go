package tests

import (
	"github.com/gridless-pde/gridless/internal/slow"
	"math"
	"testing"
)

const wallOfTwo = `
domain: {x: [0, 1]}
constants: {q: 100/(0.4/20 + 0.6/0.5)}
define: {k: "if(x < 0.4, 20, 0.5)"}
unknowns: [u]
equations: [dx(k*u_x) = 0]
conditions: {x = 0: u = 100, x = 1: u = 0}
reference: {u: "if(x < 0.4, 100 - q*x/20, q*(1 - x)/0.5)"}
`

func TestTwoMaterials(t *testing.T) {
	t.Parallel()
	for name, overrides := range map[string][]string{
		"a coefficient that jumps": nil,
		"a sign written with abs":  {"define.k=10.25 - 9.75*(x - 0.4)/abs(x - 0.4)"},
		"an equation for each":     {"equations={in x < 0.4: dx(20*u_x) = 0, in x > 0.4: -dx(0.5*u_x) = 0}"},
		"a flux that is given": {
			"equations={in x < 0.4: u_xx = 0, in x > 0.4: u_xx = 0}",
			"conditions={x = 0: u = 100, x = 1: u = 0, between x > 0.4 and x < 0.4: 0.5*dn(u) = 20*dn(u)}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := solveChecked(t, wallOfTwo, overrides...)
			m := reopened(r.Model)
			expectNear(t, m, "u", 98.36066, 0.05, 0.4)
			expectNear(t, m, "u", 49.18033, 0.05, 0.7)
			expectNear(t, m, "-k*u_x", 81.96721, 1, 0.2)
			expectNear(t, m, "-k*u_x", 81.96721, 1, 0.7)
			if len(r.Warnings) > 0 {
				t.Error(r.Warnings)
			}
		})
	}
}

func TestAnIntegralBetweenShapesIsTakenInTheFirst(t *testing.T) {
	m := solveChecked(t, `
domain: {x, y: core + shell}
shapes: {core: "disk([0, 0], 0.5)", shell: "disk([0, 0], 1) - core"}
unknowns: [T]
define: {r2: x^2 + y^2}
equations: {in core: div(5*grad(T)) + 4 = 0, in shell: div(grad(T)) = 0}
conditions: {boundary: T = 0}
reference: {T: "if(r2 < 0.25, (0.25 - r2)/5 - log(0.25)/4, -log(r2)/4)"}`).Model
	expectNear(t, m, "integral(5*dn(T), on=between(core, shell))", -math.Pi, 0.01, 0, 0)
	expectNear(t, m, "integral(dn(T), on=between(shell, core))", math.Pi, 0.01, 0, 0)
}

func TestAnUnknownExistsInItsShapeOnly(t *testing.T) {
	m := reopened(solveChecked(t, `
domain: {x: [0, 1], y: [0, 1]}
shapes: {solid: "box([0, 0], [0.4, 1])", fluid: "box([0, 0], [1, 1]) - solid"}
constants: {q: 100/(0.4/2 + 0.6/0.5)}
unknowns: {Ts: {in: solid}, Tf: {in: fluid}}
equations: {in solid: lap(Ts) = 0, in fluid: [lap(Tf) = 0]}
conditions:
  x = 0: Ts = 400
  x = 1: Tf = 300
  y = 0 or y = 1: [dn(Ts) = 0, dn(Tf) = 0]
  between fluid and solid: [Ts = Tf, 2*dn(Ts) = 0.5*dn(Tf), dn(Tf) = q/0.5]
reference: {Ts: 400 - q*x/2, Tf: 300 + q*(1 - x)/0.5}`).Model)
	expectNear(t, m, "average(Ts)", 400-100/14.0, 0.05, 0, 0)
	expectNear(t, m, "integral(2*dn(Ts), on=between(solid, fluid))", -100/1.4, 0.2, 0, 0)
	// Both shapes have a side along y = 0, where rounding must not decide.
	for _, y := range []float64{0, 0.5, 1} {
		expectNear(t, m, "Ts - Tf", 0, 0.05, 0.4, y)
		expectNear(t, m, "Ts", 400, 0.05, 0, y)
		expectNoValue(t, m, "Tf", 0.2, y)
		expectNoValue(t, m, "Ts_x", 0.7, y)
		expectNear(t, m, "if(x < 0.4, Ts, Tf)", 300, 0.05, 1, y)
	}
}

func TestWhatAnInterfaceMatchesFollowsFromTheEquations(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	for name, text := range map[string]string{
		"a capacity outside the derivative is no part of the flux": `
domain: {x: [-1, 1], t: [0, 1]}
unknowns: [u]
define: {known: "exp(-t)*if(x < 0, cos(x) + 4*sin(x), cos(x) + sin(x))", k: "if(x < 0, 1, 4)"}
equations: [u_t = dx(k*u_x)/k]
conditions: {t = 0: u = known, boundary: u = known}
reference: {u: known}`,
		"a beam keeps its slope and its moment": `
domain: {x: [0, 1]}
unknowns: [u]
define: {F(s): s^2/2 - s^3/6}
equations: ["diff(if(x < 0.5, 2, 1)*u_xx, x, 2) = 0"]
conditions: {x = 0: [u = 0, u_x = 0], x = 1: [u_xx = 0, u_xxx = -1]}
reference: {u: "if(x < 0.5, F(x)/2, F(x) - F(0.5)/2 - 0.375/2*(x - 0.5))"}`,
		"a product under two derivatives is continuous, and the unknown is not": `
domain: {x: [0, 1]}
unknowns: [u]
define: {D: "if(x < 0.5, 1, 3)"}
equations: [dx(dx(D*u)) = 0]
conditions: {x = 0: u = 1, x = 1: u = 1}
reference: {u: (1 + 2*x)/D}`,
		"the seam of a periodic axis is an interface too": `
domain: {x: {range: [0, 1], periodic: true}}
unknowns: [u]
equations: ["dx(if(x < 0.4, 4, 1)*(1 + u_x)) = 0"]
reference: {u: "if(x < 0.4, (1/2.8 - 1)*x, (1/0.7 - 1)*(x - 1))"}`,
		"an interface may move with a parameter": `
domain: {x: [0, 1]}
parameters: {a: [0.2, 0.8]}
unknowns: [u]
equations: ["dx(if(x < a, 5, 1)*u_x) = 0"]
conditions: {x = 0: u = 0, x = 1: u = 1}
reference: {u: "if(x < a, x/5, a/5 + x - a)/(a/5 + 1 - a)"}`,
		"a complex wave is partly reflected": `
domain: {x: [-0.5, 0.5]}
unknowns: {u: {complex: true}}
equations: ["dx(if(x < 0, 1, 0.25)*u_x) + 25*u = 0"]
conditions: {x = -0.5: u_x + 5*i*u = 10*i*exp(-2.5*i), x = 0.5: u_x = 10*i*u}
reference: {u: "if(x < 0, exp(5*i*x) + exp(-5*i*x)/3, 4/3*exp(10*i*x))"}`,
		"a good conductor takes its level from a poor one": `
domain: {x: [0, 1]}
unknowns: [u]
equations: ["dx(if(0.3 < x < 0.6, 1e4, 1)*u_x) = 0"]
conditions: {x = 0: u = 0, x = 1: u = 0.70003}
reference: {u: "x - 0.9999*min(max(x - 0.3, 0), 0.3)"}`,
		"a source that jumps on a circle": `
domain: {x: [-1, 1], y: [-1, 1]}
unknowns: [u]
define: {r2: x^2 + y^2}
equations: ["lap(u) + if(r2 < 0.09, 4, 0) = 0"]
conditions: {boundary: u = -0.09*log(r2)}
reference: {u: "if(r2 < 0.09, 0.09 - r2 - 0.09*log(0.09), -0.09*log(r2))"}`,
	} {
		t.Run(name, func(t *testing.T) { solveChecked(t, text) })
	}
}
