package expr

import (
	"maps"
	"slices"
)

// Site says where a formula is taken in place of the point itself: it gives some axes a formula of that point.
type Site map[int]*Node

// IsNonlocal reports whether the value of n at a point depends on other points.
func (n *Node) IsNonlocal() bool { return n.Uses(Moved, Recalled, Mean) }

// Site returns that of a Moved or Recalled node.
func (n *Node) Site() Site { return siteOf(n.Args[len(n.Args)-1]) }

func siteOf(pin *Node) Site {
	site := Site{}
	for ; pin.Kind == Pin; pin = pin.Args[1] {
		site[pin.Index] = pin.Args[0]
	}
	return site
}

// pins lists the axes that a site does move, or returns nil if there is none.
func (g *Graph) pins(site Site) *Node {
	end := g.Const(0)
	list := end
	for _, axis := range slices.Backward(slices.Sorted(maps.Keys(site))) {
		if at := site[axis]; at.Kind != Axis || at.Index != axis {
			list = g.intern(Node{Kind: Pin, Index: axis}, at, list)
		}
	}
	if list == end {
		return nil
	}
	return list
}

// Move returns the formulas as they are at a site. Their fields become Moved nodes.
func (g *Graph) Move(site Site, formulas ...*Node) []*Node {
	var replace func(n *Node) *Node
	replace = func(n *Node) *Node {
		switch {
		case !n.Uses(Axis, Field):
			return n
		case n.Kind == Axis:
			return site[n.Index]
		case n.Kind == Field:
			return g.moved(n, site)
		case n.Kind == Moved:
			both := maps.Clone(site)
			for pin := n.Args[1]; pin.Kind == Pin; pin = pin.Args[1] {
				both[pin.Index] = g.Rewrite(pin.Args[:1], replace)[0]
			}
			return g.moved(n.Args[0], both)
		}
		return nil
	}
	return g.Rewrite(formulas, replace)
}

func (g *Graph) moved(field *Node, site Site) *Node {
	if axes, restricted := g.restricted[field.Index]; restricted {
		site = maps.Clone(site)
		maps.DeleteFunc(site, func(axis int, _ *Node) bool { return !slices.Contains(axes, axis) })
	}
	pins := g.pins(site)
	if pins == nil {
		return field
	}
	return g.intern(Node{Kind: Moved, Index: field.Index, Order: field.Order}, field, pins)
}

// Recall returns a known function, which has Batch, at the site of a Moved node. It cannot be moved or differentiated.
func (g *Graph) Recall(known *Function, moved *Node) *Node {
	return g.intern(Node{Kind: Recalled, Func: known}, moved.Args[1])
}

// movedDerivative applies the chain rule to a field at a site.
func (g *Graph) movedDerivative(n *Node, axis int) *Node {
	site := n.Site()
	slope := func(along int) *Node { return g.Move(site, g.Derivative(n.Args[0], along))[0] }
	var terms []*Node
	if site[axis] == nil {
		terms = append(terms, slope(axis))
	}
	for pin := n.Args[1]; pin.Kind == Pin; pin = pin.Args[1] {
		if rate := g.Derivative(pin.Args[0], axis); !rate.Is(0) {
			terms = append(terms, g.Mul(slope(pin.Index), rate))
		}
	}
	return g.Sum(terms...)
}

// States returns the values of fields that the roots use, here or at a site, in order of first use.
// Each has the Index and Order of its field, and Partials takes them as independent.
func States(roots ...*Node) []*Node {
	nodes := Sorted(roots, func(n *Node) bool { return !n.Uses(Field) || n.Kind == Moved })
	return slices.DeleteFunc(nodes, func(n *Node) bool { return n.Kind != Field && n.Kind != Moved })
}
