package cusource

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/expr"
)

// calls holds the C of the functions that C does not know by the same name. R is the type of number.
var calls = map[string]string{
	"abs": "fabs(%s)", "gamma": "tgamma(%s)", "sech": "1 / cosh(%s)", "sign": "signOf(%s)", "^": "pow(%s, %s)",
	"min": "least(%s, %s)", "max": "greatest(%s, %s)", "clip": "least(greatest(%s, %s), %s)",
	"if": "%s != 0 ? %s : %s", "<": "R(%s < %s)", "<=": "R(%s <= %s)", "=": "R(%s == %s)",
	"besselj": "R(bessel<true>(%s, %s))", "bessely": "R(bessel<false>(%s, %s))",
	"atan2": "atan2(%s, %s)",
}

// knownToC lists the other functions that the device has.
var knownToC = strings.Fields("sin cos tan asin acos atan sinh cosh tanh exp log log10 sqrt erf erfc")

// text is source code that is being written.
type text struct {
	strings.Builder
	variables int
	// missing names a function that a formula needs and the device lacks.
	missing string
}

func (t *text) line(format string, args ...any) { fmt.Fprintf(t, format+"\n", args...) }

// formulas writes statements that compute the roots from the nodes that have names, and returns the roots' names.
func (t *text) formulas(roots []*expr.Node, names map[*expr.Node]string) []string {
	for _, n := range expr.Sorted(roots, func(n *expr.Node) bool { return names[n] != "" }) {
		switch {
		case names[n] != "":
		case n.Kind == expr.Const:
			names[n] = literal(n.Value)
		default:
			t.variables++
			names[n] = fmt.Sprint("v", t.variables)
			t.line("const R %s = %s;", names[n], t.operation(n, names))
		}
	}
	results := make([]string, len(roots))
	for i, root := range roots {
		results[i] = names[root]
	}
	return results
}

func (t *text) operation(n *expr.Node, names map[*expr.Node]string) string {
	args := make([]any, len(n.Args))
	for i, arg := range n.Args {
		args[i] = names[arg]
	}
	switch n.Kind {
	case expr.Scale:
		return fmt.Sprintf("%s * %s", literal(n.Value), args[0])
	case expr.Add:
		return fmt.Sprintf("%s + %s", args...)
	case expr.Mul:
		return fmt.Sprintf("%s * %s", args...)
	case expr.Div:
		return fmt.Sprintf("%s / %s", args...)
	}
	if slices.Contains(knownToC, n.Func.Name) {
		return fmt.Sprintf("%s(%s)", n.Func.Name, args[0])
	}
	format, ok := calls[n.Func.Name]
	if !ok {
		t.missing = n.Func.Name
		return ""
	}
	return fmt.Sprintf(format, args...)
}

func literal(value float64) string {
	switch {
	case math.IsNaN(value):
		return "R(notANumber())"
	case math.IsInf(value, 0):
		return fmt.Sprintf("R(%g * infinity())", math.Copysign(1, value))
	}
	return fmt.Sprintf("R(%g)", value)
}

func missingError(function string) error {
	switch function {
	case "":
		return nil
	case "polygamma":
		function = "a derivative of gamma"
	}
	return fmt.Errorf("the GPU cannot compute %s; use --device cpu", function)
}
