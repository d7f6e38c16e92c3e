package quadrature

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

// A fractional derivative takes the leading terms of its singular integral in closed form. What is
// left is mild, and it is split by linearity, so that a node needs the function's value alone.

// CaputoMeasure returns a new measure for Caputo.
func CaputoMeasure() *expr.Measure {
	m := onLine(graded)
	m.Pointwise = true
	return m
}

// Caputo returns the derivative of f along an axis from its start, for an order above 0 and up to 1.
// It integrates by parts, so that no steep rise of f can slip between the nodes.
func Caputo(g *expr.Graph, m *expr.Measure, f *expr.Node, axis int, start float64, order *expr.Node) *expr.Node {
	one, shares := g.Const(1), g.Variables(m)
	elapsed, rest := g.Sub(g.Axis(axis), g.Const(start)), g.Sub(one, order)
	at := func(time *expr.Node) *expr.Node { return g.Move(expr.Site{axis: time}, f)[0] }
	weighted := func(n *expr.Node) *expr.Node {
		return g.Mean(shares, g.Mul(n, g.Pow(shares[0], g.Neg(g.Add(one, order)))))
	}
	rise := g.Mul(elapsed, g.Derivative(f, axis))
	memory := g.Sum(
		g.Mul(f, weighted(one)),
		g.Neg(g.Mul(rise, weighted(shares[0]))),
		g.Neg(weighted(at(g.Add(g.Const(start), g.Mul(elapsed, shares[1]))))))
	sum := g.Sum(g.Mul(rest, g.Sub(f, at(g.Const(start)))), g.Mul(order, rise), g.Product(order, rest, memory))
	return g.Mul(sum, g.Div(g.Pow(elapsed, g.Neg(order)), g.Call("gamma", g.Add(one, rest))))
}

// LaplacianMeasure returns a new measure for Laplacian in one or two dimensions. Its variables
// are a share of the way to the boundary, which gathers there, its slope, and a direction.
func LaplacianMeasure(dimension int) *expr.Measure {
	m := &expr.Measure{Typical: []float64{0.6, 1.3, 0.8, 0.6}[:2+dimension], Dimension: dimension, Pointwise: true}
	m.Rule = func(count int) (rule []float64) {
		angles := 1
		if dimension == 2 {
			count = int(math.Sqrt(float64(count)))
			angles = count
		}
		nodes, weights := Gauss(count)
		for angle := range angles {
			sin, cos := math.Sincos(math.Pi * (float64(angle) + 0.25) / float64(angles))
			for i, x := range nodes {
				rule = append(rule, x*(2-x), 2*(1-x), 1)
				if dimension == 2 {
					rule = append(rule[:len(rule)-1], cos, sin)
				}
				rule = append(rule, weights[i]/float64(angles))
			}
		}
		return rule
	}
	return m
}

// Convex is a convex region of some axes.
type Convex struct {
	Axes []int
	// Reach returns how far the boundary is from the point in a direction.
	Reach func(direction []*expr.Node) *expr.Node
}

// Laplacian returns the integral fractional Laplacian of an order between 0 and 2, for an f that is zero outside the region.
// Along each line through the point, it pairs opposite nodes up to the nearer boundary, and goes on to the other in the logarithm.
func Laplacian(g *expr.Graph, m *expr.Measure, f *expr.Node, region Convex, order *expr.Node) *expr.Node {
	one, two, variables := g.Const(1), g.Const(2), g.Variables(m)
	share, slope, direction := variables[0], variables[1], variables[2:]
	if len(region.Axes) == 1 {
		direction = []*expr.Node{one}
	}
	opposite := slices.Clone(direction)
	for i, component := range direction {
		opposite[i] = g.Neg(component)
	}
	ahead, behind := region.Reach(direction), region.Reach(opposite)
	near, far := g.Call("min", ahead, behind), g.Call("max", ahead, behind)
	at := func(distance *expr.Node) *expr.Node {
		site := expr.Site{}
		for i, axis := range region.Axes {
			site[axis] = g.Add(g.Axis(axis), g.Mul(distance, direction[i]))
		}
		return g.Move(site, f)[0]
	}
	mean := func(n *expr.Node) *expr.Node { return g.Mean(variables, g.Mul(n, g.Pow(near, g.Neg(order)))) }
	kernel, logRatio := g.Mul(slope, g.Pow(share, g.Neg(g.Add(one, order)))), g.Call("log", g.Div(far, near))
	radius, further := g.Mul(near, share), g.Mul(logRatio, share)
	beyond := g.Product(g.If(g.Less(ahead, behind), g.Const(-1), one), near, g.Call("exp", further))
	terms := []*expr.Node{
		g.Scale(2, g.Mul(f, mean(g.Add(kernel, g.Div(one, order))))),
		g.Neg(mean(g.Add(
			g.Mul(kernel, g.Add(at(radius), at(g.Neg(radius)))),
			g.Product(slope, logRatio, g.Call("exp", g.Neg(g.Mul(order, further))), at(beyond))))),
	}
	// The rule's error for a parabola, which would rule all others, is made good.
	defect := g.Mul(g.Square(near), g.Sub(g.Mul(kernel, g.Square(share)), g.Div(one, g.Sub(two, order))))
	for i, a := range region.Axes {
		for j, b := range region.Axes {
			terms = append(terms, g.Mul(g.Derivatives(f, expr.OrderOf(a, b)), mean(g.Mul(defect, g.Mul(direction[i], direction[j])))))
		}
	}
	half, dimension := g.Scale(0.5, order), float64(len(region.Axes))
	// The directions of the plane fill an angle of pi, which cancels the power of pi in the usual constant.
	constant := g.Div(
		g.Product(half, g.Pow(two, order), g.Call("gamma", g.Add(g.Const(dimension/2), half))),
		g.Scale(math.Pow(math.Pi, 1-dimension/2), g.Call("gamma", g.Sub(one, half))))
	return g.Mul(constant, g.Sum(terms...))
}
