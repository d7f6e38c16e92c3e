package expr

import (
	"cmp"
	"slices"
)

// Divergence is a formula written as the sum of Rest and, along each axis, the derivative of Under[axis].
type Divergence struct {
	Under map[int]*Node
	Rest  []*Node
}

// AsDivergence sorts the terms of n into those that are results of the derivations, times a
// factor with no field, and the rest. Adopt copies a part of n or of a derivation into g.
func (g *Graph) AsDivergence(n *Node, derivations []Derivation, adopt func(*Node) *Node) Divergence {
	typed := map[*Node]Derivation{}
	for _, d := range slices.Backward(derivations) {
		_, rest := Split(d.Result)
		typed[rest] = d
	}
	divergence := Divergence{Under: map[int]*Node{}}
	keep := func(term *Node) { divergence.Rest = append(divergence.Rest, term) }
	known := func(n *Node) bool { return !n.Uses(Field) }
	var collect func(n, factor *Node)
	collect = func(n, factor *Node) {
		literal, rest := Split(n)
		d, isTyped := typed[rest]
		switch scaled := g.Scale(literal, factor); {
		case !n.HasDerivative():
			keep(g.Mul(factor, adopt(n)))
		case isTyped && !factor.MayJumpAlong(d.Axis):
			own, _ := Split(d.Result)
			inner, outer := adopt(d.Of), g.Scale(1/own, scaled)
			divergence.Under[d.Axis] = g.Add(cmp.Or(divergence.Under[d.Axis], g.Const(0)), g.Mul(outer, inner))
			keep(g.Neg(g.Mul(g.Derivative(outer, d.Axis), inner)))
		case rest.Kind == Add:
			collect(rest.Args[0], scaled)
			collect(rest.Args[1], scaled)
		case rest.Kind == Mul && known(rest.Args[0]):
			collect(rest.Args[1], g.Mul(scaled, adopt(rest.Args[0])))
		case rest.Kind == Mul && known(rest.Args[1]):
			collect(rest.Args[0], g.Mul(scaled, adopt(rest.Args[1])))
		case rest.Kind == Div && known(rest.Args[1]):
			collect(rest.Args[0], g.Div(scaled, adopt(rest.Args[1])))
		default:
			keep(g.Mul(factor, adopt(n)))
		}
	}
	collect(n, g.Const(1))
	return divergence
}

// HasDerivative reports whether n holds a derivative of a field.
func (n *Node) HasDerivative() bool {
	return slices.ContainsFunc(Leaves(Field, n), func(leaf *Node) bool { return leaf.Order != "" })
}

// TestsOfFields returns the comparisons and signs in some formulas that depend on a field.
func TestsOfFields(formulas ...*Node) []*Node {
	return slices.DeleteFunc(Sorted(formulas, nil), func(n *Node) bool {
		return n.Kind != Call || !n.Uses(Field) || !slices.Contains([]string{"<", "<=", "sign"}, n.Func.Name)
	})
}

// MayJumpAlong reports whether n may jump along an axis, where its derivative would drop a delta.
func (n *Node) MayJumpAlong(axis int) bool {
	var switches, kinks, divides bool
	for _, part := range Sorted([]*Node{n}, nil) {
		if !part.IsLeaf() && part.MayVaryAlong(axis) {
			call := part.Kind == Call
			switches = switches || call && part.Func.Jumps && part.Func.Name != "if" // an if jumps where its test does
			kinks = kinks || call && part.Func.Name == "abs" && !part.Uses(Field)
			divides = divides || part.Kind == Div
		}
	}
	return switches || kinks && divides // as in x/abs(x)
}
