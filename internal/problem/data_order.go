package problem

import (
	"math"
	"math/bits"
)

// coder numbers points along Morton's curve, on which those that share the first bits of their code fill a box.
// The values of discrete parameters come first, so that no box mixes experiments.
type coder struct {
	axes                 []Axis
	discrete, continuous []int
	depth                int
	cells                []uint64
}

func newCoder(axes []Axis) *coder {
	const mostDepth = 30
	c, room := &coder{axes: axes}, 64
	for i, a := range axes {
		if a.Values == nil {
			c.continuous = append(c.continuous, i)
		} else if width := bits.Len(uint(len(a.Values.Numbers))); width < room {
			c.discrete, room = append(c.discrete, i), room-width
		}
	}
	c.continuous = c.continuous[:min(len(c.continuous), room)]
	c.depth, c.cells = min(room/max(len(c.continuous), 1), mostDepth), make([]uint64, len(c.continuous))
	return c
}

func (c *coder) code(point []float64) (code uint64) {
	for _, axis := range c.discrete {
		values := c.axes[axis].Values
		code = code<<bits.Len(uint(len(values.Numbers))) | uint64(values.Nearest(point[axis]))
	}
	for i, axis := range c.continuous {
		a := c.axes[axis]
		share := (point[axis] - a.Lo) / (a.Hi - a.Lo)
		if a.Log {
			share = math.Log(point[axis]/a.Lo) / math.Log(a.Hi/a.Lo)
		}
		c.cells[i] = min(uint64(share*float64(int(1)<<c.depth)), 1<<c.depth-1)
	}
	for bit := c.depth - 1; bit >= 0; bit-- {
		for _, cell := range c.cells {
			code = code<<1 | cell>>bit&1
		}
	}
	return code
}
