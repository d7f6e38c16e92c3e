package problem

import (
	"math"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
)

func TestSpellingsOfOneProblem(t *testing.T) {
	const plain = "domain: {eta: [0, 1]}\nparameters: {a: [1, 2]}\nunknowns: [f, g]\nequations:\n- diff(f, eta, 2) = a*g\n- deta(g) = f\n" +
		"conditions:\n  eta = 0: [f = 0, g = 1]\n  eta = 1: deta(f) = 0\n"
	residuals := func(text string) (printed []string) {
		p := mustRead(t, text)
		for _, term := range p.Terms {
			for _, e := range term.Equations {
				printed = append(printed, p.Print(e.Residual))
			}
		}
		return printed
	}
	for _, change := range [][2]string{
		{"[f = 0, g = 1]", `"[f = 0, g = 1]"`},
		{"[f = 0, g = 1]", "vec(f = 0, g = 1)"},
		{"[f = 0, g = 1]", `"[f, g] = [0, 1]"`},
		{"[f = 0, g = 1]", "vec(f, g - 1)"},
		{"diff(f, eta, 2)", "f''"},
		{"diff(f, eta, 2)", "f″"},
		{"deta(g)", "g’"},
	} {
		equal(t, change[1], residuals(strings.Replace(plain, change[0], change[1], 1)), residuals(plain))
	}
}

func TestReferenceWithAnIntegral(t *testing.T) {
	p := mustRead(t, "domain: {x: [0, 20]}\nunknowns: [u]\nequations: u_x = -besselj(1, x)\nconditions: {x = 0: u = 1}\n"+
		"reference:\n  u: integral(cos(x*sin(s)), s, 0, pi)/pi\n")
	tape := expr.NewTape(p.References[0].Formula)
	for x := 0.0; x <= 20; x += 2.5 {
		if got := tape.At([]float64{x}, nil)[0]; !(math.Abs(got-math.J0(x)) < 1e-7) {
			t.Errorf("at %g: got %g, want %g", x, got, math.J0(x))
		}
	}
}
