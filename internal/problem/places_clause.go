package problem

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/geometry"
)

// clause is one alternative of a place: a point is in it if all of the parts hold.
type clause struct {
	pins map[int]float64
	// sides, if any, are those of a vector axis, and the point is on one of them.
	sides []Bound
	tests []*expr.Node
	// patch, if not nil, is the part of a shape's boundary that the point is on.
	patch *geometry.Patch
}

func (c clause) size() int { return 1 + len(c.pins) + len(c.tests) + len(c.sides) }

// and returns the intersection, which is one clause or none.
func (c clause) and(d clause) []clause {
	both := clause{maps.Clone(c.pins), c.sides, slices.Concat(c.tests, d.tests), cmp.Or(c.patch, d.patch)}
	if c.patch != nil && d.patch != nil {
		if both.patch = c.patch.And(d.patch); both.patch == nil {
			return nil
		}
	}
	if both.pins == nil {
		both.pins = map[int]float64{}
	}
	for axis, at := range d.pins {
		if other, pinned := both.pins[axis]; pinned && other != at {
			return nil
		}
		both.pins[axis] = at
	}
	if c.sides == nil {
		both.sides = d.sides
	} else if d.sides != nil {
		shared := setOf(d.sides)
		both.sides = slices.DeleteFunc(slices.Clone(c.sides), func(side Bound) bool { return !shared[side] })
	}
	if both.sides == nil {
		return []clause{both}
	}
	var open []Bound
	for _, side := range both.sides {
		if at, pinned := both.pins[side.Axis]; !pinned {
			open = append(open, side)
		} else if at == side.Lo {
			both.sides = nil
			return []clause{both}
		}
	}
	both.sides = open
	if open == nil {
		return nil
	}
	return []clause{both}
}

// within reports whether c is d, or d with more parts.
func (c clause) within(d clause) bool {
	for axis, at := range d.pins {
		if own, pinned := c.pins[axis]; !pinned || own != at {
			return false
		}
	}
	if d.sides != nil && !slices.Equal(c.sides, d.sides) || d.patch != nil && c.patch != d.patch {
		return false
	}
	return !slices.ContainsFunc(d.tests, func(test *expr.Node) bool { return !slices.Contains(c.tests, test) })
}
