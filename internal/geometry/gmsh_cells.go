package geometry

import (
	"maps"
	"math"
	"slices"
)

// shapes returns what all the cells fill, and what those of each named group do.
func (f *gmsh) shapes() (*Shape, []*Shape, *Error) {
	dim := 3
	if f.elements[2] == nil && f.elements[3] == nil {
		return nil, nil, &Error{"the mesh has no surfaces or volumes", "mesh it in 2 or 3 dimensions, and put the interior in a physical group too"}
	}
	if f.elements[3] == nil {
		if !f.isFlat() {
			shape, fault := f.surface(3, distinct(f.elements[2]))
			return shape, nil, fault
		}
		dim = 2
		for i := range f.nodes {
			f.nodes[i][2] = 0
		}
	}
	whole, fault := f.surface(dim, f.outerSides(f.elements[dim]))
	members := map[string][]element{}
	for _, e := range f.elements[dim] {
		for _, name := range f.namesOf(e) {
			members[name] = append(members[name], e)
		}
	}
	var regions []*Shape
	for _, name := range slices.Sorted(maps.Keys(members)) {
		region, fault := f.surface(dim, f.outerSides(members[name]))
		if fault != nil {
			return nil, nil, fault.in(name)
		}
		regions = append(regions, region.Named(name))
	}
	return whole, regions, fault
}

func (f *gmsh) isFlat() bool {
	all := nowhere
	for _, node := range f.nodes {
		all = all.with(node)
	}
	return all.Hi[2]-all.Lo[2] <= 1e-9*all.Size()
}

func (f *gmsh) namesOf(e element) (names []string) {
	for _, tag := range e.physicals {
		if name := f.names[[2]int{e.kind.dim, max(tag, -tag)}]; name != "" {
			names = append(names, name)
		}
	}
	return names
}

// cornerSet identifies a cell or a side, however its corners are ordered.
func cornerSet(corners []int32) (set [8]int32) {
	for i := copy(set[:], corners); i < len(set); i++ {
		set[i] = math.MaxInt32
	}
	slices.Sort(set[:len(corners)])
	return set
}

// distinct returns the corners of the elements, which format 2.2 repeats for each group that they are in.
func distinct(elements []element) (cells [][]int32) {
	seen := map[[8]int32]bool{}
	for _, e := range elements {
		if set := cornerSet(e.corners); !seen[set] {
			seen[set], cells = true, append(cells, e.corners)
		}
	}
	return cells
}

// outerSides returns the sides that only one cell has. In the plane they have it on their left.
func (f *gmsh) outerSides(cells []element) (sides [][]int32) {
	seen, position := map[[8]int32]bool{}, map[[8]int32]int{}
	for _, e := range cells {
		if seen[cornerSet(e.corners)] {
			continue
		}
		seen[cornerSet(e.corners)] = true
		area := 0.0
		for i := 2; i < len(e.corners); i++ {
			area += turn(f.nodes[e.corners[0]], f.nodes[e.corners[i-1]], f.nodes[e.corners[i]])
		}
		for _, local := range e.kind.sides {
			side := make([]int32, len(local))
			for i, corner := range local {
				side[i] = e.corners[corner]
			}
			if at, shared := position[cornerSet(side)]; shared {
				sides[at] = nil
				continue
			}
			if area < 0 {
				slices.Reverse(side)
			}
			position[cornerSet(side)], sides = len(sides), append(sides, side)
		}
	}
	return slices.DeleteFunc(sides, func(side []int32) bool { return side == nil })
}

// surface makes a mesh of sides, each in the first named group that has it.
func (f *gmsh) surface(dim int, sides [][]int32) (*Shape, *Error) {
	named := map[[8]int32]string{}
	for _, e := range slices.Backward(f.elements[dim-1]) {
		if names := f.namesOf(e); names != nil {
			named[cornerSet(e.corners)] = names[0]
		}
	}
	var facets []facet
	var groups groupNames
	for _, side := range sides {
		group := groups.number(named[cornerSet(side)])
		if dim == 2 {
			facets = append(facets, facet{[3]Vec{f.nodes[side[0]], f.nodes[side[1]]}, group})
		}
		for i := 2; i < len(side); i++ {
			facets = append(facets, facet{[3]Vec{f.nodes[side[0]], f.nodes[side[i-1]], f.nodes[side[i]]}, group})
		}
	}
	if dim == 3 || facets == nil {
		return closedSurface(facets, groups.names)
	}
	return meshShape(2, facets, groups.names), nil
}
