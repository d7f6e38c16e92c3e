package tests

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	. "github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/slow"
)

// answer is the closed form of the unknown u, at a point with the axes in the file's order.
type answer func(p []float64) float64

// trueError returns the L2 error of u relative to the answer's variation, and the largest error, on random points.
func trueError(m *Model, want answer) (relative, largest float64) {
	const count = 4000
	u, rng := must(m.Func("u")), rand.New(rand.NewPCG(1, 2))
	found, known := make([]float64, count), make([]float64, count)
	for i := range count {
		var point []float64
		for _, axis := range m.Axes() {
			point = append(point, axis.Lo+(axis.Hi-axis.Lo)*rng.Float64())
		}
		found[i], known[i] = u.At(point...), want(point)
	}
	return floats.Distance(found, known, 2) / math.Sqrt(count*stat.PopVariance(known, nil)), floats.Distance(found, known, math.Inf(1))
}

// solveTo solves for u with the default settings, and expects to converge to the answer within the default tolerance.
func solveTo(t *testing.T, text string, want answer) *Model {
	t.Helper()
	const farMoreThanNeeded = 3000
	r := must(Solve(t.Context(), must(Parse("unknowns: [u]\n"+text)), Options{Steps: farMoreThanNeeded, Threads: 1}))
	if relative, _ := trueError(r.Model, want); r.Status != Converged || !(relative < 1e-3) || len(r.Warnings) > 0 {
		t.Errorf("%s after %d steps with the error %.2e: %s %v", r.Status, r.Steps, relative, r.Reason, r.Warnings)
	}
	return r.Model
}

const cubic = "domain: {x: [0, 1]}\nequations: [u_xx = 6*x]\nconditions:\n  x = 0: u = 0\n  x = 1: u = 1\n"

func TestCommonCasesConvergeToTheirAnswers(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	const pi = math.Pi
	for _, c := range []struct {
		name, text string
		want       answer
		// The answer has this value at this point.
		at    []float64
		value float64
	}{
		{"cubic", cubic, func(p []float64) float64 { return p[0] * p[0] * p[0] }, []float64{0.5}, 0.125},
		{"initial velocity", `
domain: {x: [0, 2], t: [0, 1]}
equations: [u_tt = 9*u_xx]
conditions: {boundary: u = 0, t = 0: [u = sin(pi*x/2), u_t = 2*sin(pi*x)]}`,
			func(p []float64) float64 {
				return math.Sin(pi*p[0]/2)*math.Cos(1.5*pi*p[1]) + 2/(3*pi)*math.Sin(pi*p[0])*math.Sin(3*pi*p[1])
			}, []float64{0.5, 0.5}, -0.712207},
		{"logistic growth over a long time", "domain: {t: [0, 120]}\nequations: [u_t = 0.8*u*(1 - u)]\nconditions: {t = 0: u = 0.02}",
			func(p []float64) float64 { return 1 / (1 + 49*math.Exp(-0.8*p[0])) }, []float64{5}, 0.527019},
		{"29 periods of a damped oscillator", "domain: {t: [0, 60]}\nequations: [u_tt + 0.04*u_t + 9*u = 0]\nconditions: {t = 0: [u = 1, u_t = 0]}",
			func(p []float64) float64 {
				w := math.Sqrt(8.9996)
				return math.Exp(-0.02*p[0]) * (math.Cos(w*p[0]) + 0.02/w*math.Sin(w*p[0]))
			}, []float64{60}, -0.182820},
		{"driven ends, marked exact", `
domain: {x: [0, 1], t: [0, 1]}
equations: [u_t - u_xx = (1 - x)*cos(t) + x]
conditions: {x = 0: u = 2 + sin(t), x = 1: u = 3 + t, t = 0: u = 2 + x + sin(pi*x)}
train: {conditions: exact}`,
			func(p []float64) float64 {
				x, t := p[0], p[1]
				return (1-x)*(2+math.Sin(t)) + x*(3+t) + math.Exp(-pi*pi*t)*math.Sin(pi*x)
			}, []float64{0.5, 0.1}, 2.972625},
		{"heat in a square", square + "  boundary: u = 0",
			func(p []float64) float64 { return math.Sin(pi*p[0]) * math.Sin(pi*p[1]) * math.Exp(-0.4*pi*pi*p[2]) }, []float64{0.5, 0.5, 0}, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := must(solveTo(t, c.text, c.want).Func("u")).At(c.at...); !(math.Abs(got-c.value) < 2e-3) {
				t.Errorf("u%v = %.6f, want %.6f", c.at, got, c.value)
			}
		})
	}
}

func TestSteelWallInAnyUnits(t *testing.T) {
	const wall = `
constants: {m: %g, s: %g}
domain: {x: [0, 0.006*m], t: [0, s]}
equations: [7500*480*s*u_t = 45*m^2*u_xx]
conditions: {x = 0: u = 290, x = 0.006*m: u = 410, t = 0: u = 290 + 20000*x/m + 350*sin(pi*x/(0.006*m))}`
	for name, unit := range map[string]float64{"m and s": 1, "mm and ms": 1000} {
		t.Run(name, func(t *testing.T) {
			want := func(p []float64) float64 {
				x, t := p[0]/unit, p[1]/unit
				return 290 + 20000*x + 350*math.Sin(math.Pi*x/0.006)*math.Exp(-3.426946*t)
			}
			m := solveTo(t, fmt.Sprintf(wall, unit, unit), want)
			middle := must(m.Func("u")).At(0.003*unit, 0.5*unit)
			if _, largest := trueError(m, want); !(largest < 0.35 && math.Abs(middle-413.0836) < 0.35) {
				t.Errorf("the largest error is %.3f K, and the middle is at %.4f K", largest, middle)
			}
		})
	}
}

func TestPeriodicIncludesTheSlope(t *testing.T) {
	m := solveTo(t, `
domain: {x: {range: [0, 3], periodic: true}}
equations: [u - u_xx = (1 + 4*pi^2/9)*cos(2*pi*x/3) + 0.5*(1 + 16*pi^2/9)*sin(4*pi*x/3)]`,
		func(p []float64) float64 { return math.Cos(2*math.Pi*p[0]/3) + 0.5*math.Sin(4*math.Pi*p[0]/3) })
	for _, name := range []string{"u", "u_x"} {
		if f := must(m.Func(name)); !(math.Abs(f.At(0)-f.At(3)) < 1e-10) {
			t.Errorf("%s is %v at one end and %v at the other", name, f.At(0), f.At(3))
		}
	}
}

const square = "domain: {x: [0, 1], y: [0, 1], t: [0, 1]}\nequations: [u_t = 0.2*(u_xx + u_yy)]\nconditions:\n  t = 0: u = sin(pi*x)*sin(pi*y)\n"

const corner = "domain: {x: [0, 1], t: [0, 1]}\nequations: [u_t - u_xx = (1 - x)*cos(t) + x]\nconditions:\n  x = 0: u = 5 + sin(t)\n  x = 1: u = 3 + t\n  t = 0: u = 2 + x + sin(pi*x)\n"

func TestSlipsAreNamedBeforeTraining(t *testing.T) {
	const wave = "domain: {x: [0, 2], t: [0, 1]}\nequations: [u_tt = 9*u_xx]\nconditions:\n  boundary: u = 0\n  t = 0:\n    - u = sin(pi*x/2)\n"
	for _, c := range []struct {
		name, text string
		warning    bool
		want       []string
	}{
		{"no initial velocity", wave, false, []string{"u is second order in t", "1 initial condition"}},
		{"two initial values", wave + "    - u = 0\n    - u_t = 0\n", false, []string{"problem:7:", "line 6"}},
		{"a corner that disagrees", corner, true, []string{"problem:6:", "line 4", "x = 0, t = 0", " 5", " 2"}},
		{"a condition outside the domain", cubic + "  x = 1.5: u = 2\n", false, []string{"problem:6:", "no point"}},
		{"a source that is not finite", strings.Replace(cubic, "6*x", "log(x - 0.3)", 1), false, []string{"problem:2:", "log(x - 0.3)", "at x = 0"}},
		{"a derivative along no axis", strings.Replace(square, "u_yy", "u_zz", 1) + "  boundary: u = 0\n", false, []string{"problem:2:31:", "x, y, t"}},
		{"two values on one edge", square + "  boundary: u = 0\n  x = 1: u = t\n", false, []string{"problem:6:", "line 5"}},
		{"an edge with no condition", square + "  x = 0 or x = 1 or y = 0: u = 0\n", true, []string{"no condition", "y = 1"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			p, err := Parse(c.text + "unknowns: [u]\n")
			if err == nil {
				_, err = p.Check(Options{})
			}
			if _, refused := errors.AsType[Mistakes](err); refused == c.warning || refused != (err != nil) {
				t.Fatalf("the error is %v", err)
			}
			message := fmt.Sprint(err)
			if c.warning {
				message = strings.Join(p.Warnings(), "\n")
			}
			for _, want := range c.want {
				if !strings.Contains(message, want) {
					t.Errorf("no %q in\n%s", want, message)
				}
			}
		})
	}
}

func TestHugeRateKeepsAFiniteModelAndClaimsNoSuccess(t *testing.T) {
	t.Parallel()
	for _, optimizer := range []string{"sgd", "adam", "soap"} {
		p := must(Parse("unknowns: [u]\n"+cubic, "train.stages=[{optimizer: "+optimizer+", steps: 200, rate: 1e6}]"))
		r := must(Solve(t.Context(), p, Options{Threads: 1}))
		_, largest := trueError(r.Model, func(p []float64) float64 { return p[0] * p[0] * p[0] })
		if r.Status != Unconverged || !strings.Contains(r.Reason, "diverged") || !strings.Contains(r.Reason, "smaller rate") || !(largest < 1) {
			t.Errorf("%s is %s with errors up to %.2g: %s", optimizer, r.Status, largest, r.Reason)
		}
	}
}
