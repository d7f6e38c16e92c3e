package expr

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// Args holds the values of a function's arguments.
type Args = [MaxArgs]float64

// Function is a row of the table of functions.
type Function struct {
	Name  string
	Arity int
	// Help is empty for the functions that users cannot call by name.
	Help  string
	Value func(Args) float64
	// Partial returns the derivative of the call n by its i-th argument.
	// It is nil for a function that Differentiable rules out.
	Partial func(g *Graph, n *Node, i int) *Node
	// Batch stores the value at each of some points. Only what Graph.Recall takes has it.
	Batch func(values, points []float64)
	// Jumps marks a function whose value can jump, where its derivative drops a delta.
	Jumps bool
	// Table is set for an interpolant, which is in no table of functions, and By is the derivative of it.
	Table *Interpolant
	By    Order

	// branch rewrites a call as an if, so that only the branch taken is differentiated.
	branch func(g *Graph, args []*Node) (test, a, b *Node)
	// wholeOrder marks a family of functions that the first argument selects from.
	wholeOrder bool
}

// Differentiable reports whether f has a derivative by its i-th argument.
// Derivatives by other arguments come out as NaN.
func (f *Function) Differentiable(i int) bool {
	return f.branch != nil || f.Partial != nil && (i > 0 || !f.wholeOrder)
}

var (
	table                               []*Function
	pow, less, lessEqual, equal, choose *Function
)

// Functions returns the table.
func Functions() []*Function { return slices.Clone(table) }

// Lookup returns the function that has the name, or nil.
func Lookup(name string) *Function {
	for _, f := range table {
		if f.Name == name {
			return f
		}
	}
	return nil
}

func define(f Function) *Function {
	table = append(table, &f)
	return &f
}

// unary defines y = f(x) by its value and its slope.
func unary(name, help string, value func(float64) float64, slope func(g *Graph, x, y *Node) *Node) *Function {
	return define(Function{
		Name: name, Arity: 1, Help: help,
		Value:   func(a Args) float64 { return value(a[0]) },
		Partial: func(g *Graph, n *Node, _ int) *Node { return slope(g, n.Args[0], n) },
	})
}

func comparison(name string, holds func(a, b float64) bool) *Function {
	return define(Function{
		Name: name, Arity: 2, Jumps: true,
		Value: func(a Args) float64 {
			if holds(a[0], a[1]) {
				return 1
			}
			return 0
		},
		Partial: func(g *Graph, _ *Node, _ int) *Node { return g.Const(0) },
	})
}

// family defines f(n, x) for whole n.
func family(name, help string, value func(n int, x float64) float64, slope func(g *Graph, shifted func(by float64) *Node) *Node) {
	const highestOrder = 10000 // the cost of a value grows with the order
	define(Function{
		Name: name, Arity: 2, Help: help, wholeOrder: true,
		Value: func(a Args) float64 {
			if a[0] != math.Trunc(a[0]) || math.Abs(a[0]) > highestOrder {
				return math.NaN()
			}
			return value(int(a[0]), a[1])
		},
		Partial: func(g *Graph, n *Node, _ int) *Node {
			return slope(g, func(by float64) *Node { return g.Apply(n.Func, g.Add(n.Args[0], g.Const(by)), n.Args[1]) })
		},
	})
}

func (g *Graph) onePlus(sign float64, x *Node) *Node { return g.Add(g.Const(1), g.Scale(sign, x)) }
func (g *Graph) inverse(x *Node) *Node               { return g.Div(g.Const(1), x) }

// The order is that of the manual.
func init() {
	defineUnary()
	defineFamilies()
	defineBinary()
	defineSwitches()
	defineRiemann()
}

func defineUnary() {
	arcSlope := func(g *Graph, x, _ *Node) *Node { return g.inverse(g.Call("sqrt", g.onePlus(-1, g.Square(x)))) }
	erfSlope := func(g *Graph, x, _ *Node) *Node { return g.Scale(2/math.SqrtPi, g.Call("exp", g.Neg(g.Square(x)))) }

	unary("sin", "sine", math.Sin, func(g *Graph, x, _ *Node) *Node { return g.Call("cos", x) })
	unary("cos", "cosine", math.Cos, func(g *Graph, x, _ *Node) *Node { return g.Neg(g.Call("sin", x)) })
	unary("tan", "tangent", math.Tan, func(g *Graph, _, y *Node) *Node { return g.onePlus(1, g.Square(y)) })
	unary("asin", "inverse sine", math.Asin, arcSlope)
	unary("acos", "inverse cosine", math.Acos, func(g *Graph, x, y *Node) *Node { return g.Neg(arcSlope(g, x, y)) })
	unary("atan", "inverse tangent", math.Atan, func(g *Graph, x, _ *Node) *Node { return g.inverse(g.onePlus(1, g.Square(x))) })
	unary("sinh", "hyperbolic sine", math.Sinh, func(g *Graph, x, _ *Node) *Node { return g.Call("cosh", x) })
	unary("cosh", "hyperbolic cosine", math.Cosh, func(g *Graph, x, _ *Node) *Node { return g.Call("sinh", x) })
	unary("tanh", "hyperbolic tangent", math.Tanh, func(g *Graph, _, y *Node) *Node { return g.onePlus(-1, g.Square(y)) })
	unary("sech", "1/cosh", func(x float64) float64 { return 1 / math.Cosh(x) },
		func(g *Graph, x, y *Node) *Node { return g.Neg(g.Mul(y, g.Call("tanh", x))) })
	unary("exp", "exponential", math.Exp, func(_ *Graph, _, y *Node) *Node { return y })
	unary("log", "natural logarithm", math.Log, func(g *Graph, x, _ *Node) *Node { return g.inverse(x) })
	unary("log10", "logarithm to base 10", math.Log10, func(g *Graph, x, _ *Node) *Node { return g.Scale(1/math.Ln10, g.inverse(x)) })
	unary("sqrt", "square root", math.Sqrt, func(g *Graph, _, y *Node) *Node { return g.Scale(0.5, g.inverse(y)) })
	unary("abs", "absolute value", math.Abs, func(g *Graph, x, _ *Node) *Node { return g.Call("sign", x) })
	unary("sign", "-1, 0 or 1", sign, func(g *Graph, _, _ *Node) *Node { return g.Const(0) }).Jumps = true
	unary("erf", "error function", math.Erf, erfSlope)
	unary("erfc", "1 - erf", math.Erfc, func(g *Graph, x, y *Node) *Node { return g.Neg(erfSlope(g, x, y)) })
	unary("gamma", "gamma function", math.Gamma, func(g *Graph, x, y *Node) *Node { return g.Mul(y, g.Call("polygamma", g.Const(0), x)) })
}

func defineFamilies() {
	besselSlope := func(g *Graph, shifted func(float64) *Node) *Node { return g.Scale(0.5, g.Sub(shifted(-1), shifted(1))) }
	family("polygamma", "", polygamma, func(_ *Graph, shifted func(float64) *Node) *Node { return shifted(1) })
	family("besselj", "besselj(n, x): Bessel function of the first kind, of whole order n", math.Jn, besselSlope)
	family("bessely", "bessely(n, x): Bessel function of the second kind, of whole order n", math.Yn, besselSlope)
}

func defineBinary() {
	define(Function{
		Name: "atan2", Arity: 2, Help: "atan2(y, x): the angle of the point (x, y)",
		Value: func(a Args) float64 { return math.Atan2(a[0], a[1]) },
		Partial: func(g *Graph, n *Node, i int) *Node {
			y, x := n.Args[0], n.Args[1]
			return g.Div([]*Node{x, g.Neg(y)}[i], g.Add(g.Square(x), g.Square(y)))
		},
	})
	pow = define(Function{
		Name: "^", Arity: 2,
		Value: func(a Args) float64 { return math.Pow(a[0], a[1]) },
		Partial: func(g *Graph, n *Node, i int) *Node {
			base, power := n.Args[0], n.Args[1]
			if i == 0 {
				return g.Mul(power, g.Pow(base, g.Sub(power, g.Const(1))))
			}
			return g.If(n, g.Mul(n, g.Call("log", base)), g.Const(0))
		},
	})
}

// defineSwitches defines the functions that choose among their arguments, or compare them.
func defineSwitches() {
	define(Function{
		Name: "min", Arity: 2, Help: "the least of its arguments, or of one vector",
		Value:  func(a Args) float64 { return min(a[0], a[1]) },
		branch: func(g *Graph, x []*Node) (test, a, b *Node) { return g.Less(x[0], x[1]), x[0], x[1] },
	})
	define(Function{
		Name: "max", Arity: 2, Help: "the greatest of its arguments, or of one vector",
		Value:  func(a Args) float64 { return max(a[0], a[1]) },
		branch: func(g *Graph, x []*Node) (test, a, b *Node) { return g.Less(x[1], x[0]), x[0], x[1] },
	})
	// clip(u, lo, hi) trims a solution's own small error at a bound, so it keeps the slope of u.
	define(Function{
		Name: "clip", Arity: 3,
		Value:   func(a Args) float64 { return min(max(a[0], a[1]), a[2]) },
		Partial: func(g *Graph, _ *Node, i int) *Node { return g.Const([]float64{1, 0, 0}[i]) },
	})
	choose = define(Function{
		Name: "if", Arity: 3, Help: "if(test, a, b): a where the test holds, else b", Jumps: true,
		Value: func(a Args) float64 {
			if a[0] != 0 {
				return a[1]
			}
			return a[2]
		},
		branch: func(_ *Graph, x []*Node) (test, a, b *Node) { return x[0], x[1], x[2] },
	})
	less = comparison("<", func(a, b float64) bool { return a < b })
	lessEqual = comparison("<=", func(a, b float64) bool { return a <= b })
	equal = comparison("=", func(a, b float64) bool { return a == b })
}

func sign(x float64) float64 {
	if x == 0 || math.IsNaN(x) {
		return x
	}
	return math.Copysign(1, x)
}

func polygamma(n int, x float64) float64 {
	switch {
	case x <= 0 && x == math.Trunc(x) || x < -1e6 || n < 0: // gonum panics at a pole, and recurs up from a negative x
		return math.NaN()
	case n == 0:
		return mathext.Digamma(x)
	}
	return math.Pow(-1, float64(n+1)) * math.Gamma(float64(n+1)) * mathext.Zeta(float64(n+1), x)
}
