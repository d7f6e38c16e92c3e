package diffusion

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

// Switches names the functions with a kink or a jump that a trial form can round off.
var Switches = []string{"min", "max", "abs", "sign", "<", "<=", "if"}

var everywhereSmooth = []string{"sin", "cos", "sinh", "cosh", "tanh", "sech", "exp", "erf", "erfc", "atan", "besselj"}

// span holds all values of a formula.
type span struct{ lo, hi float64 }

var anything = span{math.Inf(-1), math.Inf(1)}

func (s span) times(t span) span {
	products := []float64{s.lo * t.lo, s.lo * t.hi, s.hi * t.lo, s.hi * t.hi}
	for i, product := range products {
		if math.IsNaN(product) { // zero times infinity
			products[i] = 0
		}
	}
	both := span{slices.Min(products), slices.Max(products)}
	if s.lo > 0 && t.lo > 0 {
		both.lo = max(both.lo, math.SmallestNonzeroFloat64)
	}
	return both
}

// IsSmooth reports whether a formula of the axes is sure to have all derivatives wherever paths go, apart from
// the calls that it is allowed. A residual is blind to a kink, a jump or a pole in a trial form.
func (e *Equation) IsSmooth(formula *expr.Node, allowed ...string) bool {
	spans := map[*expr.Node]span{}
	for _, n := range expr.Sorted([]*expr.Node{formula}, nil) {
		var a, b span
		if len(n.Args) > 0 {
			a, b = spans[n.Args[0]], spans[n.Args[len(n.Args)-1]]
		}
		s := anything
		switch n.Kind {
		case expr.Const:
			s = span{n.Value, n.Value}
		case expr.Axis:
			if s.lo, s.hi = e.Axes[n.Index].Limits(); e.Axes[n.Index].Around > e.Origins[n.Index] {
				s.lo = max(s.lo, math.Nextafter(e.Origins[n.Index], s.hi))
			}
		case expr.Scale:
			s = a.times(span{n.Value, n.Value})
		case expr.Add:
			s = span{a.lo + b.lo, a.hi + b.hi}
		case expr.Mul:
			if s = a.times(b); n.Args[0] == n.Args[1] {
				s.lo = max(s.lo, 0)
			}
		case expr.Div:
			if b.lo <= 0 && b.hi >= 0 {
				return false
			}
			s = a.times(span{1 / b.hi, 1 / b.lo})
		case expr.Call:
			var smooth bool
			if s, smooth = spanOfCall(n.Func.Name, a); !smooth && !slices.Contains(allowed, n.Func.Name) {
				return false
			}
		}
		spans[n] = s
	}
	return true
}

// spanOfCall returns that of a function, given its first argument's, and whether it is smooth there.
func spanOfCall(name string, a span) (s span, smooth bool) {
	positive := span{math.SmallestNonzeroFloat64, math.Inf(1)}
	switch name {
	case "log", "log10":
		return anything, a.lo > 0
	case "sqrt", "^":
		return positive, a.lo > 0
	case "exp", "cosh", "sech", "erfc":
		return positive, true
	case "sin", "cos", "tanh", "erf":
		return span{-1, 1}, true
	}
	return anything, slices.Contains(everywhereSmooth, name)
}
