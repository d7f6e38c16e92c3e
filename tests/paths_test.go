package tests

import (
	"bytes"
	"math"
	"strings"
	"testing"

	. "github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/slow"
)

// unlike is heat flow along three axes with their own rates, and with a correlation. Its solution is a fading wave.
const unlike = `
domain: {x: {range: [-inf, inf], dim: 3, around: [0.2, 0, -0.1]}, t: [0, 1]}
constants: {A: [[0.3, 0.1, 0], [0.1, 0.2, -0.05], [0, -0.05, 0.1]], k: [1, -0.5, 0.7]}
unknowns: [u]
equations: ["u_t = trace(dot(A, hess(u)))"]
conditions: {t = 0: "u = 2 + cos(dot(k, x))"}
reference: {u: "2 + exp(-dot(k, dot(A, k))*t)*cos(dot(k, x))"}
`

const americanPut = `
domain: {S: {range: [0, inf], around: 36}, t: [0, 1]}
unknowns: [u]
equations: ["max(u_t + 0.02*S^2*u_SS + 0.06*S*u_S - 0.06*u, max(40 - S, 0) - u) = 0"]
conditions: {t = 1: "u = max(40 - S, 0)"}
reference: [{u: 4.48667, at: {S: 36, t: 0}}] # by a binomial tree
train: {goal: "u(S=36, t=0)"}
`

func TestPathMethodsMeetClosedForms(t *testing.T) {
	t.Parallel()
	const backward, galerkin = "the backward SDE method", "Deep Galerkin"
	for name, c := range map[string]struct {
		text, method string
		tolerance    float64
		slow         bool
	}{
		"a correlated region": {unlike, galerkin, 3e-3, false},
		"a stopping problem":  {americanPut, backward, 5e-3, false},
		"steered paths": {`
domain: {x: {range: [-inf, inf], dim: 2, around: [1, -0.5]}, t: [0, 1]}
constants: {a: [0.3, 0.1], b: [0.2, 0.6], q: [1, 0.5], shrink: 1 + 4*b*q}
unknowns: [u]
equations: ["u_t + sum(a*diag(hess(u))) = sum(b*grad(u)^2)"]
conditions: {t = 1: u = sum(q*x^2)}
reference: [{u: sum(q*x^2/shrink + a/(2*b)*log(shrink)), at: {x: [1, -0.5], t: 0}}]
train: {goal: "u(x=[1, -0.5], t=0)"}`, backward, 3e-3, false},
		"a jump, and a correlation that varies": {`
domain: {x: {range: [-inf, inf], around: 0.3}, y: {range: [-inf, inf], around: 0}, t: [0, 1]}
unknowns: [u]
equations: [u_t = lap(u)/2 + 0.8*tanh(x + y)*u_xy]
conditions: {t = 0: "u = if(x > 0, 1, 0) + y"}
reference: [{u: erfc(-0.3/sqrt(2))/2, at: {x: 0.3, y: 0, t: 1}}]
train: {goal: "u(x=0.3, y=0, t=1)"}`, backward, 5e-3, true},
		"a wall": {`
domain: {x: {range: [0, inf], around: 1}, t: [0, 1]}
unknowns: [u]
equations: [u_t = u_xx]
conditions: {t = 0: u = x*exp(-x^2), x = 0: u = 0}
reference: {u: x*exp(-x^2/(1 + 4*t))/(1 + 4*t)^1.5}`, galerkin, 1e-2, false},
		"a diffusion that depends on the unknown": {`
domain: {x: {range: [-inf, inf], around: 0}, t: [0, 1]}
unknowns: [u]
define: {e: 2 + exp(-t)*sin(x/2)}
equations: [u_t - u*u_xx = e_t - e*e_xx]
conditions: {t = 0: u = e}
reference: {u: e}`, galerkin, 1e-2, false},
		"a steady problem with a discount": {`
domain: {x: {range: [-inf, inf], around: 0}}
unknowns: [u]
equations: [u - u_xx = 1.25*cos(x/2)]
reference: {u: cos(x/2)}`, galerkin, 1e-2, false},
		"random directions in a cube": {`
domain: {x: {range: [0, 1], dim: 20}}
unknowns: [u]
define: {e: "sum(sin(2*x)) + x1*x2"}
equations: [lap(u) + sum(grad(u)^2)/10 = lap(e) + sum(grad(e)^2)/10]
conditions: {boundary: u = e + 10*min(x*(1 - x))}
reference: {u: e}`, galerkin, 3e-2, false},
		"a variance that reaches zero": {`
domain: {S: {range: [0, inf], around: 100}, v: {range: [0, inf], around: 0.010201}, t: [0, 1]}
unknowns: [u]
equations: [u_t + v*S^2*u_SS/2 - 0.7*0.61*v*S*u_Sv + 0.61^2*v*u_vv/2 + 0.0319*S*u_S + 6.21*(0.019 - v)*u_v = 0.0319*u]
conditions: {t = 1: "u = max(S - 100, 0)"}
reference: [{u: 6.8061, at: {S: 100, v: 0.010201, t: 0}}] # Heston's formula
train: {goal: "u(S=100, v=0.010201, t=0)"}`, backward, 4e-3, true},
		"a steep front, on which the first rate diverges": {`
domain: {x: {range: [-inf, inf], dim: 50, around: 0}, t: [0, 0.2]}
unknowns: [u]
equations: [u_t + (u - 0.52)*50*sum(grad(u)) + 1250*lap(u) = 0]
conditions: {t = 0.2: u = 1/(1 + exp(-0.2 - sum(x)/50))}
reference: [{u: 0.5, at: {x: 0, t: 0}}]
train: {goal: "u(x=0, t=0)"}`, backward, 1e-2, true},
		"a free boundary by Deep Galerkin": {strings.Replace(americanPut, "{goal", "{method: galerkin, goal", 1), galerkin, 5e-3, true},
		"a region by backward SDEs":        {unlike + "train: {method: bsde}", backward, 3e-3, true},
	} {
		t.Run(name, func(t *testing.T) {
			slow.TestIf(t, c.slow)
			p := must(Parse(c.text))
			if d := must(p.Check(Options{})); !strings.HasPrefix(d.Plan.Method, c.method) || len(d.Warnings) > 0 {
				t.Fatalf("the method is %q, with the warnings %v", d.Plan.Method, d.Warnings)
			}
			r := must(Solve(t.Context(), p, Options{Tolerance: c.tolerance, Steps: 6000}))
			score, estimate := r.Reference["u"], r.EstimatedError["u"]
			found := *score.RelativeL2
			if score.RelativeToVariation != nil {
				found = *score.RelativeToVariation
			}
			if r.Status != Converged || !(found < c.tolerance && found < 2*estimate) {
				t.Errorf("the error is %.2e after %d steps: %s", found, r.Steps, r.Reason)
			}
		})
	}
}

func TestPathMethodsRefuseWithTheReason(t *testing.T) {
	const line = "domain: {x: {range: [-inf, inf], around: 0}, t: [0, 1]}\nunknowns: [u]\nconditions: {t = 0: u = sin(x)}\n"
	for want, text := range map[string]string{
		"ill-posed":                              line + "equations: [u_t + u_xx = 0]",
		"holds u_xxx":                            line + "equations: [u_t = u_xxx]",
		"has no diffusion":                       line + "equations: [u_t = u_x]",
		"signs that contradict":                  line + "equations: ['max(u_t - u_xx, -u - 2) = 0']",
		"at one point":                           line + "equations: [u_t = u_xx]\ntrain: {goal: u(t=1)}",
		"the key loss is not supported":          line + "equations: [u_t = u_xx]\ntrain: {loss: l1}",
		"collocation cannot":                     line + "equations: [u_t = u_xx]\ntrain: {method: collocation}",
		"does not fit: the diffusion depends":    line + "equations: [u_t = (2 + u)*u_xx]\ntrain: {method: bsde}",
		"reaches x = -1, which has no condition": strings.Replace(line, "-inf", "-1", 1) + "equations: [u_t = u_xx]",
		"problem:5:14: the covariance":           strings.Replace(unlike, "[0.3, 0.1, 0], [0.1,", "[0.3, 0.3, 0], [0.3,", 1),
		"nothing ends the paths":                 "domain: {x: {range: [-inf, inf], dim: 3, around: 0}}\nunknowns: [u]\nequations: [lap(u) = 1]",
	} {
		p, err := Parse(text)
		if err == nil {
			_, err = p.Check(Options{})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPathsGiveTheSameBitsOnAnyThreadsAndAfterResuming(t *testing.T) {
	p := must(Parse(unlike, "train.goal=u(x=0, t=1)"))
	saved := func(o Options) []byte {
		var file bytes.Buffer
		o.Tolerance = 1e-9
		if err := must(Solve(t.Context(), p, o)).Model.Save(&file); err != nil {
			t.Fatal(err)
		}
		return file.Bytes()
	}
	folder := t.TempDir()
	whole := saved(Options{Steps: 30, Threads: 1})
	saved(Options{Steps: 11, Threads: 2, Output: folder})
	if !bytes.Equal(whole, saved(Options{Steps: 30, Threads: 3, Output: folder, Resume: true})) {
		t.Error("the resumed model differs")
	}
}

func TestModelKeepsUnboundedAxes(t *testing.T) {
	spec := Spec{
		Domain:     []Interval{{Name: "S", Hi: math.Inf(1), Around: 100}, {Name: "y", Lo: math.Inf(-1), Hi: math.Inf(1), Around: 0}, {Name: "t", Hi: 1}},
		Unknowns:   []string{"u"},
		Equations:  []string{"u_t + 0.02*S^2*u_SS + u_yy/2 = 0"},
		Conditions: map[string]any{"t = 1": "u = S + y"},
	}
	var file bytes.Buffer
	if err := must(Solve(t.Context(), must(spec.Problem()), Options{Steps: 1})).Model.Save(&file); err != nil {
		t.Fatal(err)
	}
	m := must(ReadModel(&file))
	if y := m.Axes()[1]; math.Abs(y.Hi-3) > 0.3 || math.Abs(y.Lo+3) > 0.3 {
		t.Errorf("three deviations reach [%g, %g]", y.Lo, y.Hi)
	}
	if u := must(m.Func("u")); math.Abs(u.At(1e4, -50, 1)-9950) > 1e-6 || !math.IsNaN(u.At(-1, 0, 1)) {
		t.Errorf("the data are %g far out, and %g at a negative price", u.At(1e4, -50, 1), u.At(-1, 0, 1))
	}
	if m.IsRemote(110, 1, 0) || !m.IsRemote(5, 0, 0) || !m.IsRemote(100, 9, 0) {
		t.Error("only points many deviations away are remote")
	}
}
