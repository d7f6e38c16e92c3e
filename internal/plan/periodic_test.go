package plan

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/expr"
)

const ring = "domain: {x: {range: [-1, 2], periodic: true}, t: [0, 1]}\ndefine: {a: 2*pi*x/3}\n"

func TestPeriodicSolutionsJoinInValueAndSlope(t *testing.T) {
	for _, c := range []struct {
		name, source, start, more string
		addsFeatures              bool
	}{
		{"smooth", "0", "sin(a)", "", false},
		{"many waves", "0", "sin(9*a)", "", false},
		{"jump", "0", "if(0.2 < x < 0.9, 1, 0)", "", true},
		{"kink", "0", "max(0, 0.3 - abs(x - 0.5))", "", true},
		{"curved jump", "0", "sign(sin(a) - 0.3)", "", true},
		{"jump at the seam", "0", "x", "", true},
		{"kink at the seam", "0", "(x + 1)*(2 - x)", "", true},
		{"periodic pulse", "exp(-4000*sin(a/2 - 0.4)^2)", "0", "", true},
		{"pulse that is not periodic", "exp(-4000*(x - 0.4)^2)", "0", "", false},
		{"guess and bound", "0", "2 + sin(a)", "unknowns: {u: {min: 0, guess: 2 + cos(a)}}", false},
		{"form", "0", "sin(a)", "unknowns: {u: {form: sin(a) + t*net}}", false},
		{"own feature", "0", "sin(a)", "network: {features: [cos(2*a - t)]}", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			pl := planFor(t, ring+"equations:\n  - u_t = 0.1*u_xx + "+c.source+"\nconditions:\n  t = 0: u = "+c.start+"\n"+c.more)
			s := randomSolution(pl, pl.Start, 0.5)
			alongX := slices.DeleteFunc(slices.Clone(s.Ansatz.Calls[0].Inputs), func(input *expr.Node) bool {
				return !slices.ContainsFunc(expr.Leaves(expr.Axis, input), func(axis *expr.Node) bool { return axis.Index == 0 })
			})
			if features := len(alongX) - 2; (features > 0) != c.addsFeatures {
				t.Errorf("the network has %d inputs along x beside its cosine and sine", features)
			}
			for _, name := range []string{"u", "u_x"} {
				left, right := s.values(name, pin(0, -1)), s.values(name, pin(0, 2))
				if gap := floats.Distance(left, right, math.Inf(1)); !(gap < 1e-10*min(1, largest(left))) {
					t.Errorf("%s is up to %.2g, and differs by %.2g across the seam", name, largest(left), gap)
				}
			}
		})
	}
}

func TestPartsThatBreakPeriodicityAreRefused(t *testing.T) {
	for _, c := range []struct{ line, cause string }{
		{"unknowns: {u: {guess: x}}", "the guess for u is not smoothly periodic"},
		{"unknowns: {u: {guess: (x + 1)*(2 - x)}}", "the guess for u is not smoothly periodic"},
		{"unknowns: {u: {form: sin(a) + t*x*net}}", "the form of u is not smoothly periodic"},
		{"network: {features: [sin(x)]}", "the feature sin(x) is not smoothly periodic"},
	} {
		t.Run(c.line, func(t *testing.T) {
			expectRefusal(t, read(t, ring+c.line+"\nequations: [u_t = u_xx]\nconditions: {t = 0: u = sin(a)}"), 3, c.cause)
		})
	}
}
