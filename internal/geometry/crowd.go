package geometry

import (
	"math"
	"slices"
)

// fewestIndexed is the size from which a crowd's index saves work.
const fewestIndexed = 8

// crowd finds those of some nodes that are near a box, so that a query of a shape with many parts asks only a few.
type crowd struct {
	nodes []*node
	// fixed has a facet across the bounds of each node that stays in place, with the node's index for its group. Loose lists the others.
	fixed *mesh
	loose []int
}

func (b *Body) newCrowd(nodes []*node) crowd {
	c := crowd{nodes: nodes, fixed: &mesh{}}
	var diagonals []facet
	for i, n := range nodes {
		if e := n.bounds(); len(nodes) < fewestIndexed || n.moves() || !(math.Abs(e.Size()) < largest) {
			c.loose = append(c.loose, i)
		} else {
			margin := Vec{1, 1, 1}.times(2 * b.gap)
			diagonals = append(diagonals, facet{[3]Vec{e.Lo.minus(margin), e.Hi.plus(margin), e.Hi}, int32(i)})
		}
	}
	if diagonals != nil {
		c.fixed = newMesh(b.Shape.dim, diagonals, nil)
	}
	return c
}

// any reports whether a node that may meet the box passes a test.
func (c *crowd) any(box *Extent, test func(i int, n *node) bool) (found bool) {
	for _, i := range c.loose {
		if test(i, c.nodes[i]) {
			return true
		}
	}
	c.fixed.near(*box, func(facet int) bool {
		i := int(c.fixed.facets[facet].group)
		found = test(i, c.nodes[i])
		return !found
	})
	return found
}

func (n *node) moves() bool { return n.varies || slices.ContainsFunc(n.parts, (*node).moves) }

// gather gives a node the first part and the others of the chain that it ends, as in a - b - c.
func (b *Body) gather(n *node) {
	if n.parts == nil {
		return
	}
	others := []*node{n.parts[1]}
	for n.first = n.parts[0]; n.shape.kind != kindIntersection && n.first.shape.kind == n.shape.kind; n.first = n.first.parts[0] {
		others = append(others, n.first.parts[1])
	}
	slices.Reverse(others)
	n.others = b.newCrowd(others)
	for _, part := range append(others, n.first) {
		b.gather(part)
	}
}
