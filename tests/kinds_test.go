package tests

import (
	"bytes"
	"encoding/json"
	"math"
	"math/cmplx"
	"slices"
	"strings"
	"testing"

	. "github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/slow"
)

func solveText(t *testing.T, text string) *Result {
	t.Helper()
	const farMoreThanNeeded = 120
	return must(Solve(t.Context(), must(Parse(text)), Options{Steps: farMoreThanNeeded, Threads: 1}))
}

// solveToReference expects convergence to each reference within the default tolerance, and no estimate far below its error.
func solveToReference(t *testing.T, text string) *Result {
	t.Helper()
	r := solveText(t, text)
	if r.Status != Converged || len(r.Warnings) > 0 || len(r.Reference) == 0 {
		t.Fatalf("%s: %s %v", r.Status, r.Reason, r.Warnings)
	}
	for name, score := range r.Reference {
		if got := *score.RelativeL2; !(got < 1e-3 && got < 3*r.EstimatedError[name]+1e-5) {
			t.Errorf("the error of %s is %.2e, and its estimate %.2e", name, got, r.EstimatedError[name])
		}
	}
	return r
}

func reopened(m *Model) *Model {
	var file bytes.Buffer
	if err := m.Save(&file); err != nil {
		panic(err)
	}
	return must(ReadModel(&file))
}

func expectNear(t *testing.T, m *Model, expression string, want, within float64, point ...float64) {
	t.Helper()
	if got := must(m.Func(expression)).At(point...); !(math.Abs(got-want) <= within) {
		t.Errorf("%s at %v is %.7g, want %.7g", expression, point, got, want)
	}
}

func TestExtraConditionFixesATinyNumber(t *testing.T) {
	r := solveToReference(t, `
domain: {x: [0, 2e-4], t: [0, 20]}
unknowns: [c]
fit: {D > 0: 1e-8}
equations: [c_t = D*c_xx]
conditions: {boundary: c = 0, t = 0: c = 5*sin(pi*x/2e-4), t = 10 and x = 1e-4: c = 2.270204}
reference: {c: 5*exp(-0.0789568*t)*sin(pi*x/2e-4), D: 3.2e-10}`)
	var text bytes.Buffer
	var written struct {
		Fit map[string]map[string]*float64
	}
	if err := r.WriteJSON(&text); err != nil || json.Unmarshal(text.Bytes(), &written) != nil {
		t.Fatal(err, text.String())
	}
	if d := written.Fit["D"]; math.Abs(*d["value"]/3.2e-10-1) > 1e-3 || d["stderr"] != nil || !(*d["error"] < 3.2e-13) {
		t.Error(text.String())
	}
	m := reopened(r.Model)
	if expectNear(t, m, "D", r.Fit["D"].Value, 0, 1e-4, 5); !slices.Equal(m.Unknowns(), []string{"c"}) {
		t.Errorf("the unknowns are %v", m.Unknowns())
	}
}

func TestNumbersFarFromTheirGuesses(t *testing.T) {
	solveToReference(t, `
domain: {x: [0, 1]}
unknowns: [u]
fit: {q: 0, k: {min: 0, max: 9}}
equations: [u_xx + k*u = q]
conditions: {x = 0: [u = 0, u_x = 0], x = 1: [u = 1000*(1 - cos(2)), u_x = 2000*sin(2)]}
reference: {u: 1000*(1 - cos(2*x)), q: 4000, k: 4}`)
}

func TestNumberThatNothingFixesDoesNotConverge(t *testing.T) {
	p := must(Parse("domain: {t: [0, 1]}\nunknowns: [u]\nfit: {k: 1}\nequations: [u_t = -k*u]\nconditions: {t = 0: u = 1}"))
	if r := must(Solve(t.Context(), p, Options{Steps: 20, Threads: 1})); r.Status == Converged || !strings.Contains(r.Warnings[0], "no condition is left over to fix k") {
		t.Errorf("%s: %s %v", r.Status, r.Reason, r.Warnings)
	}
}

func TestEachExperimentHasItsOwnNumber(t *testing.T) {
	r := solveToReference(t, `
domain: {t: [0, 1]}
parameters: {run: {values: [slow, fast]}}
unknowns: [u]
fit: {k: {of: [run]}}
equations: [u_t = -k*u]
conditions:
  t = 0 and run = slow: u = 2
  t = 0 and run = fast: u = 1
  t = 1: u = if(run = fast, exp(-2), 2*exp(-0.5))
reference: {u: "if(run = fast, exp(-2*t), 2*exp(-t/2))"}`)
	if math.Abs(r.Fit["k[slow]"].Value-0.5) > 1e-3 || math.Abs(r.Fit["k[fast]"].Value-2) > 1e-3 {
		t.Errorf("%+v", r.Fit)
	}
	m := reopened(r.Model)
	if at := must(m.Points(Selection{At: "t=1,run=fast"})).Append(nil, 0, 1); at[1] != 2 || m.Contains(1, 1.5) || m.DefaultPoints().Len() != 2*101 {
		t.Errorf("fast is at %v, and the default grid has %d points", at, m.DefaultPoints().Len())
	}
}

func TestFieldOfFewerAxes(t *testing.T) {
	r := solveToReference(t, `
domain: {x: [0, 1], t: [0, 1]}
unknowns: {u: , f: {of: [x]}}
equations: [u_t = u_xx + f]
conditions: {t = 0 or boundary: u = 0, t = 1: u = (1 - exp(-pi^2))*sin(pi*x)}
reference: {u: (1 - exp(-pi^2*t))*sin(pi*x), f: pi^2*sin(pi*x)}`)
	expectNear(t, reopened(r.Model), "f_t", 0, 0, 0.3, 0.6)
}

func TestSevenComplexWavelengths(t *testing.T) {
	r := solveToReference(t, `
domain: {x: [0, 1]}
constants: {wave: 44*i}
unknowns: {u: {complex: true}}
equations: [u_xx + 44^2*u = 0]
conditions: {x = 0: u = 1, x = 1: u_x = wave*u}
reference: {u: exp(44*i*x)}`)
	m, parts := reopened(r.Model), make([]float64, 2)
	columns := must(m.Columns("u_x/wave"))
	if err := columns.Eval(parts, []float64{1}); err != nil || cmplx.Abs(complex(parts[0], parts[1])-(0.999843+0.017702i)) > 2e-3 {
		t.Errorf("%v are %v: %v", columns.Labels(), parts, err)
	}
	for i := range 101 {
		expectNear(t, m, "abs(u)", 1, 1e-2, float64(i)/100)
	}
	if _, err := m.Func("u"); !IsMistake(err) || !slices.Equal(m.Unknowns(), []string{"re(u)", "im(u)"}) || r.Reference["u"].Max == nil {
		t.Errorf("Func gives %v, and the unknowns are %v", err, m.Unknowns())
	}
}

func TestObstacles(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	for name, text := range map[string]string{
		"as a minimum, in SI units": `
domain: {x: [-2e-3, 2e-3]}
define: {s: 1000*x, a: 2 - sqrt(3)}
equations: ["min(-7e4*u_xx, u - 1e-6*(1 - s^2)) = 0"]
conditions: {boundary: u = 0}
reference: {u: "1e-6*if(abs(s) < a, 1 - s^2, 2*a*(2 - abs(s)))"}`,
		"as an inequality": `
domain: {x: [0, 1]}
equations: [u_xx = -8]
conditions: {boundary: u = 0, domain: u <= 0.3}
reference: {u: "0.3 - 4*max(abs(x - 0.5) - 0.5 + sqrt(0.3/4), 0)^2"}`,
	} {
		t.Run(name, func(t *testing.T) { solveToReference(t, "unknowns: [u]"+text) })
	}
}
