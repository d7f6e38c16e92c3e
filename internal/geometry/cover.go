package geometry

import "slices"

// cover is a tree of halved boxes, of which those that miss the shape are left out.
type cover struct {
	cells  []cell
	volume float64
	fill   float64
}

type cell struct {
	side side
	axis int8
	// halves is the index of the lower half, which the upper follows, or 0.
	halves int32
	// lower is the share of the cell's covered volume that lies in its lower half.
	lower float64
}

// buildCover halves the cells on the boundary until the shape fills most of what is covered.
func (b *Body) buildCover() {
	const goodFill, mostOpen, deepest = 0.7, 1 << 15, 60
	c := &b.cover
	c.cells = []cell{{side: astride}}
	open, boxes := []int32{0}, []Extent{b.bounds}
	for depth, best := 0, 0.0; ; depth++ {
		c.volume = c.weigh(0)
		for k := range b.Shape.dim {
			c.volume *= max(0, b.bounds.Hi[k]-b.bounds.Lo[k])
		}
		if c.volume != best {
			best, c.fill = c.volume, b.sampleFill(b.settings)
		}
		settled := !slices.ContainsFunc(b.leaves, func(leaf *node) bool { return !leaf.varies })
		if c.volume == 0 || c.fill >= goodFill || len(open) == 0 || len(open) > mostOpen || depth == deepest || settled {
			return
		}
		open, boxes = b.halve(open, boxes)
	}
}

// halve cuts each of the cells across its longest side, and returns the halves that are still astride.
func (b *Body) halve(cells []int32, boxes []Extent) (open []int32, openBoxes []Extent) {
	c := &b.cover
	for i, index := range cells {
		sides := boxes[i].half()
		axis := slices.Index(sides[:], slices.Max(sides[:]))
		c.cells[index].axis, c.cells[index].halves = int8(axis), int32(len(c.cells))
		lower, upper := boxes[i], boxes[i]
		lower.Hi[axis] = boxes[i].center()[axis]
		upper.Lo[axis] = lower.Hi[axis]
		for _, box := range [...]Extent{lower, upper} {
			// Shrinking the box keeps a side of it that lies on the boundary from counting.
			center, half := box.center(), box.half().times(1-1e-9)
			where := b.root.locate(&box, func(leaf *node) side {
				if leaf.varies {
					return astride
				}
				return leaf.solid.locate(center, half)
			})
			if where == astride {
				open, openBoxes = append(open, int32(len(c.cells))), append(openBoxes, box)
			}
			c.cells = append(c.cells, cell{side: where})
		}
	}
	return open, openBoxes
}

// weigh sets the shares below a cell, and returns the part of it that is covered.
func (c *cover) weigh(index int32) float64 {
	switch cell := &c.cells[index]; {
	case cell.halves != 0:
		lower, upper := c.weigh(cell.halves), c.weigh(cell.halves+1)
		cell.lower = lower / (lower + upper)
		return (lower + upper) / 2
	case cell.side == outside:
		return 0
	}
	return 1
}

const fillSamples = 512

func (b *Body) sampleFill(settings [][]float64) float64 {
	hits, point := 0.0, make([]float64, len(b.point))
	for i := 0; i < fillSamples && b.cover.volume > 0; i++ {
		copy(point, settings[i*len(settings)/fillSamples])
		if b.Map(point, []float64{scatter(i, 0), scatter(i, 1), scatter(i, 2)}) > 0 {
			hits++
		}
	}
	return hits / fillSamples
}

func (b *Body) holdsAny(setting []float64) bool {
	point := slices.Clone(setting)
	for i := 0; i < 100*fillSamples && b.cover.volume > 0; i++ {
		if b.Map(point, []float64{scatter(i, 0), scatter(i, 1), scatter(i, 2)}) > 0 {
			return true
		}
	}
	return false
}

// Map sets the space coordinates of a point to the image of a point of the unit cube, of the shape's dimension.
// It returns the measure per measure of the cube, which is the same throughout, or 0 if the image misses the shape.
// Boxes of the cube stay together.
func (b *Body) Map(point, unit []float64) (density float64) {
	u, box, cell := vecOf(unit[:b.Shape.dim]), b.bounds, &b.cover.cells[0]
	for cell.halves != 0 {
		k, share := cell.axis, cell.lower
		if middle := (box.Lo[k] + box.Hi[k]) / 2; u[k] < share || share == 1 {
			u[k], box.Hi[k], cell = u[k]/share, middle, &b.cover.cells[cell.halves]
		} else {
			u[k], box.Lo[k], cell = (u[k]-share)/(1-share), middle, &b.cover.cells[cell.halves+1]
		}
	}
	for k := range u {
		u[k] = box.Lo[k] + u[k]*(box.Hi[k]-box.Lo[k])
	}
	b.place(point, u)
	if cell.side != inside {
		b.enter(point)
		defer b.leave()
		if !b.root.holds(u) {
			return 0
		}
	}
	return b.cover.volume
}

// Unmap sets unit to what Map takes to a point, or to somewhere near it.
func (b *Body) Unmap(unit, point []float64) {
	p, box, cube, cell := b.position(point), b.bounds, Extent{Hi: Vec{1, 1, 1}}, &b.cover.cells[0]
	for cell.halves != 0 {
		k, share := cell.axis, cell.lower
		middle, cut := (box.Lo[k]+box.Hi[k])/2, cube.Lo[k]+share*(cube.Hi[k]-cube.Lo[k])
		if p[k] < middle && share > 0 || share == 1 {
			box.Hi[k], cube.Hi[k], cell = middle, cut, &b.cover.cells[cell.halves]
		} else {
			box.Lo[k], cube.Lo[k], cell = middle, cut, &b.cover.cells[cell.halves+1]
		}
	}
	for k := range b.Shape.dim {
		unit[k] = cube.Lo[k] + min(max((p[k]-box.Lo[k])/(box.Hi[k]-box.Lo[k]), 0), 1)*(cube.Hi[k]-cube.Lo[k])
	}
}
