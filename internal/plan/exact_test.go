package plan

import (
	"slices"
	"testing"

	"github.com/gridless-pde/gridless/internal/problem"
)

func TestTrialFormsHoldTheirConditionsWithAnyWeights(t *testing.T) {
	type defects map[string]problem.Bound
	for _, c := range []struct {
		name, text string
		zero       defects
	}{
		{"driven ends", `
domain: {x: [0, 1], t: [0, 1]}
equations: [u_t - u_xx = (1 - x)*cos(t) + x]
conditions: {x = 0: u = 2 + sin(t), x = 1: u = 3 + t, t = 0: u = 2 + x + sin(pi*x)}`,
			defects{"u - 2 - sin(t)": pin(0, 0), "u - 3 - t": pin(0, 1), "u - 2 - x - sin(pi*x)": pin(1, 0)}},
		{"initial velocity", `
domain: {x: [0, 2], t: [0, 1]}
equations: [u_tt = 9*u_xx]
conditions: {boundary: u = 0, t = 0: [u_t = 2*sin(pi*x), u = sin(pi*x/2)]}`,
			defects{"u": pin(0, 0), "-u": pin(0, 2), "u - sin(pi*x/2)": pin(1, 0), "u_t - 2*sin(pi*x)": pin(1, 0)}},
		{"clamped beam", `
domain: {x: [1, 4]}
equations: [u_xxxx = 1]
conditions: {x = 1: [u = 1, u_x = -2], x = 4: [u = 3, 2*u_x = 1]}`,
			defects{"u - 1": pin(0, 1), "u_x + 2": pin(0, 1), "u - 3": pin(0, 4), "u_x - 0.5": pin(0, 4)}},
		{"initial acceleration", `
domain: {t: [2, 5]}
equations: [u_ttt = -u]
conditions: {t = 2: [u = 1, u_t = 2, u_tt = -3]}`,
			defects{"u - 1": pin(0, 2), "u_t - 2": pin(0, 2), "u_tt + 3": pin(0, 2)}},
		{"clamped plate", `
domain: {x: [0, 1], y: [0, 2]}
equations: [lap(lap(u)) = 1]
conditions: {boundary: [u = 0, dn(u) = 0]}`,
			defects{"u": pin(0, 1), "-u": pin(1, 0), "u_x": pin(0, 0), "-u_x": pin(0, 1), "u_y": pin(1, 0), "-u_y": pin(1, 2)}},
		{"three dimensions", `
domain: {x: [0, 1], y: [-1, 1], z: [2, 3]}
define: {g: exp(x*y)*cos(z + x)}
equations: [lap(u) = 1]
conditions: {boundary: u = g}`,
			defects{"u - g": pin(0, 0), "g - u": pin(0, 1), "(u - g)": pin(1, -1), "(g - u)": pin(1, 1), "-g + u": pin(2, 2), "-u + g": pin(2, 3)}},
		{"terminal value and rate", `
domain: {x: {range: [0, 2*pi], periodic: true}, t: [0, 3]}
equations: [u_tt = u_xx]
conditions: {t = 3: [u = cos(x), u_t = 1 + sin(x)]}`,
			defects{"u - cos(x)": pin(1, 3), "u_t - 1 - sin(x)": pin(1, 3)}},
		{"two unknowns, a guess and a parameter", `
domain: {t: [0, 2]}
parameters: {k: [1, 2]}
unknowns: {u: {guess: cos(t) + 4}, v: {}}
equations: [u_t = v, v_t = -k*u]
conditions: {t = 0: u = k, t = 2: v = 1/k}`,
			defects{"u - k": pin(0, 0), "v - 1/k": pin(0, 2)}},
	} {
		t.Run(c.name, func(t *testing.T) {
			pl := planFor(t, c.text, "train.conditions=exact")
			s, other := randomSolution(pl, pl.Start, 1), randomSolution(pl, pl.Start, 0.5)
			for defect, side := range c.zero {
				if worst := largest(s.values(defect, side)); !(worst < 1e-12) {
					t.Errorf("%s is up to %.2g on %v", defect, worst, side)
				}
			}
			if len(s.Terms) != 1 || len(s.Exact) != len(pl.Problem.Terms)-1 {
				t.Errorf("the loss has %d terms, and the exact places are %v", len(s.Terms), s.Exact)
			}
			if slices.Equal(s.values("u"), other.values("u")) {
				t.Error("the weights do not change the solution")
			}
		})
	}
}

func TestConditionsThatCannotBeBuiltInStayInTheLoss(t *testing.T) {
	const (
		rod  = "domain: {x: [0, 1], t: [0, 1]}\nequations: [u_t = u_xx]\nconditions:\n"
		ring = "domain: {x: {range: [0, 1], periodic: true}, t: [0, 1]}\nequations: [u_t = u_xx]\nconditions:\n"
		ends = "\n  boundary: u = 0"
		rest = "\n  x = 1: u = 0\n  t = 0: u = 0"
	)
	// The condition in question is on line 4.
	for _, c := range []struct{ name, text, place, cause string }{
		{"jump", rod + "  t = 0: u = if(0.3 < x < 0.6, 1, 0)" + ends, "t = 0", "a jump"},
		{"sign", rod + "  t = 0: u = x*(1 - x)*sign(x - 0.4)" + ends, "t = 0", "a jump"},
		{"kink", rod + "  t = 0: u = min(x, 1 - x)" + ends, "t = 0", "a kink"},
		{"kink written as a root", rod + "  t = 0: u = 0.5 - sqrt((x - 0.5)^2)" + ends, "t = 0", "a kink"},
		{"square root", rod + "  t = 0: u = sqrt(x)*(1 - x)" + ends, "t = 0", "an infinite slope"},
		{"fractional power", rod + "  x = 0: u = t^0.3" + rest, "x = 0", "an infinite slope"},
		{"values that do not join", ring + "  t = 0: u = x", "t = 0", "not smoothly periodic"},
		{"slopes that do not join", ring + "  t = 0: u = x*(1 - x)", "t = 0", "not smoothly periodic"},
		{"slope alone", rod + "  x = 0: u_x = 0" + rest, "x = 0", "only together with the value"},
		{"Robin", rod + "  x = 0: u_x = u" + rest, "x = 0", "does not set one unknown"},
		{"nonlinear", rod + "  x = 0: u^3 + u = t" + rest, "x = 0", "does not set one unknown"},
		{"inside", "domain: {x: [0, 1]}\nequations: [u_x = u]\nconditions:\n  x = 0.5: u = 1", "x = 0.5", "not one whole side"},
		{"corner", rod + "  x = 0: u = 1" + rest, "x = 0", "disagrees with another condition"},
		{"bound", "domain: {t: [0, 1]}\nequations: [u_t = -u]\nconditions:\n  t = 0: u = 1\nunknowns: [u > 0]", "t = 0", "a form or a bound"},
	} {
		t.Run(c.name, func(t *testing.T) {
			// Stages turn the search for fronts off, which would otherwise keep most of these in the loss as well.
			for _, recipe := range []string{"train.conditions=auto", "train.stages=[{optimizer: adam, steps: 1}]"} {
				pl := planFor(t, c.text, recipe)
				f := pl.Formulate(pl.Start)
				if slices.Contains(f.Exact, c.place) || !slices.ContainsFunc(f.Terms, func(term Term) bool { return term.Name == c.place }) {
					t.Errorf("with %s, %s is not in the loss; the exact places are %v", recipe, c.place, f.Exact)
				}
			}
			expectRefusal(t, read(t, c.text, "train.conditions=exact"), 4, c.cause)
		})
	}
}

func TestSmoothConditionsAreBuiltInUnlessPenaltyIsAsked(t *testing.T) {
	const text = "domain: {x: [0, 1], t: [0, 1]}\nequations: [u_t = u_xx]\nconditions: {t = 0: u = sin(pi*x/2), x = 0: u = 0, x = 1: u_x = 0}"
	for conditions, want := range map[string][]string{"auto": {"t = 0", "x = 0"}, "penalty": nil} {
		if got := planFor(t, text, "train.conditions="+conditions).Summary().Exact; !slices.Equal(got, want) {
			t.Errorf("with %s the exact places are %v, want %v", conditions, got, want)
		}
	}
}
