package expr

// Rewrite rebuilds the roots in g. Where replace, if given, returns a node of
// g, that node stands for the one it was asked about.
func (g *Graph) Rewrite(roots []*Node, replace func(*Node) *Node) []*Node {
	done := map[*Node]*Node{}
	var visit func(*Node) *Node
	visit = func(n *Node) *Node {
		made := done[n]
		if made == nil && replace != nil {
			made = replace(n)
		}
		if made == nil {
			args := make([]*Node, len(n.Args))
			for i, a := range n.Args {
				args[i] = visit(a)
			}
			made = g.Like(n, args...)
		}
		done[n] = made
		return made
	}
	rebuilt := make([]*Node, len(roots))
	for i, root := range roots {
		rebuilt[i] = visit(root)
	}
	return rebuilt
}

// RewriteOne is Rewrite for a single formula.
func (g *Graph) RewriteOne(n *Node, replace func(*Node) *Node) *Node {
	return g.Rewrite([]*Node{n}, replace)[0]
}

// FixSlots copies formulas with a number in place of each slot.
func (g *Graph) FixSlots(values []float64, formulas ...*Node) []*Node {
	return g.Rewrite(formulas, func(n *Node) *Node {
		if n.Kind == Slot {
			return g.Const(values[n.Index])
		}
		return nil
	})
}

// Own returns g's copy of a formula of any graph.
func (g *Graph) Own(n *Node) *Node { return g.RewriteOne(n, nil) }

// Replace rebuilds a formula in g with one node in place of another.
func (g *Graph) Replace(formula, old, with *Node) *Node {
	return g.RewriteOne(formula, func(n *Node) *Node {
		if n == old {
			return with
		}
		return nil
	})
}

// Substitute rebuilds a formula in g, and replaces each leaf of one kind for which with gives a node.
func (g *Graph) Substitute(formula *Node, kind Kind, with func(leaf *Node) *Node) *Node {
	return g.RewriteOne(formula, func(n *Node) *Node {
		if n.Kind == kind {
			return with(n)
		}
		return nil
	})
}

// WithoutFields returns a formula with all fields and their derivatives at 0.
func (g *Graph) WithoutFields(formula *Node) *Node {
	return g.Substitute(formula, Field, func(*Node) *Node { return g.Const(0) })
}

// Like returns the operation or leaf n with other arguments.
func (g *Graph) Like(n *Node, args ...*Node) *Node {
	switch n.Kind {
	case Scale:
		return g.Scale(n.Value, args[0])
	case Add:
		return g.Add(args[0], args[1])
	case Mul:
		return g.Mul(args[0], args[1])
	case Div:
		return g.Div(args[0], args[1])
	case Call:
		return g.Apply(n.Func, args...)
	case Moved:
		return g.Move(siteOf(args[1]), args[0])[0]
	case Mean:
		return g.mean(*n, args[0])
	}
	return g.intern(Node{Kind: n.Kind, Value: n.Value, Index: n.Index, Order: n.Order, Func: n.Func, Measure: n.Measure}, args...)
}
