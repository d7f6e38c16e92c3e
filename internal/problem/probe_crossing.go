package problem

import (
	"iter"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
)

// crossing is a line along which a switch, which is a comparison or a sign, flips. Only the switch's own leaves vary on it.
type crossing struct {
	spot     *spot
	leaves   []*expr.Node
	from, to []float64
	// flip is the fraction of the way at which it flips, to within resolution.
	flip float64
}

const resolution = 1e-12

// at moves the spot to an offset from the flip, as a fraction of the line.
func (c *crossing) at(offset float64) *spot {
	fraction := min(max(c.flip+offset, 0), 1)
	for i, leaf := range c.leaves {
		c.spot.values[leaf] = c.from[i] + fraction*(c.to[i]-c.from[i])
	}
	return c.spot
}

// rounded moves the spot to the flip, and writes what is 0 to within the resolution as 0.
func (c *crossing) rounded() *spot {
	s := c.at(0)
	for i, leaf := range c.leaves {
		if math.Abs(s.values[leaf]) < 10*resolution*math.Abs(c.to[i]-c.from[i]) {
			s.values[leaf] = 0
		}
	}
	return s
}

// crossings searches an area a number of times for where a switch flips.
func (r *reader) crossings(flipping *expr.Node, a area, searches int) iter.Seq[*crossing] {
	return func(yield func(*crossing) bool) {
		distance := flipping.Args[0]
		if len(flipping.Args) == 2 {
			distance = r.g.Sub(distance, flipping.Args[1])
		}
		p := r.probe(flipping, distance)
		leaves := slices.Concat(expr.Leaves(expr.Axis, flipping), expr.Leaves(expr.Field, flipping))
		for range searches {
			s := r.draw(a)
			if s == nil || r.exhausted() {
				return
			}
			c := &crossing{spot: s, leaves: slices.DeleteFunc(slices.Clone(leaves), func(leaf *expr.Node) bool { return leaf == s.side })}
			if c.find(p) && c.at(0).passes(a) && !s.hasLeftShape(c.leaves) && !yield(c) {
				return
			}
		}
	}
}

// find walks at random towards the flip, in steps of all sizes so that it also meets a narrow pulse, and then bisects.
// The probe gives the switch, and a distance that is 0 where it flips.
func (c *crossing) find(p probe) bool {
	s, r := c.spot, c.spot.r
	for _, leaf := range c.leaves {
		c.from = append(c.from, s.value(leaf))
	}
	c.to = make([]float64, len(c.from))
	values := s.eval(p)
	start, nearest := values[0], math.Abs(values[1])
	for step := range r.draws(p, 200) {
		reach := math.Pow(10, -5*r.random.Float64()*float64(step%2))
		for i, leaf := range c.leaves {
			goal := s.drawValue(leaf)
			if lo, hi := r.limits(s.box, leaf); !num.Finite(hi - lo) {
				goal = min(max(goal*min(max(1, math.Abs(c.from[i])), 1e12), lo), hi)
			}
			c.to[i] = c.from[i] + reach*(goal-c.from[i])
		}
		values = c.at(1).eval(p)
		switch {
		case !num.Finite(nearest) && num.Finite(values[1]) || values[0] == start && math.Abs(values[1]) < nearest:
			start, nearest = values[0], math.Abs(values[1])
			copy(c.from, c.to)
		case values[0] != start && num.Finite(values[1]):
			c.bisect(p, start)
			return true
		}
	}
	return false
}

// bisect finds where along the line the probe's switch leaves the value that it starts with.
func (c *crossing) bisect(p probe, start float64) {
	c.flip = 0.5
	for width := 0.25; width > resolution/4; width /= 2 {
		if c.at(0).eval(p)[0] == start {
			c.flip += width
		} else {
			c.flip -= width
		}
	}
}
