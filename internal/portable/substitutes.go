package portable

import (
	"math"

	"github.com/gridless-pde/gridless/internal/expr"
)

// substitutes builds the functions that ONNX runtimes have in single precision at best, to the rounding of doubles.
var substitutes = map[string]func(g *expr.Graph, x []node) node{
	"clip":  func(g *expr.Graph, x []node) node { return g.Call("min", g.Call("max", x[0], x[1]), x[2]) },
	"cos":   func(g *expr.Graph, x []node) node { return g.Call("sin", g.Add(x[0], g.Const(math.Pi/2))) },
	"tan":   func(g *expr.Graph, x []node) node { return g.Div(g.Call("sin", x[0]), g.Call("cos", x[0])) },
	"sinh":  func(g *expr.Graph, x []node) node { return g.Mul(g.Call("tanh", x[0]), g.Call("cosh", x[0])) },
	"sech":  func(g *expr.Graph, x []node) node { return g.Div(g.Const(1), g.Call("cosh", x[0])) },
	"log10": func(g *expr.Graph, x []node) node { return g.Scale(1/math.Ln10, g.Call("log", x[0])) },
	"acos":  func(g *expr.Graph, x []node) node { return g.Sub(g.Const(math.Pi/2), g.Call("asin", x[0])) },
	"cosh": func(g *expr.Graph, x []node) node {
		return g.Scale(0.5, g.Add(g.Call("exp", x[0]), g.Call("exp", g.Neg(x[0]))))
	},
	"asin": func(g *expr.Graph, x []node) node {
		return g.Call("atan", g.Div(x[0], g.Call("sqrt", g.Mul(g.Sub(g.Const(1), x[0]), g.Add(g.Const(1), x[0])))))
	},
	"atan":  arcTangent,
	"atan2": angle,
	"erf": func(g *expr.Graph, x []node) node {
		near, tail, isNear := errorFunction(g, x[0])
		return g.If(isNear, near, g.Mul(g.Call("sign", x[0]), g.Sub(g.Const(1), tail)))
	},
	"erfc": func(g *expr.Graph, x []node) node {
		near, tail, isNear := errorFunction(g, x[0])
		return g.If(isNear, g.Sub(g.Const(1), near), g.If(g.Less(x[0], g.Const(0)), g.Sub(g.Const(2), tail), tail))
	},
}

// arcTangent halves the angle until its series is short.
func arcTangent(g *expr.Graph, args []node) node {
	const halvings, terms, huge = 3, 12, 1e100
	x, one := g.Call("clip", args[0], g.Const(-huge), g.Const(huge)), g.Const(1)
	for range halvings {
		x = g.Div(x, g.Add(one, g.Call("sqrt", g.Add(one, g.Square(x)))))
	}
	sum := g.Const(0)
	for k := terms - 1; k >= 0; k-- {
		sum = g.Sub(g.Const(1/float64(2*k+1)), g.Mul(g.Square(x), sum))
	}
	return g.Scale(1<<halvings, g.Mul(x, sum))
}

func angle(g *expr.Graph, args []node) node {
	y, x, zero := args[0], args[1], g.Const(0)
	turn := g.If(g.Less(x, zero), g.If(g.Less(y, zero), g.Const(-math.Pi), g.Const(math.Pi)), zero)
	return g.If(g.Equal(x, zero), g.Scale(math.Pi/2, g.Call("sign", y)), g.Add(g.Call("atan", g.Div(y, x)), turn))
}

// errorFunction returns erf(x) by a series that holds near zero, and erfc(|x|) by a continued fraction that holds elsewhere.
func errorFunction(g *expr.Graph, x node) (near, tail, isNear node) {
	const reach, seriesTerms, fractionTerms = 2, 32, 60
	size, square := g.Call("abs", x), g.Square(x)
	sum, fraction := g.Const(1), size
	for k := seriesTerms; k > 0; k-- {
		sum = g.Add(g.Const(1), g.Scale(2/float64(2*k+1), g.Mul(square, sum)))
	}
	for k := fractionTerms; k > 0; k-- {
		fraction = g.Add(size, g.Div(g.Const(float64(k)/2), fraction))
	}
	bell := g.Scale(1/math.SqrtPi, g.Call("exp", g.Neg(square)))
	return g.Scale(2, g.Mul(bell, g.Mul(x, sum))), g.Div(bell, fraction), g.Less(size, g.Const(reach))
}
