package problem_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/paths"
	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/syntax"
)

func expectPlaces(t *testing.T, err error) {
	mistakes, _ := err.(problem.Mistakes)
	if len(mistakes) == 0 {
		t.Fatalf("the error %#v has no place", err)
	}
	for _, m := range mistakes {
		if m.File == "" || m.Line < 1 || m.Column < 1 || m.Cause == "" || m.Remedy == "" {
			t.Fatalf("incomplete mistake %#v", m)
		}
	}
}

// outsidePath matches whatever may name a file outside testdata.
var outsidePath = regexp.MustCompile(`\.\.|[^\w)\]]/|\\`)

// A problem file gives mistakes with their places, or a whole plan.
func FuzzProblemFile(f *testing.F) {
	problem.AddCases(f)
	examples, _ := filepath.Glob("../../examples/*.yaml")
	for _, path := range examples {
		if text, err := os.ReadFile(path); err == nil && len(text) < 1000 {
			f.Add(string(text), "train.tolerance=1e-4")
		}
	}
	f.Fuzz(func(t *testing.T, text, overrides string) {
		if outsidePath.MatchString(text + overrides) {
			t.Skip()
		}
		p, err := problem.Read("p.yaml", []byte(text), "testdata", strings.FieldsFunc(overrides, func(r rune) bool { return r == '\n' }))
		if err != nil {
			expectPlaces(t, err)
			return
		}
		for _, term := range p.Terms {
			for _, e := range term.Equations {
				if !e.Residual.Uses(expr.Field) || e.Residual.Uses(expr.Input) {
					t.Fatalf("%s has the residual %s", term.Name, p.Print(e.Residual))
				}
			}
		}
		if _, err := p.Names.Number("0"); err != nil {
			t.Fatal("a model could not be opened again:", err)
		}
		summary, err := summarize(p)
		if err != nil {
			expectPlaces(t, err)
		} else if _, err := json.Marshal(summary); err != nil || summary.String() == "" {
			t.Fatalf("the plan %s is not finite: %v", summary, err)
		}
	})
}

func summarize(p *problem.Problem) (s plan.Summary, err error) {
	if along, err := paths.New(p); err != nil {
		return s, err
	} else if along != nil {
		return along.Summary(), nil
	}
	planned, err := plan.New(p)
	if err != nil {
		return s, err
	}
	return planned.Summary(), nil
}

// A formula gives mistakes with their places, or else prints as one with the same value.
func FuzzFormula(f *testing.F) {
	for _, text := range []string{
		"u_t + u*u_x - nu*lap(u)", "-x^-2^y/(3*x)*(1 - y)", "x² − 2×y ≥ 1 and not 0 < t <= 1 or x != y", "if(x < .5, sin(pi*x), 1e-3)",
		"dot(A, grad(u*v))[2] + trace(hess(f(x, v)))", "diff(exp(-x*y), x, 3) - dx(abs(u))", "div([u, v]/norm([x, y]))", "max(x, y, 1)^2 + atan2(y, x)",
		"integral(u*x, x)", "integral(u, on = x < 0.5 or y = 1)", "u(x = 0.5) + mean(v)", "abs(exp(i*x))", "outer([x, y], A[1]) + eye(2)", "tanh(x)**2/sqrt(1 + y)", "2x", `file("a")`,
	} {
		f.Add(text)
	}
	p, err := problem.Read("p.yaml", []byte(`{domain: {x: [0, 1], y: [0, 1], t: [0, 1]}, unknowns: [u, v], constants: {nu: 0.25, A: [[1, 2], [3, 4]]},
define: {"f(a, b)": a*b^2}, equations: [u_t = v, v_t = u], conditions: {t = 0: [u = 1, v = 0]}}`), "", nil)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "file") && outsidePath.MatchString(text) {
			t.Skip()
		}
		if tree, fault := syntax.Parse(text, 0); fault == nil && !strings.HasPrefix(text[tree.Start:], tree.Source) {
			t.Fatalf("%q is not at %d", tree.Source, tree.Start)
		}
		components, labels, err := p.Names.Expression(text)
		if err != nil {
			expectPlaces(t, err)
			return
		}
		if len(components) == 0 || len(labels) != len(components) {
			t.Fatalf("%d components have %d labels", len(components), len(labels))
		}
		printed := p.Print(components[0])
		if strings.HasSuffix(printed, "…") || !printsExactly(components[0]) {
			return
		}
		again, _, err := p.Names.Expression(printed)
		if err != nil {
			t.Fatalf("%s cannot be read again: %v", printed, err)
		}
		want, size := valueOf(components[0])
		if got, _ := valueOf(again[0]); math.Abs(got-want) > 1e-6*size*size {
			t.Fatalf("%s has the value %g, not %g", printed, got, want)
		}
	})
}

// printsExactly reports whether a formula is local and has no number of more than six digits.
func printsExactly(root *expr.Node) bool {
	return !root.IsNonlocal() && !slices.ContainsFunc(expr.Sorted([]*expr.Node{root}, nil), func(n *expr.Node) bool {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(n.Value, 'g', 6, 64), 64)
		return rounded != n.Value || math.IsInf(rounded, 0) || n.Kind == expr.Mean
	})
}

// valueOf also returns the size of the largest part, which bounds the rounding.
func valueOf(root *expr.Node) (value, size float64) {
	values := expr.NewTape(expr.Sorted([]*expr.Node{root}, nil)...).Eval(func(leaf *expr.Node) float64 {
		return 0.5 + 0.4*math.Sin(float64(1+leaf.Index+7*int(leaf.Kind)+31*leaf.Order.Len()))
	})
	return values[len(values)-1], max(1, slices.Max(values), -slices.Min(values))
}
