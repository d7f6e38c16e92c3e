package tests

import (
	"math"
	"strings"
	"testing"

	. "github.com/gridless-pde/gridless"
)

func expectRefusal(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a refusal with %q", err, words)
	}
}

func TestAnIntegralOverADeltaIsRefused(t *testing.T) {
	m := reopened(solveChecked(t, wallOfTwo).Model)
	for integral, words := range map[string]string{
		"integral(u_xx)":                  "u_xx is infinite",
		"integral(k*u_xx^2)":              "u_xx is infinite",
		"integral(dx(k^2*u_x))":           "u_xx is infinite",
		"integral(u_xx(x=s), s, 0.3, 1)":  "u_xx is infinite",
		"integral(dx(k*u))":               "across the jump",
		"integral(dx(if(x < 0.7, 0, 1)))": "across the jump",
	} {
		_, err := m.Func(integral)
		expectRefusal(t, err, words)
		_, err = Parse(wallOfTwo, "outputs=['"+integral+"']")
		expectRefusal(t, err, words)
	}
	for integral, want := range map[string]float64{
		"integral(u_x)": -100, "integral(k*u_x)": -81.96721, "integral(dx(k*u_x))": 0, "integral((dx(k*u_x)/100 + 1)^2)": 1,
		"integral(u_xx, x, 0, 0.4)": 0, "integral(if(x < 0.4, u_xx, 0))": 0,
	} {
		expectNear(t, m, integral, want, 1, 0)
	}
	const inclusion = `
domain: {x: [-1, 1], y: [-1, 1]}
define: {k: "if(x^2 + y^2 < 0.16, 10, 1)"}
unknowns: [u]
equations: [div(k*grad(u)) = 1]
conditions: {boundary: u = x}
outputs: [integral(div(k*grad(u))), "integral(k*dot(grad(u), grad(u)))"]`
	must(Parse(inclusion))
	must(Parse(inclusion, "equations=[lap(u) = k]", "outputs=[integral(u_xx^2)]"))
	_, err := Parse(inclusion, "outputs=[integral(lap(u))]")
	expectRefusal(t, err, "is infinite")
}

func TestANarrowPulseIsIntegratedAnywhere(t *testing.T) {
	const disk, loop, ball = `"x, y": "disk([0, 0], 1)"`, `"x, y": "curve([cos(s), sin(s)], s, 0, 2*pi)"`, `"x, y, z": "ball([0, 0, 0], 1)"`
	root, models := math.Sqrt(math.Pi), map[string]*Model{}
	for _, c := range []struct {
		domain, integral string
		want             float64
	}{
		{disk, "integral(exp(-((x - 0.3)^2 + (y - 0.2)^2)/1e-8))/1e-8", math.Pi},
		{disk, "integral(exp(-((x - 0.3*t)^2 + (y - 0.2)^2)/1e-8))/1e-8", math.Pi},
		{disk, "integral(x + exp(-((x - 0.6)^2 + (y - 0.8)^2)/1e-8), on=boundary)/1e-4", root},
		{disk, "integral(exp(-((x - cos(t))^2 + (y - sin(t))^2)/1e-4), on=boundary)/1e-2", root},
		{disk, "integral(if(abs(x - 0.6) < 1e-5, 1, 0), on=boundary)/1e-5", 4 / 0.8},
		{loop, "integral(exp(-(x - 0.3)^2/1e-8)*exp(-(y - 0.2)^2/1e-8))/1e-8", math.Pi},
		{ball, "integral(exp(-((x - 0.6)^2 + (y - 0.64)^2 + (z - 0.48)^2)/1e-8), on=boundary)/1e-8", math.Pi},
		{"x: [0, 1], y: [0, 1]", "integral(exp(-((x - 0.3)^2 + (x - y)^2)/1e-8))/1e-8", math.Pi},
		{"x: {range: [0, 1], dim: 4}", "integral(exp(-sum((x - 0.3)^2)/1e-6))/1e-12", math.Pi * math.Pi},
	} {
		if models[c.domain] == nil {
			p := must(Parse("domain: {" + c.domain + ", t: [0, 1]}\nunknowns: [u]\nequations: [u_t = 1]\nconditions: {t = 0: u = 0}\nnetwork: {layers: 1, width: 2}"))
			models[c.domain] = must(Solve(t.Context(), p, Options{Steps: 1, Threads: 1})).Model
		}
		m := models[c.domain]
		point := []float64{0.5, 0.5, 0.5, 0.5, 0.5}[:len(m.Axes())]
		expectNear(t, m, c.integral, c.want, 0.01*c.want, point...)
		if strings.Contains(c.integral, "cos(t)") {
			_, err := m.Func(strings.Replace(c.integral, "1e-4", "1e-12", 1))
			expectRefusal(t, err, "too narrow")
		}
	}
}

func TestAnEquationMayNotHaveMoreAxesThanItsUnknown(t *testing.T) {
	const text = `
domain: {x: [0, 1], t: [0, 1]}
unknowns: {u: {}, m: {of: [t]}}
equations: [m_t = u, u_t = u_xx]
conditions: {t = 0: [u = sin(pi*x), m = 0], boundary: u = 0}`
	_, err := Parse(text)
	expectRefusal(t, err, "2 equations along x for 1 unknown")
	must(Parse(text, "equations=[m_t = average(u), u_t = u_xx + m]"))
	must(Parse(text, "equations=[m_t = u(x=0.5), u_t = u_xx]"))
}
