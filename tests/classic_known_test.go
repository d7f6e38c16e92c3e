package tests

import (
	"testing"

	. "github.com/gridless-pde/gridless"
)

// The figures are the mean squared errors of rho, p and u, times 1e5, in Tables 1 and 2 of arXiv 1905.04351.
func TestPaperTables(t *testing.T) {
	sod := example(t, "sod", "constants.tau=0")
	for _, row := range []struct {
		Scheme
		paper  [3]float64
		lo, hi float64
	}{
		{Scheme{Method: "fv1", Cells: 72, Steps: 100}, [3]float64{117, 139, 804}, 0.85, 1.15},
		{Scheme{Method: "fv1", Cells: 500, Steps: 500}, [3]float64{27, 17, 136}, 0.85, 1.15},
		{Scheme{Method: "fv2", Cells: 72, Steps: 100, Limiter: "vanleer"}, [3]float64{30, 19, 164}, 0.5, 2},
		{Scheme{Method: "fv2", Cells: 350, Steps: 355, Limiter: "vanleer"}, [3]float64{11, 5, 84}, 0.5, 2},
	} {
		errors := must(Compare(t.Context(), sod, CompareOptions{Schemes: []Scheme{row.Scheme}})).Contenders[0].Errors
		for i, name := range []string{"rho", "p", "u"} {
			got := *errors[name].MSE * 1e5
			if t.Logf("%+v: %s %.1f", row.Scheme, name, got); got < row.lo*row.paper[i] || got > row.hi*row.paper[i] {
				t.Errorf("%+v: %s has %.1f, and %v in the paper", row.Scheme, name, got, row.paper[i])
			}
		}
	}
}

func TestClassicAgainstClosedForms(t *testing.T) {
	t.Parallel()
	const gas = `
unknowns: [rho > 0, u, p > 0]
equations: [rho_t + dx(rho*u) = 0, dt(rho*u) + dx(rho*u^2 + p) = 0, dt(p/0.4 + rho*u^2/2) + dx(u*(3.5*p + rho*u^2/2)) = 0]`
	for name, c := range map[string]struct {
		text, error string
		most        float64
	}{
		"a shock leaves an open end": {gas + `
domain: {x: [-0.5, 0.5], t: [0, 0.35]}
conditions: {t = 0: ["rho = if(x < 0, 1, 0.125)", u = 0, "p = if(x < 0, 1, 0.1)"]}`,
			"rho - riemann_rho(x/t, 1.4, 1, 0, 1, 0.125, 0, 0.1)", 4e-3},
		"two fans open a vacuum": {gas + `
domain: {x: [-1, 1], t: [0, 0.1]}
conditions: {t = 0: [rho = 1, rho*u = 4*sign(x), p = 0.4]}`,
			"rho - riemann_rho(x/t, 1.4, 1, -4, 0.4, 1, 4, 0.4)", 8e-3},
		"a gas runs into a wall": {gas + `
domain: {x: [-1, 0], t: [0, 0.5]}
conditions: {t = 0 or x = -1: [rho = 1, u = 1, p = 1], x = 0: u = 0}`,
			"p - riemann_p(x/t, 1.4, 1, 1, 1, 1, -1, 1)", 1e-2},
		"shallow water, a gas with gamma = 2, flows from a wall": {`
domain: {x: [-1, 0], t: [0, 0.5]}
unknowns: [h > 0, u]
equations: [h_t + h*u_x + u*h_x = 0, dt(h*u) + dx(h*u^2) = -h*h_x]
conditions: {t = 0: [h = 1, u = -0.5], x = 0: u = 0}`,
			"h - riemann_rho(x/t, 2, 1, -0.5, 0.5, 1, 0.5, 0.5)", 2e-3},
		"a flux that is not convex, whose shock has the height 1/sqrt(2)": {`
domain: {x: [0, 1], t: [0, 0.5]}
unknowns: [s]
equations: [s_t + dx(s^2/(s^2 + (1 - s)^2)) = 0]
conditions: {t = 0: s = 0, x = 0: s = 1}`,
			"if(x > t*(1 + sqrt(2))/2, s, x/t - 2*s*(1 - s)/(s^2 + (1 - s)^2)^2)", 2e-2},
		"a front in a porous medium": {`
domain: {x: [-6, 6], t: [1, 2]}
unknowns: [u]
equations: [u_t = 2*u*u_xx + 2*u_x^2]
conditions: {t = 1: "u = max(0, 1 - x^2/12)", boundary: u = 0}`,
			"u - max(0, 1 - x^2/(12*t^(2/3)))/t^(1/3)", 2e-4},
		"heat in a ball, with derivatives": {`
domain: {r: [0.5, 1], t: [0, 0.002]}
unknowns: [T]
equations: [T_t = dr(r^2*T_r)/r^2]
conditions: {t = 0: T = sin(2*pi*r)/r, boundary: T = 0}`,
			"(abs(T_t + 4*pi^2*T) + abs(T_r - dr(exp(-4*pi^2*t)*sin(2*pi*r)/r)))/40", 3e-3},
		"drift against diffusion, between ends that let nothing through": {`
domain: {x: [0, 1], t: [0, 0.02]}
unknowns: [c]
equations: [c_t + c_x = 0.2*c_xx]
conditions: {t = 0: c = exp(5*x - 5), boundary: c = 0.2*c_x}`,
			"c - exp(5*x - 5)", 1e-4},
		"a source far from the origin": {`
domain: {x: [1000, 1001], t: [0, 1]}
unknowns: [u]
equations: [u_t = (x - 1000)^8]
conditions: {t = 0: u = 0}`,
			"u - t*(x - 1000)^8", 1e-4},
		"a relativistic gas, which strains Newton's method, keeps its entropy in a fan": {`
domain: {x: [0, 1], t: [0, 0.3]}
unknowns: [rho > 0, v, p > 0]
define: {W: 1/sqrt(1 - v^2), h: rho + 2.5*p, D: rho*W, S: h*W^2*v}
equations: [dt(D) + dx(D*v) = 0, dt(S) + dx(S*v + p) = 0, dt(h*W^2 - p - D) + dx(S - D*v) = 0]
conditions: {t = 0: ["rho = if(x < 0.5, 10, 1)", v = 0, "p = if(x < 0.5, 13, 0.1)"]}`,
			"if(x < 0.6, p/13/(rho/10)^(5/3) - 1, 0)", 1e-2},
		"a stiff source": {`
domain: {x: {range: [0, 1], periodic: true}, t: [0, 1]}
unknowns: [u]
equations: [u_t + u_x = 5000*(1 - u)]
conditions: {t = 0: u = sin(2*pi*x)}`,
			"u - 1", 1e-12},
	} {
		for _, s := range []Scheme{{Method: "fv2", Cells: 400}, {Method: "dg", Cells: 240, Degree: 2}} {
			t.Run(name, func(t *testing.T) {
				got := meanSize(classicValues(t, must(Parse(c.text)), s, Selection{}, c.error))
				if !(got < c.most) {
					t.Errorf("%+v: the mean error is %.2e", s, got)
				}
			})
		}
	}
}
