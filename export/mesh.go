package export

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/gridless-pde/gridless"
)

// bitset is a set of points, by their number.
type bitset []uint64

func (s bitset) has(i int) bool { return s[i/64]>>(i%64)&1 != 0 }
func (s bitset) add(i int)      { s[i/64] |= 1 << (i % 64) }

// mesh is the points of a table that lie in the domain, and the cells that they make.
type mesh struct {
	*table
	// position lists the axes that place a point in three dimensions.
	position []int
	// cells holds the first corner of each.
	inside, cells bitset
	// before counts the points inside that precede each word of inside.
	before                []int32
	pointCount, cellCount int
	// corners holds the distance from a cell's first corner to each, in VTK's order.
	corners []int
}

func newMesh(t *table) (*mesh, error) {
	if len(t.gridded) > 3 {
		return nil, mistake("a .vtu file holds a grid of up to three axes, and this one has %d; fix the others with --at", len(t.gridded))
	}
	words := t.points.Len()/64 + 1
	m := &mesh{table: t, position: t.positionAxes(), inside: make(bitset, words), cells: make(bitset, words), before: make([]int32, words)}
	for number, point := range t.eachPoint() {
		if number%64 == 0 {
			m.before[number/64] = int32(m.pointCount)
		}
		if t.model.Contains(point...) {
			m.inside.add(number)
			m.pointCount++
		}
	}
	m.findCells()
	return m, nil
}

// positionAxes keeps space where it is if that leaves room for the grid, and adds the other axes that vary.
func (t *table) positionAxes() []int {
	var space, others, varying []int
	for axis, a := range t.axes {
		if a.Role == gridless.Space {
			space = append(space, axis)
		} else if t.counts[axis] != 1 {
			others = append(others, axis)
		}
		if t.counts[axis] != 1 {
			varying = append(varying, axis)
		}
	}
	if all := slices.Concat(space, others); len(all) <= 3 || t.listed {
		return all[:min(len(all), 3)]
	}
	return varying
}

// eachPoint yields the points with their numbers.
func (t *table) eachPoint() iter.Seq2[int, []float64] {
	return func(yield func(int, []float64) bool) {
		axes := len(t.axes)
		for first, points := range t.eachBlock(0) {
			for row := range len(points) / axes {
				if !yield(first+row, points[row*axes:][:axes]) {
					return
				}
			}
		}
	}
}

// findCells keeps the cells whose corners and centre are inside. Without a grid each point is a cell.
func (m *mesh) findCells() {
	strides, stride := make([]int, len(m.axes)), 1
	for _, axis := range slices.Backward(m.gridded) {
		strides[axis], stride = stride, stride*m.counts[axis]
	}
	m.corners = []int{0}
	for _, axis := range m.position {
		if strides[axis] == 0 {
			continue
		}
		for _, corner := range m.corners {
			m.corners = append(m.corners, corner+strides[axis])
		}
		if len(m.corners) == 4 { // the corners of a face go round it
			m.corners[2], m.corners[3] = m.corners[3], m.corners[2]
		}
	}
	// Only a shape can leave out the centre of a cell and keep its corners.
	shaped := slices.ContainsFunc(m.axes, func(a gridless.Axis) bool { return a.Shape != "" })
	index := make([]int, len(m.axes))
	for number, corner := range m.eachPoint() {
		whole := !slices.ContainsFunc(m.gridded, func(axis int) bool { return index[axis]+1 == m.counts[axis] }) &&
			!slices.ContainsFunc(m.corners, func(corner int) bool { return !m.inside.has(number + corner) })
		if whole && (!shaped || m.holdsCentre(corner, index)) {
			m.cells.add(number)
			m.cellCount++
		}
		m.advance(index)
	}
}

// holdsCentre moves a cell's first corner, which has an index along each axis, to its centre.
func (m *mesh) holdsCentre(point []float64, index []int) bool {
	for _, axis := range m.gridded {
		if m.axes[axis].Values == nil {
			point[axis] = (point[axis] + m.points.Coordinate(axis, index[axis]+1)) / 2
		}
	}
	return m.model.Contains(point...)
}

// advance goes to the next point of the grid.
func (m *mesh) advance(index []int) {
	for _, axis := range slices.Backward(m.gridded) {
		if index[axis]++; index[axis] < m.counts[axis] {
			return
		}
		index[axis] = 0
	}
}

// renumber returns the place of a point among those inside.
func (m *mesh) renumber(number int) int {
	return int(m.before[number/64]) + bits.OnesCount64(m.inside[number/64]&(1<<(number%64)-1))
}
