package tests

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/slow"
)

func TestNonlocalProblemsConvergeToTheirAnswers(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	for _, c := range []struct {
		name, text string
		want       answer
	}{
		{"memory", "domain: {t: [0, 3]}\nequations: ['u_t + 4*integral(u(t=s), s, 0, t) = 0']\nconditions: {t = 0: u = 1}",
			func(p []float64) float64 { return math.Cos(2 * p[0]) }},
		{"a mean fixes the constant", `
domain: {x: [0, 2], y: [0, 1]}
equations: [lap(u) = 0]
conditions: {x = 0: dn(u) = -(3*y + 1), x = 2: dn(u) = 5 + 3*y, y = 0: dn(u) = -(3*x + 2), y = 1: dn(u) = 3*x, domain: average(u) = 4.5}`,
			func(p []float64) float64 { x, y := p[0], p[1]; return x*x - y*y + 3*x*y + x + 2*y }},
		{"values from the other end", `
domain: {x: [0, 1]}
define: {f: u^2}
equations: [u_x = f(x=1 - x)*exp(3*x - 2)]
conditions: {x = 0: u + u_x(x=1) = 1 + exp(1)}`,
			func(p []float64) float64 { return math.Exp(p[0]) }},
		{"a shift across a periodic end", "domain: {x: {range: [0, 2*pi], periodic: true}, t: [0, 1]}\nequations: [u_t = u(x=x + pi/2)]\nconditions: {t = 0: u = sin(x)}",
			func(p []float64) float64 { return math.Sin(p[0] + p[1]) }},
		{"two delays, from a jump", "domain: {t: [0, 2]}\nequations: [u_t = u(t=t - 1.5) - 2*u(t=t - 1)]\nconditions: {t < 0: u = 0, t = 0: u = 1}",
			func(p []float64) float64 { return 1 - 2*max(p[0]-1, 0) + max(p[0]-1.5, 0) }},
		{"a pulse between the nodes", "domain: {x: [0, 1]}\nequations: [u = x + integral(exp(-((x - 0.3137)/1e-4)^2)*u)/(2e-4*sqrt(pi))]",
			func(p []float64) float64 { return p[0] + 0.3137 }},
		{"a fractional order above 1", "domain: {t: [1, 2]}\nequations: ['caputo(u, t, 1.6) = gamma(2.6)']\nconditions: {t = 1: [u = 1, u_t = -1]}",
			func(p []float64) float64 { return 2 - p[0] + math.Pow(p[0]-1, 1.6) }},
		{"a fractional Laplacian", "domain: {x: [-1, 1]}\nequations: ['fraclap(u, 0.8) = gamma(1.8)']\nconditions: {boundary: u = 0}",
			func(p []float64) float64 { return math.Pow(1-p[0]*p[0], 0.4) }},
	} {
		t.Run(c.name, func(t *testing.T) { solveTo(t, c.text, c.want) })
	}
}

func TestANormalisationFixesAnEigenvalue(t *testing.T) {
	const text = "domain: {x: [0, 3]}\nunknowns: [u]\nfit: {lam: 1}\nequations: [-u_xx = lam*u]\nconditions:\n  boundary: u = 0\n"
	r := must(Solve(t.Context(), must(Parse(text+"  domain: integral(u^2) = 1")), Options{Steps: 500, Threads: 1}))
	peak, lam := must(r.Model.Func("abs(u)")).At(1.5), r.Fit["lam"].Value
	if r.Status != Converged || len(r.Warnings) > 0 || math.Abs(peak/0.816497-1) > 1e-3 || math.Abs(lam/1.096623-1) > 1e-3 {
		t.Errorf("%s with lam = %v and the peak %v: %v", r.Status, lam, peak, r.Warnings)
	}
	if notes := must(must(Parse(text)).Check(Options{})).Plan.Notes; !slices.ContainsFunc(notes, func(note string) bool { return strings.HasPrefix(note, "zero meets") }) {
		t.Errorf("without the integral, the notes are %q", notes)
	}
}

// The first rule cannot follow this kernel, so the equation that training starts on has another solution.
func TestACoarseRuleIsRefinedOrCounted(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	const text = "domain: {x: [0, 1]}\nequations: ['u = 1 + x + 5*integral(cos(26*pi*s + x)*u(x=s), s, 0, 1) - 5*sin(x)/(26*pi)']\n"
	want := func(p []float64) float64 { return 1 + p[0] }
	solveTo(t, text, want)
	staged := strings.ReplaceAll(text, "26*pi", "44*pi") + "unknowns: [u]\ntrain: {stages: [{optimizer: gauss-newton, steps: 12}], points: 256}"
	r := must(Solve(t.Context(), must(Parse(staged)), Options{Threads: 1}))
	if relative, _ := trueError(r.Model, want); relative < 0.01 || r.EstimatedError["u"] < relative/3 || r.EstimatedError["u"] > 3*relative {
		t.Errorf("with a fixed rule the error is %.2g, and its estimate %.2g", relative, r.EstimatedError["u"])
	}
}

// expectOutputs wants each value near the truth, and no further from it than three times its error.
func expectOutputs(t *testing.T, r *Result, want map[string]float64, tolerance float64) {
	t.Helper()
	if r.Status != Converged || len(r.Outputs) != len(want) {
		t.Fatalf("%s with the outputs %v: %s", r.Status, r.Outputs, r.Reason)
	}
	for name, value := range want {
		if got := r.Outputs[name]; got.Error == nil || math.Abs(got.Value-value) > 3**got.Error || *got.Error > tolerance {
			t.Errorf("%s is %v ± %v, want %v", name, got.Value, figureOf(got.Error), value)
		}
	}
}

func figureOf(value *float64) any {
	if value == nil {
		return nil
	}
	return *value
}

// The values are by the method of steps, with a Runge-Kutta method of order 8.
func TestADelayIsCarriedThroughWindows(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	const text = "domain: {t: [0, 40]}\nunknowns: [u]\nequations: [u_t = 1.8*u*(1 - u(t=t - 1))]\nconditions: {t < 0: u = 0.1}\noutputs: [u(t=20), u(t=40)]"
	r := must(Solve(t.Context(), must(Parse(text)), Options{Steps: 3000, Threads: 1}))
	expectOutputs(t, r, map[string]float64{"u(t=20)": 1.06031783, "u(t=40)": 2.22221731}, 5e-3)
	var saved bytes.Buffer
	must(0, r.Model.Save(&saved))
	if windows := len(must(model.Load(bytes.NewReader(saved.Bytes()))).Pieces); windows < 2 {
		t.Fatalf("%d windows", windows)
	}
	m := must(ReadModel(&saved))
	delayed, u := must(m.Func("u(t=t - 20)")), must(m.Func("u"))
	if delayed.At(5) != 0.1 || math.Abs(delayed.At(39)-u.At(19)) > 1e-12 {
		t.Errorf("the delayed values are %v and %v, want 0.1 and %v", delayed.At(5), delayed.At(39), u.At(19))
	}
}

// The estimator's step happens to cross zero near this goal. The steps suffice for one pass through time.
func TestAGoalHoldsThroughWindows(t *testing.T) {
	slow.Test(t)
	const text = "domain: {t: [0, 30]}\nunknowns: [u]\nequations: [u_t = 1.8*u*(1 - u(t=t - 1))]\nconditions: {t < 0: u = 0.1}\n"
	r := must(Solve(t.Context(), must(Parse(text+"outputs: [u(t=20)]\ntrain: {goal: u(t=20), tolerance: 3e-5}")), Options{Steps: 165, Threads: 1}))
	got := r.Outputs["u(t=20)"]
	if miss := math.Abs(got.Value - 1.06031783); got.Error == nil || miss > 3**got.Error || r.Status == Converged && miss > 3e-5*got.Value {
		t.Errorf("%s with the error %.2g, estimated as %v", r.Status, miss, figureOf(got.Error))
	}
}

// One network slides to zero here. The values are by the product trapezoidal rule, with 6,000 steps.
func TestAFractionalMemoryIsCarriedThroughWindows(t *testing.T) {
	slow.Test(t)
	const text = "domain: {t: [0, 60]}\nunknowns: [u]\nequations: ['caputo(u, t, 0.8) = u*(1 - u)']\nconditions: {t = 0: u = 0.001}"
	r := must(Solve(t.Context(), must(Parse(text)), Options{Steps: 1000}))
	if u := must(r.Model.Func("u")); r.Status != Converged || math.Abs(u.At(8)-0.66689) > 1e-3 || math.Abs(u.At(60)-0.99046) > 1e-3 {
		t.Errorf("%s with the values %v and %v: %s", r.Status, u.At(8), u.At(60), r.Reason)
	}
}

func TestOutputsOnAShape(t *testing.T) {
	t.Parallel()
	r := must(Solve(t.Context(), must(Parse(`
shapes: {plate: "box([-2, -1.5], [2, 1.5])", hole: "disk([0, 0], 0.5)"}
domain: {"x, y": plate - hole}
define: {exact: x*(1 + 0.25/(x^2 + y^2)), force: "integral(u*normal, on=hole)", flow: "integral(u_x, on=x = 1)"}
unknowns: [u]
equations: [lap(u) = 0]
conditions: {hole: dn(u) = 0, plate: dn(u) = dn(exact), domain: average(u) = 0}
outputs: [force, flow]`)), Options{Steps: 500, Threads: 1}))
	expectOutputs(t, r, map[string]float64{"force[1]": -math.Pi / 2, "force[2]": 0, "flow": 3 - 0.75/3.25}, 5e-3)
	for text, want := range map[string]float64{
		"integral(1)": 12 - math.Pi/4, "integral(1, on=boundary)": 14 + math.Pi, "integral(x^2)": 16 - math.Pi/64, "integral(1, over=y)": 2.2,
	} {
		if got := must(r.Model.Func(text)).At(0.3, 1); math.Abs(got/want-1) > 1e-6 {
			t.Errorf("%s is %v, want %v", text, got, want)
		}
	}
}

func TestIntegralsOverAShapeThatChanges(t *testing.T) {
	m := must(Solve(t.Context(), must(Parse(`
parameters: {r: [0.2, 0.6]}
shapes: {outer: "disk([0, 0], 1)", hole: "disk([0, 0], r)"}
domain: {"x, y": outer - hole}
unknowns: [u]
equations: [lap(u) = 0]
conditions: {hole: u = 1, outer: u = 0}`)), Options{Steps: 1, Threads: 1})).Model
	c, got := must(m.Columns("integral(dn(x^2 + y^2), on=hole)")), make([]float64, 1)
	for _, r := range []float64{0.2, 0.37, 0.6} {
		if err := c.Eval(got, []float64{0.8, 0, r}); err != nil || math.Abs(got[0]+4*math.Pi*r*r) > 1e-8 {
			t.Errorf("at the radius %v: got %v, want %v (%v)", r, got[0], -4*math.Pi*r*r, err)
		}
	}
}

func TestAGoalTakesThePlaceOfTheUnknowns(t *testing.T) {
	const text = `
domain: {x: [0, 1], t: [0, 1]}
unknowns: [u]
define: {flux: u_x(x=0), heat: integral(u)}
equations: [u_t = 0.1*u_xx]
conditions: {boundary: u = 0, t = 0: u = sin(pi*x)}
outputs: [flux(t=1), heat]
train: {goal: flux(t=1), tolerance: 1e-5}`
	folder, decay := t.TempDir(), math.Exp(-0.1*math.Pi*math.Pi)
	r := must(Solve(t.Context(), must(Parse(text)), Options{Steps: 500, Threads: 1, Output: folder}))
	expectOutputs(t, r, map[string]float64{"flux(t=1)": math.Pi * decay}, 1.2e-5)
	if !(r.GoalError > 0 && r.GoalError < 1e-5) || !strings.Contains(r.Reason, "of the goal flux(t=1) is below") {
		t.Errorf("the goal's error is %v: %s", r.GoalError, r.Reason)
	}
	if table := must(os.ReadFile(filepath.Join(folder, "solution.csv"))); !bytes.HasPrefix(table, []byte("x,t,u,heat\n")) {
		t.Errorf("solution.csv starts with %.20q", table)
	}
	heat, beside := must(r.Model.Func("heat")), must(r.Model.Func("u(x=x + 0.5)"))
	if got := heat.At(0.2, 1); math.Abs(got-2/math.Pi*decay) > 1e-4 || !math.IsNaN(beside.At(0.7, 1)) || math.IsNaN(beside.At(0.3, 1)) {
		t.Errorf("the heat is %v, and the values beside are %v and %v", got, beside.At(0.7, 1), beside.At(0.3, 1))
	}
	if allocations := testing.AllocsPerRun(10, func() { heat.At(0.3, 0.4) }); allocations > 0 {
		t.Errorf("an integral allocates %v times", allocations)
	}
	if _, err := r.Model.Func("u(x=2)"); err == nil || !strings.Contains(err.Error(), "outside the domain") {
		t.Errorf("a place outside the domain gives %v", err)
	}
	if warnings := must(r.Model.Columns("integral(sign(sin(50/(s + 0.01))), s, 0, x)")).Warnings(); len(warnings) != 1 {
		t.Errorf("an integral that no rule resolves gives the warnings %q", warnings)
	}
}

func TestTheGPURefusesIntegralsByName(t *testing.T) {
	p := must(Parse("domain: {x: [0, 1]}\nunknowns: [u]\nequations: [u = x + integral(u)/2]"))
	if _, err := p.Check(Options{Device: "cuda"}); err == nil || !strings.Contains(err.Error(), "cannot run integrals") {
		t.Errorf("got %v", err)
	}
}
