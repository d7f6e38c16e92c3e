package tests

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/slow"
)

// solveChecked expects a problem to converge under the default settings, with true errors against its references below the tolerance.
func solveChecked(t *testing.T, text string, overrides ...string) *Result {
	t.Helper()
	const farMoreThanNeeded = 150
	p, err := Parse(text, overrides...)
	if err != nil {
		t.Fatal(err)
	}
	r := must(Solve(t.Context(), p, Options{Steps: farMoreThanNeeded, Threads: 1}))
	if r.Status != Converged || len(r.Reference) == 0 {
		t.Fatalf("%s after %d steps, with %d references: %s", r.Status, r.Steps, len(r.Reference), r.Reason)
	}
	for name, score := range r.Reference {
		if !(*score.RelativeToVariation < 1e-3) {
			t.Errorf("the error of %s is %.2e, and was estimated as %.2e", name, *score.RelativeToVariation, r.EstimatedError[name])
		}
	}
	return r
}

func expectNoValue(t *testing.T, m *Model, expression string, point ...float64) {
	t.Helper()
	if got := must(m.Func(expression)).At(point...); !math.IsNaN(got) {
		t.Errorf("%s at %v is %g, but has no value there", expression, point, got)
	}
}

const plateWithHole = `
domain: {x, y: plate - hole}
shapes:
  plate: box([-2, -1.5], [2, 1.5])
  hole: disk([0, 0], 0.5)
define: {known: x*(1 + 0.25/(x^2 + y^2))}
unknowns: [u]
equations: [lap(u) = 0]
conditions: {hole: dn(u) = 0, elsewhere: u = known}
reference: {u: known}
`

func TestFlowPastAHole(t *testing.T) {
	// A curve has no formula for its normal, so its points carry it.
	for _, hole := range []string{"disk([0, 0], 0.5)", "curve([cos(s), sin(s)]/2, s, 2*pi, 0)"} {
		r := solveChecked(t, plateWithHole, "shapes.hole="+hole)
		if len(r.Warnings) > 0 {
			t.Error(r.Warnings)
		}
		m := reopened(r.Model)
		expectNear(t, m, "u", 1, 2e-3, 0.5, 0)
		expectNear(t, m, "u", 1.125, 2e-3, 1, 1)
		expectNoValue(t, m, "u_x", 0.49, 0)
		if m.Contains(0, 0) || !m.Contains(2, 1.5) || !m.Contains(0, 0.5-1e-7) {
			t.Errorf("with the hole %s, the model is wrong about what it contains", hole)
		}
	}
}

func TestPeriodicUnionHasNoInnerBoundary(t *testing.T) {
	const text = `
shapes: {a: "box([0, 0], [1, 1])", b: "box([1, 0], [3, 1])"}
unknowns: [u]
equations: [-lap(u) + u = (1 + 4*pi^2/9)*cos(2*pi*x/3) + 0.5*(1 + 16*pi^2/9)*sin(4*pi*x/3)]
conditions: {boundary: u_y = 0}
reference: {u: cos(2*pi*x/3) + 0.5*sin(4*pi*x/3)}
domain:
`
	r := solveChecked(t, text+"  x, y: {shape: a + b, periodic: [x]}")
	expectNear(t, r.Model, "u", 1.207107, 2e-3, 0.375, 0.5)
	for _, expression := range []string{"u", "u_x"} {
		expectNear(t, r.Model, expression, must(r.Model.Func(expression)).At(0, 0.3), 1e-10, 3, 0.3)
	}
	other := must(must(Parse(text + "  x, y: a + b\n  x: {periodic: true}")).Check(Options{}))
	if got, want := other.String(), must(r.Problem.Check(Options{})).String(); got != want || len(other.Terms) != 5 || len(other.Warnings) > 0 {
		t.Errorf("the second spelling gives\n%s%v\nand the first\n%s", got, other.Warnings, want)
	}
}

func TestCornersAndPureNeumann(t *testing.T) {
	t.Parallel()
	const text = `
domain: {x: [0, 2], y: [0, 1]}
unknowns: [u]
equations: [lap(u) = 0]
reference: {u: x^2 - y^2 + 3*x*y + x + 2*y}
conditions:
  x = 2: dn(u) = 5 + 3*y
  y = 0: dn(u) = -(3*x + 2)
  y = 1: dn(u) = 3*x
`
	const flux, mean = "  x = 0: dn(u) = -(3*y + 1)\n", "  domain: average(u) = 4.5\n"
	for _, rest := range []string{"  x = 0: u = 2*y - y^2\n", flux + mean} {
		r := solveChecked(t, text+rest)
		if expectNear(t, r.Model, "u", 13, 0.02, 2, 1); len(r.Warnings) > 0 {
			t.Error(r.Warnings)
		}
	}
	// The reference has the mean 4.5 and the solution 0, so this passes only if both are centred.
	if r := solveChecked(t, text+flux); !strings.Contains(fmt.Sprint(r.Warnings), "u is fixed only up to a constant") {
		t.Errorf("the warnings are %v", r.Warnings)
	}
	for _, rest := range []string{flux, flux + mean} {
		_, err := must(Parse(text+rest, "equations=[lap(u) = 1]")).Check(Options{})
		if !strings.Contains(fmt.Sprint(err), "the source integrates to 2, but the flux through the boundary to 0") {
			t.Errorf("got %v", err)
		}
	}
}

func TestFluxIsComparedWithTheSourceOnAShape(t *testing.T) {
	const text = "domain: {x, y: \"disk([0, 0], 1)\"}\nunknowns: [u]\nequations: [-div((1 + x^2 + y^2)*grad(u)) = 4]\nconditions: {boundary: dn(u) = %g}"
	if _, err := must(Parse(fmt.Sprintf(text, -1.0))).Check(Options{}); err != nil {
		t.Error(err)
	}
	if _, err := must(Parse(fmt.Sprintf(text, 1.0))).Check(Options{}); !strings.Contains(fmt.Sprint(err), "to -12.6, but the flux through the boundary to 12.6") {
		t.Errorf("got %v", err)
	}
}

func TestShapesOfEveryKind(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"an end that moves": `
domain: {x: "box([0], [1 + t])", t: [0, 1]}
equations: [u_t = u_xx]
conditions: {t = 0: u = exp(1 - x) - 1, x = 0: u = exp(1 + t) - 1, x = 1 + t: u = 0}
reference: {u: exp(1 + t - x) - 1}`,
		"places as equations": `
domain: {x, y: "(disk([0, 0], 2) - disk([0, 0], 1))*box([0, 0], [2, 2])"}
equations: [lap(u) = 0]
conditions: {x^2 + y^2 = 1: u = 0, x^2 + y^2 = 4: u = log(4), x = 0 or y = 0: dn(u) = 0}
reference: {u: log(x^2 + y^2)}`,
		"a section times a range": `
domain: {x, y: "ellipse([0, 0], [1, 0.6])", z: [0, 1]}
define: {known: x*y*z + x^2 - z^2}
equations: [lap(u) = 0]
conditions: {z = 0: u = known, z = 1: dn(u) = dn(known), elsewhere: dn(u) + u = dn(known) + known}
reference: {u: known}`,
		"a well a thousand times narrower than its field": `
domain: {x, y: field - well}
shapes: {field: "box([-1, -1], [1, 1])", well: "disk([0.2, 0], 0.001)"}
define: {s: ((x - 0.2)^2 + y^2)/0.001^2, known: log(s)/10 + y*(1 - 1/s)}
equations: [lap(u) = 0]
conditions: {well: u = 0, x = -1: u = known, elsewhere: dn(u) = dn(known)}
reference: {u: known}`,
	} {
		t.Run(name, func(t *testing.T) {
			if r := solveChecked(t, "unknowns: [u]"+text); len(r.Warnings) > 0 {
				t.Error(r.Warnings)
			}
		})
	}
}

func TestAModelKeepsTheShapeOfAFile(t *testing.T) {
	outline := filepath.Join(t.TempDir(), "outline.csv")
	must(0, os.WriteFile(outline, []byte("x,y\n0,0\n2,0\n0,1\n"), 0o644))
	text := must(Spec{
		Domain:     []Interval{{Name: "x, y", Shape: "wedge"}},
		Shapes:     map[string]string{"wedge": `file("` + filepath.ToSlash(outline) + `")`},
		Unknowns:   []string{"u"},
		Equations:  []string{"lap(u) = 0"},
		Conditions: map[string]any{"x = 0": "u = 1", "elsewhere": "dn(u) = dot(normal, vec(y, x))"},
		Reference:  Map{{Key: "u", Value: "1 + x*y"}},
	}.YAML())
	r := solveChecked(t, string(text))
	must(0, os.Remove(outline))
	m := reopened(r.Model)
	expectNear(t, m, "u", 1.5, 2e-3, 1, 0.5)
	expectNoValue(t, m, "u", 1, 0.51)
}

func TestDragOnACylinder(t *testing.T) {
	slow.Test(t)
	const drag = 5.5795
	r := must(Solve(t.Context(), example(t, "cylinder"), Options{Steps: 400}))
	if got := r.Outputs["drag"].Value; r.Status != Converged || !(math.Abs(got/drag-1) < 0.005) {
		t.Errorf("the drag coefficient is %g, want %g; %s", got, drag, r.Reason)
	}
}
