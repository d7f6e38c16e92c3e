package geometry

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/table"
)

// readOutlines reads rows of x and y. An outline ends where it returns to its first point, and one within another is a hole.
func readOutlines(name string, data []byte) (*Shape, []*Shape, error) {
	points, err := readPoints(name, data)
	if mistake, ok := errors.AsType[*table.Error](err); ok {
		return nil, nil, &Error{mistake.Where() + ": " + mistake.Cause, mistake.Remedy}
	}
	var rings [][]Vec
	for points = slices.Compact(points); len(points) > 0; {
		end := slices.Index(points[1:], points[0]) + 2
		if end == 1 {
			end = len(points)
		}
		rings, points = append(rings, points[:end]), points[end:]
	}
	facets, fault := nestedRings(rings, false)
	if fault != nil {
		return nil, nil, fault.in(name)
	}
	return outlineShape(facets, len(rings)), nil, nil
}

// readPoints takes the columns named x and y, or else the only two.
func readPoints(name string, data []byte) (points []Vec, err error) {
	const segmentBytes = 700 // with its part of the index and the survey
	t, err := table.Request{Wanted: []string{"x", "y"}, MostRows: MaxFacets, RowBytes: segmentBytes}.Read(name, bytes.NewReader(data))
	if err == nil && len(t.Columns) == 2 {
		for i := range t.Rows {
			points = append(points, Vec{t.Columns["x"][i], t.Columns["y"][i]})
			if !num.Finite(points[i].norm()) {
				return nil, &table.Error{File: name, Cause: fmt.Sprintf("point %d lacks a coordinate", i+1), Remedy: "give each row its x and y"}
			}
		}
		return points, nil
	}
	if mistake, ok := errors.AsType[*table.Error](err); ok && mistake.Row > 0 {
		return nil, err
	}
	rows, err := table.ReadMatrix(name, bytes.NewReader(data), 2*MaxFacets)
	for _, row := range rows {
		points = append(points, vecOf(row))
		if len(row) != 2 {
			return nil, &table.Error{File: name, Cause: fmt.Sprintf("an outline has two columns, and this has %d",
				len(row)), Remedy: "name the two x and y"}
		}
	}
	return points, err
}

// outlineShape makes a small outline a polygon, which has formulas.
func outlineShape(facets []facet, rings int) *Shape {
	if rings > 1 || len(facets) > mostSides {
		return meshShape(2, facets, nil)
	}
	g, s := expr.NewGraph(), &Shape{kind: kindPolygon, dim: 2}
	for _, f := range facets {
		s.numbers = append(s.numbers, g.Const(f.corners[0][0]), g.Const(f.corners[0][1]))
	}
	return s
}

// nestedRings checks outlines, and returns their segments with the inside on the left.
// With oneShell, all but the first must be holes in it.
func nestedRings(rings [][]Vec, oneShell bool) ([]facet, *Error) {
	var facets []facet
	starts, directions := []int{0}, []float64{}
	for i, ring := range rings {
		if ring = slices.Compact(ring); len(ring) > 1 && ring[0] == ring[len(ring)-1] {
			ring = ring[:len(ring)-1]
		}
		switch {
		case len(facets)+len(ring) > MaxFacets:
			return nil, tooManyFacets
		case len(ring) < 3:
			return nil, &Error{fmt.Sprintf("outline %d has fewer than three points", i+1), "remove it, or add points"}
		case slices.ContainsFunc(ring, func(v Vec) bool { return v.norm() >= largest }):
			return nil, &Error{fmt.Sprintf("outline %d has a point that is too far out", i+1), "use larger units"}
		}
		m := newRing(len(ring))
		for k, v := range ring {
			m.setVertex(k, v)
			m.facets[k].group = int32(i)
		}
		m.fit()
		if fault := m.ringFault("outline"); fault != nil {
			return nil, fault
		}
		facets = append(facets, m.facets...)
		starts, directions = append(starts, len(facets)), append(directions, m.direction())
	}
	all := &mesh{}
	if len(rings) > 1 {
		all = newMesh(2, facets, nil)
		if fault := all.crossingRings(); fault != nil {
			return nil, fault
		}
	}
	for i, direction := range directions {
		ring := facets[starts[i]:starts[i+1]]
		isHole := all.inOtherRings(ring[0])
		if oneShell && isHole != (i > 0) {
			return nil, &Error{fmt.Sprintf("outline %d, at %s, is out of place", i+1, ring[0].corners[0].format(2)),
				"list the outer outline first, and then holes that lie in it"}
		}
		for k := range ring {
			if c := &ring[k].corners; isHole == (direction > 0) {
				c[0], c[1] = c[1], c[0]
			}
			ring[k].group = 0
		}
	}
	return facets, nil
}

// crossingRings says where two outlines, which the groups tell apart, cross. They may touch.
func (m *mesh) crossingRings() (fault *Error) {
	for i := 0; i < len(m.facets) && fault == nil; i++ {
		a, b := m.facets[i].corners[0], m.facets[i].corners[1]
		m.near(m.extent(i), func(j int) bool {
			if c, d := m.facets[j].corners[0], m.facets[j].corners[1]; turn(a, b, c)*turn(a, b, d) < 0 && turn(c, d, a)*turn(c, d, b) < 0 {
				at, _ := meeting(a, b, c, d)
				fault = &Error{fmt.Sprintf("outlines %d and %d cross at %s", m.facets[i].group+1, m.facets[j].group+1, at.format(2)),
					"keep each hole within its outline, and apart from other holes"}
			}
			return fault == nil
		})
	}
	return fault
}

// inOtherRings reports whether an odd number of other outlines surround a segment.
func (m *mesh) inOtherRings(f facet) (odd bool) {
	p := f.corners[0].along(f.corners[1].minus(f.corners[0]), 1/math.Pi)
	m.near(rayFrom(p), func(i int) bool {
		other := &m.facets[i]
		odd = odd != (other.group != f.group && segmentCrossing(other.corners[0], other.corners[1], p) != 0)
		return true
	})
	return odd
}
