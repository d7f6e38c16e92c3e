package expr

import (
	"math"
	"slices"
)

// Kind tells what a node is.
type Kind uint8

// The kinds of node. Those up to Input are leaves.
const (
	Const    Kind = iota // Value
	Axis                 // the coordinate Index
	Slot                 // the number Index, which may change without recompiling
	Field                // the derivative Order of the function Index of the axes
	Variable             // the variable Index of Measure, within the Mean that has the same Value
	Input                // the placeholder Index, whose meaning its user decides
	Scale                // Value * Args[0]
	Add                  // Args[0] + Args[1]
	Mul                  // Args[0] * Args[1]
	Div                  // Args[0] / Args[1]
	Call                 // Func(Args...)
	Moved                // the field Args[0], whose Index and Order it repeats, at the site Args[1]
	Recalled             // Func at the site Args[0]
	Pin                  // part of a site: the axis Index is at Args[0], and Args[1] is the next Pin or else 0
	Mean                 // the mean of Args[0] over Measure, by a rule that is Index steps finer than the first
)

// Node is an immutable formula. Within one Graph, formulas that were built
// alike are the same pointer.
type Node struct {
	Kind    Kind
	Value   float64
	Index   int
	Order   Order
	Func    *Function
	Args    []*Node
	Measure *Measure

	id   int
	uses uint16 // a bit for each kind of node below
	// The axes below, which let a derivative skip most of a sum over many axes.
	axes axisCover
}

// Uses reports whether a node of one of the kinds occurs in n.
func (n *Node) Uses(kinds ...Kind) bool {
	return slices.ContainsFunc(kinds, func(k Kind) bool { return n.uses&(1<<k) != 0 })
}

// MayVaryAlong is a quick test that is false only if n is constant along the axis.
func (n *Node) MayVaryAlong(axis int) bool {
	return n.uses&(1<<Field) != 0 || n.axes.covers(axis)
}

// IsLeaf reports whether n has no arguments.
func (n *Node) IsLeaf() bool { return n.Kind <= Input }

// Is reports whether n is the literal value.
func (n *Node) Is(value float64) bool { return n.Kind == Const && n.Value == value }

// Calls reports whether n is a call of one of the functions.
func (n *Node) Calls(names ...string) bool {
	return n.Kind == Call && slices.Contains(names, n.Func.Name)
}

// IsPulseOrStep reports whether n calls a function that does all its changing near 0, or on one side of it.
func (n *Node) IsPulseOrStep() bool {
	return n.Calls("exp", "tanh", "sech", "cosh", "erf", "erfc", "atan")
}

// Graph builds nodes, and shares equal ones. Its methods take its own nodes
// only, except Rewrite, which also copies from other graphs. A Graph is not safe
// for concurrent use, but the nodes that it has built are.
type Graph struct {
	nodes       map[identity]*Node
	derivatives map[derivative]*Node
	// restricted holds the axes of the fields that do not vary along all.
	restricted map[int][]int
}

// MaxArgs is the most arguments that a function takes.
const MaxArgs = 8

type identity struct {
	kind  Kind
	args  [MaxArgs]int32
	bits  uint64
	order Order
	fn    *Function
	over  *Measure
}

// NewGraph returns an empty graph.
func NewGraph() *Graph {
	return &Graph{nodes: map[identity]*Node{}, derivatives: map[derivative]*Node{}, restricted: map[int][]int{}}
}

// Len returns the number of nodes built so far.
func (g *Graph) Len() int { return len(g.nodes) }

func (g *Graph) intern(n Node, args ...*Node) *Node {
	key := identity{kind: n.Kind, bits: math.Float64bits(n.Value) + uint64(n.Index), order: n.Order, fn: n.Func}
	if n.Measure != nil {
		key.bits, key.over, key.args[MaxArgs-1] = math.Float64bits(n.Value), n.Measure, int32(n.Index)
	}
	for i, a := range args {
		key.args[i] = int32(a.id)
	}
	if found := g.nodes[key]; found != nil {
		return found
	}
	made := new(Node)
	*made = n
	made.id, made.Args = len(g.nodes), slices.Clone(args)
	if n.Kind == Axis {
		made.axes = axisCover{{int32(n.Index), int32(n.Index) + 1}}
	}
	made.uses = 1 << n.Kind
	for _, a := range args {
		made.uses |= a.uses
		made.axes = made.axes.union(a.axes)
	}
	g.nodes[key] = made
	return made
}

// Const returns a literal.
func (g *Graph) Const(value float64) *Node {
	if value == 0 {
		value = 0 // not -0
	}
	return g.intern(Node{Kind: Const, Value: value})
}

// Axis returns a coordinate.
func (g *Graph) Axis(index int) *Node { return g.intern(Node{Kind: Axis, Index: index}) }

// Slot returns a number that is set at run time.
func (g *Graph) Slot(index int) *Node { return g.intern(Node{Kind: Slot, Index: index}) }

// Field returns a derivative of a function of the axes; the empty order gives its value.
func (g *Graph) Field(index int, order Order) *Node {
	return g.intern(Node{Kind: Field, Index: index, Order: order})
}

// Input returns a placeholder.
func (g *Graph) Input(index int) *Node { return g.intern(Node{Kind: Input, Index: index}) }

// Sorted returns the nodes that the roots are made of, each after its
// arguments. It does not look below a node for which stop, if given, is true.
func Sorted(roots []*Node, stop func(*Node) bool) []*Node {
	var sorted []*Node
	seen := map[*Node]bool{}
	var visit func(*Node)
	visit = func(n *Node) {
		if seen[n] {
			return
		}
		seen[n] = true
		if stop == nil || !stop(n) {
			for _, a := range n.Args {
				visit(a)
			}
		}
		sorted = append(sorted, n)
	}
	for _, root := range roots {
		visit(root)
	}
	return sorted
}

// Leaves returns the distinct leaves, or other nodes, of one kind in the roots, in order of first use.
func Leaves(kind Kind, roots ...*Node) []*Node {
	nodes := Sorted(roots, func(n *Node) bool { return !n.Uses(kind) })
	return slices.DeleteFunc(nodes, func(n *Node) bool { return n.Kind != kind })
}
