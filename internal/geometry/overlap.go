package geometry

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

// sharesFace reports whether two patches were narrowed from the same one.
func (p *Patch) sharesFace(q *Patch) bool {
	return p != nil && q != nil && p.body == q.body && p.leaf == q.leaf && p.face.name == q.face.name && p.behind == q.behind
}

func (p *Patch) keeps(point []float64, s spot) bool {
	return !slices.ContainsFunc(p.filters, func(keep filter) bool { return !keep(point, s) })
}

// And returns the part that another patch of the same body also has.
func (p *Patch) And(q *Patch) *Patch {
	switch {
	case !p.sharesFace(q):
		return nil
	case p == q || q.filters == nil:
		return p
	case p.filters == nil:
		return q
	}
	return p.narrowed(q.parameters, q.keeps)
}

// Without returns the part that And leaves.
func (p *Patch) Without(q *Patch) *Patch {
	switch {
	case !p.sharesFace(q):
		return p
	case p == q || q.filters == nil:
		return nil
	}
	return p.narrowed(q.parameters, func(point []float64, s spot) bool { return !q.keeps(point, s) })
}

// Between returns the part where one formula of the axes is not zero a distance behind it, and another as far ahead.
func (p *Patch) Between(behind, ahead *expr.Node, distance float64) *Patch {
	return p.passing(behind, -distance).passing(ahead, distance)
}

// VariesAlong reports whether the patch depends on an axis besides space.
func (p *Patch) VariesAlong(axis int) bool { return p != nil && slices.Contains(p.parameters, axis) }

// Plane returns the axis that the patch lies across, and its coordinate there, if it has just one.
func (p *Patch) Plane() (axis int, value float64, ok bool) {
	const samples = 256
	k := -1
	for point, normal := range p.hits(samples) {
		facing, at := normal.abs(), p.body.position(point)
		if k < 0 {
			k = slices.Index(facing[:], slices.Max(facing[:]))
			value = at[k]
		}
		if facing[k] < 1-1e-12 || max(at[k]-value, value-at[k]) > p.body.gap {
			return 0, 0, false
		}
	}
	return p.body.frame.Space[max(k, 0)], value, k >= 0
}
