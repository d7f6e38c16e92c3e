package expr

import "slices"

// Measure is what a Mean is taken over. It does not change, so graphs share it.
type Measure struct {
	// Typical has a value for each variable. A Tape takes a mean at that one node, which gives its rough size.
	Typical []float64
	// Dimension is that of the set that the nodes lie in.
	Dimension int
	// Pointwise keeps a mean that is the same at all points on the rule of those that vary, whose errors it cancels.
	Pointwise bool
	// Rule returns about count nodes, each as its variables and then its weight. The weights add up to 1.
	Rule func(count int) []float64
}

// Count returns the size of a rule that is some steps finer than the first. Each halves the spacing in one or two dimensions.
func (m *Measure) Count(fineness int) int {
	return []int{16, 16, 100, 512}[min(m.Dimension, 3)] << (fineness * min(m.Dimension, 2))
}

// Variables returns new ones for a measure, for Mean to bind. Their Value tells them from all others.
func (g *Graph) Variables(m *Measure) []*Node { return g.variables(m, -float64(g.Len()+1)) }

func (g *Graph) variables(m *Measure, name float64) []*Node {
	variables := make([]*Node, len(m.Typical))
	for i := range variables {
		variables[i] = g.intern(Node{Kind: Variable, Measure: m, Index: i, Value: name})
	}
	return variables
}

// Mean returns the mean of body as the variables range over their measure.
// It renames them after the depth of the means within, so that equal means are one node.
func (g *Graph) Mean(variables []*Node, body *Node) *Node {
	own := Node{Kind: Mean, Measure: variables[0].Measure, Value: 1}
	for _, inner := range Leaves(Mean, body) {
		own.Value = max(own.Value, inner.Value+1)
	}
	return g.mean(own, g.bind(variables[0], body, g.variables(own.Measure, own.Value)))
}

func (g *Graph) mean(n Node, body *Node) *Node {
	if !slices.ContainsFunc(Leaves(Variable, body), n.sharesVariables) {
		return body
	}
	factor, rest := Split(body)
	return g.Scale(factor, g.intern(Node{Kind: Mean, Measure: n.Measure, Value: n.Value, Index: n.Index}, rest))
}

// sharesVariables reports whether two means or variables belong together.
func (n *Node) sharesVariables(other *Node) bool {
	return n.Measure == other.Measure && n.Value == other.Value
}

// Integrand returns what a Mean averages, with the given formulas for its variables.
func (g *Graph) Integrand(mean *Node, values []*Node) *Node {
	return g.bind(mean, mean.Args[0], values)
}

func (g *Graph) bind(owner, body *Node, values []*Node) *Node {
	return g.RewriteOne(body, func(n *Node) *Node {
		switch {
		case n.Kind == Variable && n.sharesVariables(owner):
			return values[n.Index]
		case n.Kind == Mean && n.sharesVariables(owner):
			return g.Own(n)
		}
		return nil
	})
}

// Refined returns the formulas with the rule of each mean some steps finer.
func (g *Graph) Refined(formulas []*Node, steps int) []*Node {
	done := map[*Node]*Node{}
	var replace func(n *Node) *Node
	replace = func(n *Node) *Node {
		if n.Kind == Mean && done[n] == nil {
			finer := *n
			finer.Index += steps
			done[n] = g.mean(finer, g.Rewrite(n.Args, replace)[0])
		}
		return done[n]
	}
	return g.Rewrite(formulas, replace)
}

// Summed returns a formula with each mean, of which none holds another, written out as the sum over a rule of about count nodes.
func (g *Graph) Summed(formula *Node, count int) *Node {
	return g.RewriteOne(formula, func(n *Node) *Node {
		if n.Kind != Mean {
			return nil
		}
		var terms []*Node
		values := make([]*Node, len(n.Measure.Typical))
		for node := range slices.Chunk(n.Measure.Rule(count), len(values)+1) {
			for i := range values {
				values[i] = g.Const(node[i])
			}
			terms = append(terms, g.Scale(node[len(values)], g.Integrand(n, values)))
		}
		return g.Sum(terms...)
	})
}

// AtTypicalNodes returns the formulas with each free variable at its typical value, as partials by what lies within a mean need.
func (g *Graph) AtTypicalNodes(formulas []*Node) []*Node {
	return g.Rewrite(formulas, func(n *Node) *Node {
		if n.Kind == Variable {
			return g.Const(n.Measure.Typical[n.Index])
		}
		return nil
	})
}

// AtSomeNodes returns a part of a mean's integrand at some nodes that span its rule, or any other formula as it is.
func (g *Graph) AtSomeNodes(formula *Node) []*Node {
	const ruleSize, count = 256, 24
	means := Leaves(Mean, formula)
	free := slices.DeleteFunc(Leaves(Variable, formula), func(v *Node) bool { return slices.ContainsFunc(means, v.sharesVariables) })
	if len(free) == 0 {
		return []*Node{formula}
	}
	rules := map[*Measure][]float64{}
	for _, v := range free {
		if rules[v.Measure] == nil {
			rules[v.Measure] = v.Measure.Rule(ruleSize)
		}
	}
	var copies []*Node
	for i := range count {
		values := map[*Node]*Node{}
		for _, v := range free {
			rule, width := rules[v.Measure], len(v.Measure.Typical)+1
			values[v] = g.Const(rule[i*(len(rule)/width-1)/(count-1)*width+v.Index])
		}
		copies = append(copies, g.RewriteOne(formula, func(n *Node) *Node { return values[n] }))
	}
	return copies
}
