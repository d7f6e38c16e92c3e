package tests

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"

	. "github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/slow"
)

// classicValues solves a problem, and returns the expressions at the points.
func classicValues(t *testing.T, p *Problem, s Scheme, points Selection, expressions ...string) []float64 {
	t.Helper()
	r, err := Classic(t.Context(), p, ClassicOptions{Scheme: s, Points: points, Expressions: expressions})
	if err != nil {
		t.Fatalf("%+v: %v", s, err)
	}
	values := make([]float64, r.Points.Len()*len(r.Columns.Labels()))
	if err := r.Columns.Eval(values, r.Points.Append(nil, 0, r.Points.Len())); err != nil {
		t.Fatal(err)
	}
	return values
}

func meanSize(values []float64) float64 { return floats.Norm(values, 1) / float64(len(values)) }

// Each problem defines its error against a closed form.
var smoothProblems = map[string]string{
	"a wave of density in a gas": `
domain: {x: {range: [0, 1], periodic: true}, t: [0, 0.25]}
unknowns: [rho > 0, u, p > 0]
define: {E: p/0.4 + rho*u^2/2, error: rho - 2 - sin(2*pi*(x - t))}
equations: [rho_t + dx(rho*u) = 0, dt(rho*u) + dx(rho*u^2 + p) = 0, dt(E) + dx(u*(E + p)) = 0]
conditions: {t = 0: [rho = 2 + sin(2*pi*x), u = 1, p = 1]}`,
	"a flux and a source that vary, and an inflow": `
domain: {x: [0, 1], t: [0, 0.5]}
unknowns: [u]
define: {exact: 2 + sin(4*x - 3*t), error: u - exact}
equations: [u_t + (1 + x*t)*u*u_x + u = dt(exact) + (1 + x*t)*exact*dx(exact) + exact]
conditions: {t = 0 or x = 0: u = exact}`,
	"unknowns found by iteration": `
domain: {x: {range: [0, 1], periodic: true}, t: [0, 0.25]}
unknowns: [u, v]
define:
  a: 1 + sin(2*pi*x - t)/3
  b: cos(2*pi*x + t)/3
  first(u, v): dt((1 + t)*u + u^3 + v) + dx(4*u)
  second(u, v): dt(exp(v) - u/4) + dx(-v)
  error: abs(u - a) + abs(v - b)
equations:
  - first(u, v) = first(a, b)
  - second(u, v) = second(a, b)
conditions: {t = 0: [u = a, v = b]}`,
	"diffusion between a value and a nonlinear flux": `
domain: {x: [0, 1], t: [0, 0.1]}
unknowns: [u]
define: {exact: 2 + sin(4*x - 3*t), error: u - exact}
equations: [u_t + u_x - 0.05*dx(u*u_x) = dt(exact) + dx(exact) - 0.05*dx(exact*dx(exact))]
conditions:
  t = 0 or x = 0: u = exact
  x = 1: dn(u) + u^2 = dx(exact) + exact^2`,
}

func TestClassicOrders(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	type method struct {
		Scheme
		order float64
	}
	methods := []method{{Scheme{Method: "fv1", Cells: 100}, 1}}
	for i, limiter := range []string{"none", "mc", "vanleer", "minmod"} {
		methods = append(methods, method{Scheme{Method: "fv2", Cells: 100, Limiter: limiter, Flux: []string{"rusanov", ""}[i%2]}, 2})
	}
	for degree := 1; degree <= MaxDegree; degree++ {
		// Short steps keep the error in time, of the fourth order, below that in space.
		methods = append(methods, method{Scheme{Method: "dg", Cells: 32 / degree, Degree: degree, Limiter: "none", Flux: "hll", CFL: 0.5 / float64(degree)}, float64(degree + 1)})
	}
	for name, text := range smoothProblems {
		p := must(Parse(text))
		for _, m := range methods {
			coarse := meanSize(classicValues(t, p, m.Scheme, Selection{Grid: "x=997"}, "error"))
			m.Cells *= 2
			fine := meanSize(classicValues(t, p, m.Scheme, Selection{Grid: "x=997"}, "error"))
			if order := math.Log2(coarse / fine); !(math.Abs(order-m.order) < 0.15*m.order) {
				t.Errorf("%s, %+v: the order is %.2f, from %.1e to %.1e", name, m.Scheme, order, coarse, fine)
			}
		}
	}
}

func TestHierarchicalLimiterKeepsTheOrderAndDampsOvershoots(t *testing.T) {
	wave := must(Parse(smoothProblems["a wave of density in a gas"]))
	step := must(Parse(`
domain: {x: {range: [0, 1], periodic: true}, t: [0, 1]}
unknowns: [u]
equations: [u_t + u_x = 0]
conditions: {t = 0: "u = if(0.25 < x < 0.5125, 1, 0)"}`))
	for degree := 2; degree <= MaxDegree; degree++ {
		s := Scheme{Method: "dg", Degree: degree, Cells: 16, CFL: 0.1}
		coarse := meanSize(classicValues(t, wave, s, Selection{Grid: "x=997"}, "error"))
		s.Cells *= 2
		if order := math.Log2(coarse / meanSize(classicValues(t, wave, s, Selection{Grid: "x=997"}, "error"))); !(order > float64(degree)+0.4) {
			t.Errorf("degree %d: the order is %.2f", degree, order)
		}
		s.Cells, s.CFL = 40, 0
		limited := slices.Max(classicValues(t, step, s, Selection{})) - 1
		s.Limiter = "none"
		if free := slices.Max(classicValues(t, step, s, Selection{})) - 1; !(limited < free/4) {
			t.Errorf("degree %d: the overshoot is %.2g, and %.2g without the limiter", degree, limited, free)
		}
	}
}

// Random jumps in a viscous gas, on a ring or between walls, which keep mass and energy but not momentum.
func TestClassicConserves(t *testing.T) {
	const cells = 20
	random := rand.New(rand.NewPCG(7, 7))
	schemes := []Scheme{{Method: "fv1"}, {Method: "fv2"}, {Method: "fv2", Limiter: "minmod"}, {Method: "fv2", Limiter: "vanleer"}, {Method: "fv2", Limiter: "none"}}
	for degree := 1; degree <= MaxDegree; degree++ {
		schemes = append(schemes, Scheme{Method: "dg", Degree: degree})
	}
	for _, s := range schemes {
		for trial := range 6 {
			s.Cells, s.Flux = cells, []string{"rusanov", "hll", "hllc"}[trial%3]
			ring, ends := trial < 3, "boundary: u = 0"
			if ring {
				ends = ""
			}
			var sides [2][3]float64
			var want [3]float64
			for i, share := range []float64{0.4, 0.6} {
				rho, u, p := 0.5+random.Float64(), random.Float64()-0.5, 0.5+random.Float64()
				sides[i] = [3]float64{rho, u, p}
				floats.AddScaled(want[:], share, []float64{rho, p/0.4 + rho*u*u/2, rho * u})
			}
			p := must(Parse(fmt.Sprintf(`
domain: {x: {range: [0, 1], periodic: %v}, t: [0, 0.3]}
unknowns: [rho > 0, u, p > 0]
define: {E: p/0.4 + rho*u^2/2, stress: 0.001*rho*u_x}
equations: [rho_t + dx(rho*u) = 0, dt(rho*u) + dx(rho*u^2 + p - stress) = 0, dt(E) + dx(u*(E + p - stress)) = 0]
conditions:
  t = 0 and x < 0.4: [rho = %v, u = %v, p = %v]
  t = 0 and x >= 0.4: [rho = %v, u = %v, p = %v]
  %s`, ring, sides[0][0], sides[0][1], sides[0][2], sides[1][0], sides[1][1], sides[1][2], ends)))
			r, err := Classic(t.Context(), p, ClassicOptions{Scheme: s, Expressions: []string{"rho", "E", "rho*u"}})
			if err != nil {
				t.Fatalf("%+v: %v", s, err)
			}
			for i, total := range want {
				got := 0.0
				for cell := range cells {
					got += quad.Fixed(func(x float64) float64 {
						var values [3]float64
						must(0, r.Columns.Eval(values[:], []float64{x, 0.3}))
						return values[i]
					}, float64(cell)/cells, float64(cell+1)/cells, s.Degree+1, nil, 0)
				}
				if (ring || i < 2) && !(math.Abs(got-total) < 1e-12) {
					t.Errorf("%+v, ring %v: total %d changes by %.1e", s, ring, i, got-total)
				}
			}
		}
	}
}

func TestClassicReadsEveryFormOfALaw(t *testing.T) {
	for _, forms := range [][]string{
		{"u_t + dx(u^2/2 - 0.01*u_x) = 0", "u_t + u*u_x = 0.01*u_xx", "0.01*lap(u) - dx(u*u)/2 = dt(u)", "3*(u_t + u_x*u) = div(0.03*grad(u))"},
		{"dt(u^2/2) + dx(u^3/3) = t", "u*u_t + u^2*u_x = t"},
		{"u_t + dx((2 + x)*u) = u", "u_t + (2 + x)*u_x = 0"},
		{"u_t + dx(exp(-2*u)/2 + cos(u) + sin(3*u)/3) = 0", "u_t + (cos(3*u) - exp(-u)^2 - sin(u))*u_x = 0"},
		{"u_t + dx(log(1 + 2*u)/2 + (1 + u)^1.5/1.5 - 1/u + u^2/2) = 0", "u_t + u_x/(1 + 2*u) + (sqrt(1 + u) + u^-2 + abs(u))*u_x = 0"},
		{"u_t = 0.01*dx(u_x^3/3 + u*u_x)", "u_t = 0.01*(u_x^2*u_xx + u*u_xx + u_x^2)"},
	} {
		var want []float64
		for _, form := range forms {
			p := must(Parse("domain: {x: [0, 1], t: [0, 0.3]}\nunknowns: [u]\nequations: [" + form + "]\nconditions: {t = 0 or boundary: 'u = if(x < 0.5, 1.2, 1)'}"))
			got := classicValues(t, p, Scheme{Cells: 20, Steps: 200}, Selection{})
			if want == nil {
				want = got
			} else if !floats.EqualApprox(got, want, 1e-10) {
				t.Errorf("%s differs from %s by %.1e", form, forms[0], floats.Distance(got, want, math.Inf(1)))
			}
		}
	}
}

// Rough data hold the fastest modes, which grow unless the step is stable.
func TestClassicIsStableAtACFLOfOne(t *testing.T) {
	schemes := []Scheme{{Method: "fv1"}, {Method: "fv2", Limiter: "none"}}
	for degree := 1; degree <= MaxDegree; degree++ {
		schemes = append(schemes, Scheme{Method: "dg", Degree: degree, Limiter: "none"})
	}
	for _, c := range []struct{ speed, nu, end float64 }{{1, 0, 3}, {0, 1, 0.02}, {1, 0.01, 1}} {
		for _, ends := range []string{"", "boundary: u = 0", "x = 0: u = 0, x = 1: u_x = 0"} {
			p := must(Parse(fmt.Sprintf(`
domain: {x: {range: [0, 1], periodic: %v}, t: [0, %v]}
unknowns: [u]
equations: [u_t + %v*u_x = %v*u_xx]
conditions: {t = 0: u = sin(1e4*x^2), %s}`, ends == "", c.end, c.speed, c.nu, ends)))
			for _, s := range schemes {
				s.Cells, s.CFL = 12, 1
				if got := meanSize(classicValues(t, p, s, Selection{})); !(got < 0.5) {
					t.Errorf("%+v, %+v, %q: the mean size is %.2g", s, c, ends, got)
				}
			}
		}
	}
}

func TestClassicDependsOnNeitherThreadsNorTimes(t *testing.T) {
	t.Parallel()
	sod := example(t, "sod", "constants.tau=1e-6", "domain.t=[0,0.002]", "reference={rho: 1}")
	for _, s := range []Scheme{{Method: "fv2", Cells: 6200}, {Method: "dg", Degree: 1, Cells: 4100, Steps: 60}} {
		var results [2][]float64
		for i, o := range []ClassicOptions{{Scheme: s, Threads: 1}, {Scheme: s, Threads: 3, Points: Selection{Grid: "t=7"}}} {
			r := must(Classic(t.Context(), sod, o))
			for x := -0.01; x < 0.01; x += 1e-4 {
				var values [3]float64
				must(0, r.Columns.Eval(values[:], []float64{x, 0.002}))
				results[i] = append(results[i], values[:]...)
			}
		}
		if !slices.Equal(results[0], results[1]) {
			t.Errorf("%+v: the results differ", s)
		}
	}
}

func TestClassicTimesAndParameters(t *testing.T) {
	p := must(Parse(`
domain: {x: {range: [0, 1], periodic: true}, t: [0, 1]}
parameters: {c: [0, 2]}
constants: {nu: {value: 0.001, anneal_from: 0.1}}
unknowns: [u]
define: {error: u - exp(-4*pi^2*nu*t)*sin(2*pi*(x - c*t))}
equations: [u_t + c*u_x = nu*u_xx]
conditions: {t = 0: u = sin(2*pi*x)}`))
	// Few times are stepped to, and many are interpolated.
	for grid, most := range map[string]float64{"x=5,t=14": 1e-7, "x=5,t=3000": 1e-5} {
		if got := classicValues(t, p, Scheme{Method: "dg", Degree: 5, Cells: 16, CFL: 0.4}, Selection{At: "c=1.5", Grid: grid}, "error"); !(floats.Norm(got, math.Inf(1)) < most) || floats.HasNaN(got) {
			t.Errorf("%s: the error is %.1e", grid, floats.Norm(got, math.Inf(1)))
		}
	}
	r := must(Classic(t.Context(), p, ClassicOptions{Scheme: Scheme{Cells: 8}, Points: Selection{At: "c=1"}}))
	values := make([]float64, 4)
	if err := r.Columns.Eval(values, []float64{0.3, 1, 1, 0.3, 0.5, 1, 0.3, 1, 2, 7, 1, 1}); err != nil || !num.Finite(values[0]) || !math.IsNaN(values[1]) || !math.IsNaN(values[2]) || !math.IsNaN(values[3]) {
		t.Errorf("at a kept point, another time, another parameter and outside: %v, %v", values, err)
	}
}

// Behind the shock that an inflow of 1 drives into fluid at rest, u is 1, and it is nowhere more.
func TestClassicFollowsAnInflowThatStartsFromRest(t *testing.T) {
	for _, inflow := range []string{"1 - exp(-50*t)", "(1 + tanh(500*(t - 0.05)))/2"} {
		p := must(Parse("domain: {x: [0, 1], t: [0, 10]}\nunknowns: [u]\nequations: [u_t + u*u_x = 0]\nconditions: {t = 0: u = 0, x = 0: u = " + inflow + "}"))
		if most := floats.Max(classicValues(t, p, Scheme{Cells: 200}, Selection{Grid: "x=401", At: "t=0.2"})); math.Abs(most-1) > 0.02 {
			t.Errorf("%s: the largest u is %g", inflow, most)
		}
	}
}
