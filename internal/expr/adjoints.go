package expr

import (
	"cmp"
	"slices"
)

// Adjoints differentiates in reverse: for each of the leaves it returns the sum
// over i of seeds[i] times the partial derivative of roots[i] by that leaf.
func (g *Graph) Adjoints(roots, seeds, leaves []*Node) []*Node {
	r := reversal{g: g, active: map[*Node]bool{}, adjoints: map[*Node]*Node{}, belowBranch: map[*Node]bool{}}
	for _, leaf := range leaves {
		r.active[leaf] = true
	}
	nodes := Sorted(roots, nil)
	for _, n := range nodes {
		r.active[n] = r.active[n] || slices.ContainsFunc(n.Args, func(a *Node) bool { return r.active[a] })
	}
	r.zero = g.Const(0)
	for i, root := range roots {
		r.send(root, seeds[i])
	}
	for _, n := range slices.Backward(nodes) {
		if r.adjoints[n] != nil && r.active[n] {
			r.passDown(n)
		}
	}
	result := make([]*Node, len(leaves))
	for i, leaf := range leaves {
		result[i] = cmp.Or(r.adjoints[leaf], r.zero)
	}
	return result
}

// reversal is the state of Adjoints.
type reversal struct {
	g    *Graph
	zero *Node
	// active marks the nodes that depend on the leaves.
	active   map[*Node]bool
	adjoints map[*Node]*Node
	// Below a branch not taken the adjoint is 0 and a partial may be NaN, whose product must be 0.
	belowBranch map[*Node]bool
}

func (r *reversal) send(to, amount *Node) {
	if sum := r.adjoints[to]; sum != nil {
		amount = r.g.Add(sum, amount)
	}
	r.adjoints[to] = amount
}

// passDown sends the adjoint of an operation on to its arguments.
func (r *reversal) passDown(n *Node) {
	g, adjoint := r.g, r.adjoints[n]
	if isBranch(n) {
		test, a, b := n.Func.branch(g, n.Args)
		r.send(a, g.If(test, adjoint, r.zero))
		r.send(b, g.If(test, r.zero, adjoint))
		r.belowBranch[a], r.belowBranch[b] = true, true
		return
	}
	isSquare := n.Kind == Mul && n.Args[0] == n.Args[1] // which gets one amount, not two
	for i, arg := range n.Args {
		if !r.active[arg] || isSquare && i == 1 {
			continue
		}
		partial := g.partial(n, i)
		if isSquare {
			partial = g.Scale(2, partial)
		}
		amount := g.Mul(adjoint, partial)
		if r.belowBranch[n] {
			r.belowBranch[arg] = true
			if partial.Kind != Const {
				amount = g.If(adjoint, amount, r.zero)
			}
		}
		r.send(arg, amount)
	}
}

// Partials returns the partial derivative of n by each of the leaves.
func (g *Graph) Partials(n *Node, leaves []*Node) []*Node {
	return g.Adjoints([]*Node{n}, []*Node{g.Const(1)}, leaves)
}

// PartialBy returns the partial derivative of n by one leaf.
func (g *Graph) PartialBy(n, leaf *Node) *Node { return g.Partials(n, []*Node{leaf})[0] }
