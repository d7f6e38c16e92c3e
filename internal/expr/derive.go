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

// Adjoints differentiates in reverse: for each of the leaves it returns the sum
// over i of seeds[i] times the partial derivative of roots[i] by that leaf.
func (g *Graph) Adjoints(roots, seeds, leaves []*Node) []*Node {
	active := map[*Node]bool{}
	for _, leaf := range leaves {
		active[leaf] = true
	}
	nodes := Sorted(roots, nil)
	for _, n := range nodes {
		active[n] = active[n] || slices.ContainsFunc(n.Args, func(a *Node) bool { return active[a] })
	}

	zero := g.Const(0)
	adjoints := map[*Node]*Node{}
	send := func(to, amount *Node) {
		if sum := adjoints[to]; sum != nil {
			amount = g.Add(sum, amount)
		}
		adjoints[to] = amount
	}
	// Below a branch not taken the adjoint is 0 and a partial may be NaN, whose product must be 0.
	belowBranch := map[*Node]bool{}
	for i, root := range roots {
		send(root, seeds[i])
	}
	for _, n := range slices.Backward(nodes) {
		adjoint := adjoints[n]
		if adjoint == nil || !active[n] {
			continue
		}
		if isBranch(n) {
			test, a, b := n.Func.branch(g, n.Args)
			send(a, g.If(test, adjoint, zero))
			send(b, g.If(test, zero, adjoint))
			belowBranch[a], belowBranch[b] = true, true
			continue
		}
		for i, arg := range n.Args {
			if !active[arg] {
				continue
			}
			partial := g.partial(n, i)
			if n.Kind == Mul && n.Args[0] == n.Args[1] { // one amount for a square, not two
				if partial = g.Scale(2, partial); i == 1 {
					continue
				}
			}
			amount := g.Mul(adjoint, partial)
			if belowBranch[n] {
				belowBranch[arg] = true
				if partial.Kind != Const {
					amount = g.If(adjoint, amount, zero)
				}
			}
			send(arg, amount)
		}
	}

	result := make([]*Node, len(leaves))
	for i, leaf := range leaves {
		if result[i] = adjoints[leaf]; result[i] == nil {
			result[i] = zero
		}
	}
	return result
}

// Partials returns the partial derivative of n by each of the leaves.
func (g *Graph) Partials(n *Node, leaves []*Node) []*Node {
	return g.Adjoints([]*Node{n}, []*Node{g.Const(1)}, leaves)
}

// PartialBy returns the partial derivative of n by one leaf.
func (g *Graph) PartialBy(n, leaf *Node) *Node { return g.Partials(n, []*Node{leaf})[0] }
