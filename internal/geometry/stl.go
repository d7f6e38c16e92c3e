package geometry

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/num"
)

const stlHeader, stlRecord = 84, 50

// readSTL goes by the size and not by the word solid, with which many binary files start too.
func readSTL(data []byte) (*Shape, *Error) {
	count := -1
	if len(data) >= stlHeader {
		count = int(binary.LittleEndian.Uint32(data[stlHeader-4:]))
	}
	if len(data) == stlHeader+count*stlRecord && count >= 0 {
		return readBinarySTL(data[stlHeader:], count)
	}
	text := decoded(data)
	if count >= 0 && bytes.IndexByte(text, 0) >= 0 {
		return nil, &Error{fmt.Sprintf("%d triangles take %d bytes, but the file has %d", count, stlHeader+count*stlRecord, len(data)),
			"the file is damaged, so export it again"}
	}
	return readTextSTL(&lines{rest: text})
}

func readBinarySTL(records []byte, count int) (*Shape, *Error) {
	if count > MaxFacets {
		return nil, tooManyFacets
	}
	facets := make([]facet, count)
	for i := range facets {
		for k := range 9 {
			x := float64(math.Float32frombits(binary.LittleEndian.Uint32(records[i*stlRecord+12+4*k:])))
			facets[i].corners[k/3][k%3] = x
			if !num.Finite(x) {
				return nil, &Error{fmt.Sprintf("triangle %d has a corner that is not finite", i+1), "the file is damaged, so export it again"}
			}
		}
	}
	return closedSurface(facets, nil)
}

// readTextSTL makes a group of each solid, if there are several.
func readTextSTL(l *lines) (*Shape, *Error) {
	var facets []facet
	var groups groupNames
	var f facet
	corners, open := 0, false
	for len(facets) <= MaxFacets && l.next() {
		word := l.word()
		switch is := func(keyword string) bool { return bytes.EqualFold(word, []byte(keyword)) }; {
		case is("vertex") && corners < 3:
			f.corners[corners] = l.vec()
			corners++
		case is("endloop") && corners == 3:
			facets, corners = append(facets, f), 0
		case is("vertex") || is("endloop") || corners > 0:
			l.fail("a facet does not have three vertices")
		case is("solid"):
			f.group, open = groups.number(string(l.line)), true
		case is("endsolid"):
			open = false
		case !is("facet") && !is("outer") && !is("endfacet"):
			l.fail(fmt.Sprintf("%.40q is no word of STL", word))
		}
	}
	if len(facets) > MaxFacets {
		return nil, tooManyFacets
	}
	if open {
		l.fail("the file ends before endsolid")
	}
	if l.fault != nil {
		return nil, l.fault
	}
	if len(groups.names) == 1 {
		groups.names = nil
		for i := range facets {
			facets[i].group = 0
		}
	}
	return closedSurface(facets, groups.names)
}

// groupNames numbers names from 1, and gives 0 to the empty one.
type groupNames struct {
	names   []string
	numbers map[string]int32
}

func (g *groupNames) number(name string) int32 {
	if name != "" && g.numbers[name] == 0 {
		if g.numbers == nil {
			g.numbers = map[string]int32{}
		}
		g.names = append(g.names, name)
		g.numbers[name] = int32(len(g.names))
	}
	return g.numbers[name]
}

// closedSurface returns what triangles surround, or says where they leave a gap.
func closedSurface(facets []facet, groups []string) (*Shape, *Error) {
	if len(facets) == 0 {
		return nil, &Error{"the file has no triangles", "export the shape again"}
	}
	if !isClosed(facets) {
		weld(facets)
		if !isClosed(facets) {
			return nil, openEdge(facets)
		}
	}
	return meshShape(3, facets, groups), nil
}

// isClosed reports whether each edge has an even number of triangles, in which case the hashes of the edges cancel.
func isClosed(facets []facet) bool {
	sum := uint64(0)
	for i := range facets {
		for _, edge := range edgeHashes(&facets[i]) {
			sum ^= edge
		}
	}
	return sum == 0
}

// edgeHashes does not depend on an edge's direction, and gives 0 for one of no length.
func edgeHashes(f *facet) (edges [3]uint64) {
	mix := func(x uint64) uint64 {
		x = (x ^ x>>32) * 0x9e3779b97f4a7c15
		return (x ^ x>>29) * 0xbf58476d1ce4e5b9
	}
	var corners [3]uint64
	for i, corner := range f.corners {
		for _, x := range corner {
			corners[i] = mix(corners[i] + 1 + math.Float64bits(x+0)) // adding 0 turns -0 into 0
		}
	}
	for i, a := range corners {
		if b := corners[(i+1)%3]; a != b {
			edges[i] = mix(mix(min(a, b)) + max(a, b))
		}
	}
	return edges
}

// weld makes corners the same that differ only by rounding.
func weld(facets []facet) {
	all := nowhere
	for i := range facets {
		all = all.with(facets[i].corners[0])
	}
	cell, first := 2e-6*all.Size(), map[[3]int32]Vec{}
	for i := range facets {
		for c, corner := range facets[i].corners {
			// A corner looks in the eight cells nearest to it, and else claims its own.
			var key [3]int32
			found := false
			for neighbour := 7; neighbour >= 0 && !found; neighbour-- {
				for k, x := range corner.minus(all.Lo).times(1 / cell) {
					key[k] = int32(math.Floor(x + float64(neighbour>>k&1)*math.Copysign(0.5, x-math.Floor(x)-0.5)))
				}
				facets[i].corners[c], found = first[key]
			}
			if !found {
				first[key], facets[i].corners[c] = corner, corner
			}
		}
	}
}

func openEdge(facets []facet) *Error {
	odd := map[uint64]bool{}
	for i := range facets {
		for _, edge := range edgeHashes(&facets[i]) {
			odd[edge] = edge != 0 && !odd[edge]
		}
	}
	for i := 0; ; i++ {
		edges := edgeHashes(&facets[i])
		if k := slices.IndexFunc(edges[:], func(edge uint64) bool { return odd[edge] }); k >= 0 {
			from, to := facets[i].corners[k], facets[i].corners[(k+1)%3]
			return &Error{fmt.Sprintf("the surface is not closed: the edge from %s to %s of triangle %d has no partner",
				from.format(3), to.format(3), i+1), "fill its holes, and export it as one watertight solid"}
		}
	}
}
