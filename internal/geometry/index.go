package geometry

import (
	"math/bits"
	"sort"
)

// branch is a box around some facets. The branches within it follow it in the list.
type branch struct {
	Extent
	// next is the first branch that is not within this one. Only a leaf has a count of facets.
	next, first, count int32
}

const facetsPerLeaf = 4

// newMesh indexes facets in any order, in time that is proportional to their number.
func newMesh(dim int, facets []facet, groups []string) *mesh {
	m := &mesh{dim: dim, facets: facets, groups: groups}
	keys := m.alongZCurve()
	m.facets = make([]facet, len(facets))
	for i, key := range keys {
		m.facets[i] = facets[uint32(key)]
	}
	m.divide(func(from, to int) int {
		differing := bits.Len64((keys[from] ^ keys[to-1]) >> 32)
		if differing == 0 {
			return (from + to) / 2
		}
		return from + sort.Search(to-from, func(i int) bool { return keys[from+i]>>(31+differing)&1 == 1 })
	})
	m.fit()
	return m
}

// newRing prepares a mesh for one outline of so many segments, which stay in their order and can move.
func newRing(segments int) *mesh {
	m := &mesh{dim: 2, facets: make([]facet, segments)}
	m.divide(func(from, to int) int { return (from + to) / 2 })
	return m
}

// alongZCurve returns sorted keys, each of a facet's place on Morton's curve above its index.
func (m *mesh) alongZCurve() []uint64 {
	const codeBits, digitBits = 30, 10
	all := nowhere
	for i := range m.facets {
		all = all.with(m.facets[i].corners[0])
	}
	perAxis := codeBits / m.dim
	scale := float64(int(1)<<perAxis-1) / all.Size()
	keys, spare := make([]uint64, len(m.facets)), make([]uint64, len(m.facets))
	for i := range m.facets {
		at, code := m.extent(i).center().minus(all.Lo).times(scale), uint64(0)
		for k := range m.dim {
			for bit, cell := 0, uint64(max(at[k], 0)); bit < perAxis; bit++ {
				code |= cell >> bit & 1 << (bit*m.dim + k)
			}
		}
		keys[i] = code<<32 | uint64(i)
	}
	for shift := 32; shift < 32+codeBits; shift += digitBits {
		var starts [1<<digitBits + 1]int
		for _, key := range keys {
			starts[key>>shift%(1<<digitBits)+1]++
		}
		for digit := range 1 << digitBits {
			starts[digit+1] += starts[digit]
		}
		for _, key := range keys {
			start := &starts[key>>shift%(1<<digitBits)]
			spare[*start] = key
			*start++
		}
		keys, spare = spare, keys
	}
	return keys
}

// divide builds the branches, without their boxes, by cutting ranges of facets in two.
func (m *mesh) divide(cut func(from, to int) int) {
	m.index = make([]branch, 0, len(m.facets)*3/facetsPerLeaf+1)
	var add func(from, to int)
	add = func(from, to int) {
		at := len(m.index)
		m.index = append(m.index, branch{first: int32(from)})
		if to-from <= facetsPerLeaf {
			m.index[at].count = int32(to - from)
		} else {
			middle := cut(from, to)
			add(from, middle)
			add(middle, to)
		}
		m.index[at].next = int32(len(m.index))
	}
	add(0, len(m.facets))
}

// fit sets the boxes to where the facets are now.
func (m *mesh) fit() {
	for i := len(m.index) - 1; i >= 0; i-- {
		b := &m.index[i]
		b.Extent = nowhere
		if b.count == 0 {
			b.Extent = m.index[i+1].join(m.index[m.index[i+1].next].Extent)
		}
		for f := b.first; f < b.first+b.count; f++ {
			b.Extent = b.join(m.extent(int(f)))
		}
	}
}

func (m *mesh) extent(facet int) (e Extent) {
	c := &m.facets[facet].corners
	for k := range m.dim {
		e.Lo[k], e.Hi[k] = min(c[0][k], c[1][k], c[m.dim-1][k]), max(c[0][k], c[1][k], c[m.dim-1][k])
	}
	return e
}

// near visits the facets that may meet a box, for as long as visit returns true.
func (m *mesh) near(box Extent, visit func(facet int) bool) {
	for i := 0; i < len(m.index); {
		b := &m.index[i]
		if !b.meets(&box) {
			i = int(b.next)
			continue
		}
		for f := b.first; f < b.first+b.count; f++ {
			if !visit(int(f)) {
				return
			}
		}
		i++
	}
}
