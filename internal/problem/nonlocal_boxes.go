package problem

import (
	"maps"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// integralOverBox takes body at the coordinates that a box pins, and integrates along its other axes.
func (r *reader) integralOverBox(n *syntax.Node, by meanRule, box map[int]Bound, body *expr.Node) *expr.Node {
	site, free, volume := r.divideBox(box, body)
	if len(free) == 0 {
		return r.g.Scale(volume, r.g.Move(site, body)[0])
	}
	shares := r.quadrature().Cube(len(free))
	r.spread(site, free, shares)
	return r.g.Scale(volume, r.mean(n, by, shares, r.g.Move(site, body)[0]))
}

// divideBox returns the coordinates that a box pins, those of its ranges along which body varies, and its volume.
func (r *reader) divideBox(box map[int]Bound, body *expr.Node) (site expr.Site, free []Bound, volume float64) {
	site, volume = expr.Site{}, 1
	for _, axis := range slices.Sorted(maps.Keys(box)) {
		if b := box[axis]; b.pinned() {
			site[axis] = r.g.Const(b.Lo)
		} else if volume *= b.Hi - b.Lo; r.variesAlong(body, axis) {
			free = append(free, b)
		}
	}
	return site, free, volume
}

// spread puts a site at a share of each range.
func (r *reader) spread(site expr.Site, ranges []Bound, shares []*expr.Node) {
	for i, b := range ranges {
		site[b.Axis] = r.g.Add(r.g.Const(b.Lo), r.g.Scale(b.Hi-b.Lo, shares[i]))
	}
}
