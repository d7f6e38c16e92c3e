package gridless

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/model"
)

// MaxGridPoints is the size of the largest grid.
const MaxGridPoints = 1_000_000_000

// Points is a list of points. A grid is computed as it is read, so it takes no memory.
type Points struct {
	axes  []Axis
	along []coordinates
	count int
}

// coordinates is where one axis gets its values: from a column, from an even grid of count values, or else fixed.
type coordinates struct {
	column []float64
	count  int
	fixed  float64
	// centred puts the grid's values at the middles of count equal parts.
	centred bool
	// idle marks a value that only stands in for an axis which nothing depends on.
	idle bool
}

// onGrid returns the i-th value of the grid.
func (c *coordinates) onGrid(a Axis, i int) float64 {
	if c.centred {
		return model.Coordinate(a, float64(i)+0.5, float64(c.count))
	}
	return model.Coordinate(a, float64(i), float64(c.count-1))
}

// Len returns the number of points.
func (p *Points) Len() int { return p.count }

// Counts returns for each axis how many values it has on the grid: 1 if it is fixed, and 0 if a table gives it.
func (p *Points) Counts() []int {
	counts := make([]int, len(p.along))
	for axis, c := range p.along {
		if c.column == nil {
			counts[axis] = max(c.count, 1)
		}
	}
	return counts
}

// Coordinate returns an axis's i-th value on the grid, or in the table.
func (p *Points) Coordinate(axis, i int) float64 {
	switch c := &p.along[axis]; {
	case c.column != nil:
		return c.column[i]
	case c.count > 0:
		return c.onGrid(p.axes[axis], i)
	default:
		return c.fixed
	}
}

// Append adds to dst the coordinates of the points from first up to end. On a grid the last axis runs fastest.
func (p *Points) Append(dst []float64, first, end int) []float64 {
	first = max(first, 0)
	axes, rows := len(p.axes), max(0, min(end, p.count)-first)
	dst = slices.Grow(dst, rows*axes)[:len(dst)+rows*axes]
	added := dst[len(dst)-rows*axes:]
	// An axis of the grid keeps each value for a run of points, and comes round after a period.
	period := 1
	for axis := axes - 1; axis >= 0; axis-- {
		c, run, fresh := &p.along[axis], period, rows
		if c.count > 0 {
			period *= c.count
			fresh = min(rows, period)
		}
		for row := 0; row < fresh; {
			index, stop := first+row, row+1
			if c.count > 0 {
				index, stop = index/run%c.count, row+run-index%run
			}
			for value := p.Coordinate(axis, index); row < min(stop, fresh); row++ {
				added[row*axes+axis] = value
			}
		}
		for row := fresh; row < rows; row++ {
			added[row*axes+axis] = added[(row-period)*axes+axis]
		}
	}
	return dst
}

// periods returns after how many points each axis is likely to have the same value again.
func (p *Points) periods() []int {
	periods := slices.Repeat([]int{1}, len(p.along))
	for axis, c := range slices.Backward(p.along) {
		if c.count > 0 {
			periods[axis] = c.count
			break
		}
	}
	return periods
}

// Slice chooses what to show of a model when there is room for some of its axes only: time,
// and then the first of the others. The point holds the rest at the middle of their ranges, or at around.
func (m *Model) Slice(most int) (shown []int, point []float64) {
	time := m.inner.TimeAxis()
	if time >= 0 && most > 0 {
		shown = append(shown, time)
	}
	for i, a := range m.inner.Names.Axes {
		point = append(point, model.Middle(a))
		if i != time && len(shown) < most {
			shown = append(shown, i)
		}
	}
	slices.Sort(shown)
	return shown, point
}

// DefaultPoints returns the grid of solution.csv, which spans the axes of Slice(3).
func (m *Model) DefaultPoints() *Points {
	const mostCells = 500_000
	names := m.inner.Names
	shown, point := m.Slice(3)
	p := &Points{axes: names.Axes, along: make([]coordinates, len(point)), count: 1}
	for i, value := range point {
		p.along[i].fixed = value
	}
	room := float64(mostCells / (len(point) + len(names.Unknowns)))
	side := min([]int{1001, 101, 31}[len(shown)-1], max(3, int(math.Pow(room, 1/float64(len(shown))))))
	for _, axis := range shown {
		p.along[axis].count = side
		if p.axes[axis].Values != nil {
			p.along[axis].count = len(p.axes[axis].Values.Numbers)
		}
		p.count *= p.along[axis].count
	}
	return p
}

// Omitted names the axes that Columns.Points has left out. Their coordinates only fill their place; see Columns.Without.
func (p *Points) Omitted() (axes []string) {
	for i, a := range p.axes {
		if p.along[i].idle {
			axes = append(axes, a.Name)
		}
	}
	return axes
}
