package problem

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gridless-pde/gridless/internal/document"
)

// lines joins the format for i from 1 to count; it may use i and i - 1.
func lines(count int, format string) string {
	var text strings.Builder
	for i := 1; i <= count; i++ {
		text.WriteString(strings.NewReplacer("{i}", fmt.Sprint(i), "{i-1}", fmt.Sprint(i-1)).Replace(format))
	}
	return text.String()
}

const manyDimensions = "domain: {x: {range: [0, 1], dim: 10000}, t: [0, 1]}\n"

// patience is far above the second that these inputs take, and far below what quadratic work on them would.
const patience = 15 * time.Second

func TestLimits(t *testing.T) {
	for name, c := range map[string]struct{ input, want string }{
		"file":                  {"title: " + strings.Repeat("a", document.MaxFileSize), "larger than 4 MiB"},
		"aliases":               {"constants:\n  a0: &a0 [1, 1]\n" + lines(60, "  a{i}: &a{i} [*a{i-1}, *a{i-1}]\n"), "aliases written out"},
		"nested lists":          {"title: " + strings.Repeat("[", 300) + strings.Repeat("]", 300), "nested more than 200"},
		"lists left open":       {"title: " + strings.Repeat("[", 100000), "nested more than 200"},
		"parentheses":           {"define:\n  a: " + strings.Repeat("(", 100000), "nested more than 200"},
		"long product":          {"define:\n  a: x" + strings.Repeat("*x", 100000), "nested more than 200"},
		"chain of definitions":  {"define:\n" + lines(5000, "  a{i-1}: a{i} + 1\n") + "  a5000: u", "nested more than 200"},
		"doubling functions":    {"define:\n  f60(s): sin(s)\n" + lines(60, "  f{i-1}(s): f{i}(f{i}(s))\n") + "  a: f0(u)", "2 million"},
		"doubling vectors":      {"define:\n  a0: [x, x]\n" + lines(60, "  a{i}: outer(a{i-1}, a{i-1})\n"), "indices"},
		"hess":                  {manyDimensions + "equations: [u_t = trace(hess(u))]", "2 million"},
		"biharmonic":            {manyDimensions + "equations: [u_t = lap(lap(u))]", "2 million"},
		"equations":             {"equations: [" + strings.Repeat("u, ", 1000) + "u]", "more than 1000 equations"},
		"matrix product":        {"define:\n  a: dot(eye(500) + x, eye(500) + x)", "2 million"},
		"dimensions":            {"domain: {x: {range: [0, 1], dim: 10001}, t: [0, 1]}", "from 1 to 10000"},
		"dimensions together":   {"domain: {x: {range: [0, 1], dim: 10000}, y: [0, 1], t: [0, 1]}", "more than 10000 dimensions"},
		"unknowns":              {"unknowns: [" + lines(1000, "v{i}, ") + "u]", "more than 1000 unknowns"},
		"faces":                 {"conditions:\n  " + lines(30, "(x < {i} or t < {i}) and ") + "t = 0: u = 0", "more than 1000 faces"},
		"points by dimensions":  {manyDimensions + "equations: [u_t = lap(u)]\ntrain: {points: 1e6}", "points cannot be"},
		"mistakes without end":  {"define:\n" + lines(5000, "  a{i}: b{i}\n"), "unknown name b1\n"},
		"mistakes on long line": {"define:\n  a: x" + lines(50000, " + b{i}"), "unknown name b1\n"},
	} {
		t.Run(name, func(t *testing.T) {
			start := time.Now()
			_, err := read(c.input)
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %.600v, want %q", err, c.want)
			} else if len(err.Error()) > 100_000 {
				t.Errorf("the report has %d bytes", len(err.Error()))
			}
			if took := time.Since(start); took > patience {
				t.Errorf("took %v", took)
			}
		})
	}
}

func TestLargeProblemsAreRead(t *testing.T) {
	for name, input := range map[string]string{
		"dimensions": manyDimensions + "equations: [u_t + lap(u) = sum(grad(u)^2) + lap(exp(-sum((x - t)^2)))]\n" +
			"conditions: {t = 1: u = log(1 + sum(x^2)), boundary: dn(u) = 0}",
		"shared definitions": "define:\n  a0: u\n" + lines(100, "  a{i}: sin(a{i-1})*cos(a{i-1})\n") + "equations: [u_t = u_xx + dx(a100)]",
		"long sum":           "equations:\n  - u_t = u_xx" + lines(5000, " + sin({i}*x)"),
		"unknowns": "domain: {t: [0, 1]}\nunknowns: [" + lines(999, "u{i}, ") + "u0]\nequations:\n  - u0_t = 1\n" + lines(999, "  - u{i}_t = sin(u{i-1})\n") +
			"conditions:\n  t = 0:\n" + lines(1000, "    - u{i-1} = {i}\n"),
		"order 12": "equations:\n  - u_t = diff(u^3*exp(u), x, 12)\nconditions:\n  t = 0: u = 0\n  boundary:\n" + lines(6, "    - diff(u, x, {i-1}) = 0\n"),
	} {
		t.Run(name, func(t *testing.T) {
			start := time.Now()
			if p := mustRead(t, input); len(p.Warnings) > 0 {
				t.Error(p.Warnings[0])
			}
			if took := time.Since(start); took > patience {
				t.Errorf("took %v", took)
			}
		})
	}
}
