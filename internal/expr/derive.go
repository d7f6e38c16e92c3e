package expr

import (
	"math"
	"slices"
)

// partial returns the derivative of the operation n by its i-th argument.
func (g *Graph) partial(n *Node, i int) *Node {
	switch n.Kind {
	case Scale:
		return g.Const(n.Value)
	case Add, Mean:
		return g.Const(1)
	case Moved, Recalled, Pin:
		return g.Const(0)
	case Mul:
		return n.Args[1-i]
	case Div:
		if i == 0 {
			return g.inverse(n.Args[1])
		}
		return g.Neg(g.Mul(n, g.inverse(n.Args[1])))
	}
	if !n.Func.Differentiable(i) {
		return g.Const(math.NaN())
	}
	return n.Func.Partial(g, n, i)
}

func isBranch(n *Node) bool { return n.Kind == Call && n.Func.branch != nil }

// chain applies the chain rule to the operation n, given the derivative of anything below it.
func (g *Graph) chain(n *Node, derive func(*Node) *Node) *Node {
	if isBranch(n) {
		test, a, b := n.Func.branch(g, n.Args)
		return g.If(test, derive(a), derive(b))
	}
	sum := g.Const(0)
	for i, arg := range n.Args {
		if d := derive(arg); !d.Is(0) {
			sum = g.Add(sum, g.Mul(g.partial(n, i), d))
		}
	}
	return sum
}

type derivative struct {
	of   *Node
	axis int
}

// Restrict makes a field's later derivatives 0 along all axes but the given ones.
func (g *Graph) Restrict(field int, axes []int) { g.restricted[field] = axes }

// Derivative returns the total derivative of n along an axis. Fields gain that
// axis in their order; slots and inputs are constant.
func (g *Graph) Derivative(n *Node, axis int) *Node {
	switch {
	case n.Kind == Field:
		if axes, restricted := g.restricted[n.Index]; restricted && !slices.Contains(axes, axis) {
			return g.Const(0)
		}
		return g.Field(n.Index, n.Order.With(axis))
	case !n.MayVaryAlong(axis):
		return g.Const(0)
	case n.Kind == Axis:
		return g.Const(1)
	case n.Kind == Moved:
		return g.movedDerivative(n, axis)
	case n.Kind == Mean:
		return g.mean(*n, g.Derivative(n.Args[0], axis))
	}
	key := derivative{n, axis}
	d := g.derivatives[key]
	if d == nil {
		d = g.chain(n, func(arg *Node) *Node { return g.Derivative(arg, axis) })
		g.derivatives[key] = d
	}
	return d
}

// Derivatives applies Derivative along each axis of the order.
func (g *Graph) Derivatives(n *Node, order Order) *Node {
	for _, axis := range order.Axes() {
		n = g.Derivative(n, axis)
	}
	return n
}
