package geometry

// locate places a box, given where it lies for each primitive.
func (n *node) locate(box *Extent, leaf func(*node) side) side {
	if n.solid != nil {
		return leaf(n)
	}
	where := n.first.locate(box, leaf)
	switch {
	case n.shape.kind == kindUnion && where != inside:
		n.others.any(box, func(_ int, part *node) bool {
			where = max(where, part.locate(box, leaf))
			return where == inside
		})
	case n.shape.kind == kindIntersection && where != outside:
		where = min(where, n.parts[1].locate(box, leaf))
	case n.shape.kind == kindDifference && where != outside:
		n.others.any(box, func(_ int, part *node) bool {
			where = min(where, -part.locate(box, leaf))
			return where == outside
		})
	}
	return where
}

// holds reports whether a position lies in the shape. One on a surface may count either way.
func (n *node) holds(p Vec) bool {
	return n.locate(&Extent{p, p}, func(leaf *node) side {
		if leaf.reach.lacks(&p) || leaf.solid.locate(p, Vec{}) == outside {
			return outside
		}
		return inside
	}) == inside
}

// Contains reports whether a point lies in the shape, on its boundary, or within about a distance of it.
func (b *Body) Contains(point []float64, tolerance float64) bool {
	p, reach := b.position(point), max(tolerance, b.gap)
	var half Vec
	for k := range b.Shape.dim {
		half[k] = reach
	}
	box := around(p, half)
	if !b.bounds.meets(&box) {
		return false
	}
	b.enter(point)
	defer b.leave()
	surfaces := 0
	where := b.root.locate(&box, func(leaf *node) side {
		s := leaf.solid.locate(p, half)
		if s == astride {
			surfaces++
		}
		return s
	})
	if where != astride || surfaces == 1 {
		return where != outside
	}
	// Surfaces that coincide may leave nothing between them, as where a notch is cut flush with a side.
	for i := range 32 * b.Shape.dim {
		var direction Vec
		for k := range b.Shape.dim {
			direction[k] = scatter(i, k) - 0.5
		}
		if b.root.holds(p.along(direction.unit(), 3*reach)) {
			return true
		}
	}
	return false
}

// holdsAcross reports whether the shape holds the positions just behind and just ahead of a surface.
func (b *Body) holdsAcross(point []float64, s spot, gap float64) (behind, ahead bool) {
	b.enter(point)
	defer b.leave()
	return b.root.holds(s.at.along(s.normal, -gap)), b.root.holds(s.at.along(s.normal, gap))
}
