package geometry

import (
	"fmt"
	"strconv"
	"strings"
)

// cellKind is a kind of Gmsh element. Its corners come first among its nodes.
type cellKind struct {
	dim, corners int
	// sides lists the corners of each side, in order around it.
	sides [][]int
}

var (
	vertexCell  = &cellKind{0, 1, nil}
	lineCell    = &cellKind{1, 2, nil}
	triangle    = &cellKind{2, 3, [][]int{{0, 1}, {1, 2}, {2, 0}}}
	quadrangle  = &cellKind{2, 4, [][]int{{0, 1}, {1, 2}, {2, 3}, {3, 0}}}
	tetrahedron = &cellKind{3, 4, [][]int{{0, 1, 2}, {0, 1, 3}, {0, 2, 3}, {1, 2, 3}}}
	hexahedron  = &cellKind{3, 8, [][]int{{0, 1, 2, 3}, {4, 5, 6, 7}, {0, 1, 5, 4}, {1, 2, 6, 5}, {2, 3, 7, 6}, {3, 0, 4, 7}}}
	prism       = &cellKind{3, 6, [][]int{{0, 1, 2}, {3, 4, 5}, {0, 1, 4, 3}, {1, 2, 5, 4}, {2, 0, 3, 5}}}
	pyramid     = &cellKind{3, 5, [][]int{{0, 1, 2, 3}, {0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}}}

	// cellKinds has the element types of first and second order.
	cellKinds = map[int]*cellKind{
		15: vertexCell, 1: lineCell, 8: lineCell, 2: triangle, 9: triangle, 3: quadrangle, 10: quadrangle, 16: quadrangle,
		4: tetrahedron, 11: tetrahedron, 5: hexahedron, 12: hexahedron, 17: hexahedron, 6: prism, 13: prism, 18: prism,
		7: pyramid, 14: pyramid, 19: pyramid,
	}
)

type element struct {
	kind      *cellKind
	corners   []int32 // indices into the nodes
	physicals []int
}

// gmsh reads the text formats 2.2 and 4.1.
type gmsh struct {
	lines
	blocks bool // format 4.1
	// names holds physical groups, and entities the groups of each entity, both by dimension and tag.
	names    map[[2]int]string
	entities map[[2]int][]int
	nodes    []Vec
	tagged   map[int]int32
	elements [4][]element
}

func readGmsh(text []byte) (*Shape, []*Shape, *Error) {
	f := &gmsh{lines: lines{rest: text}, names: map[[2]int]string{}, entities: map[[2]int][]int{}, tagged: map[int]int32{}}
	f.next()
	if string(f.word()) != "$MeshFormat" || !f.next() {
		return nil, nil, &Error{"the file does not start with $MeshFormat", "save it from Gmsh as a .msh file"}
	}
	version, binary := string(f.word()), f.whole()
	f.blocks = version == "4.1"
	if binary != 0 || !f.blocks && !strings.HasPrefix(version, "2") {
		return nil, nil, &Error{fmt.Sprintf("the file is binary, or its format %.10s is not 2.2 or 4.1", version),
			"save it as text, with gmsh -save -format msh41"}
	}
	for f.next() {
		switch string(f.line) {
		case "$PhysicalNames":
			f.each(f.count(), func() {
				key := [2]int{f.whole(), f.whole()}
				f.names[key] = strings.Trim(string(f.line), `"`)
			})
		case "$Entities":
			f.readEntities()
		case "$Nodes":
			f.readNodes()
		case "$Elements":
			f.readElements()
		}
	}
	if f.fault != nil {
		return nil, nil, f.fault
	}
	return f.shapes()
}

// count reads the number that starts the next line.
func (f *gmsh) count() int {
	f.need()
	return f.whole()
}

// each calls read at each of the next lines.
func (f *gmsh) each(count int, read func()) {
	for i := 0; i < count && f.need(); i++ {
		read()
	}
}

// wholes reads so many numbers of the line.
func (f *gmsh) wholes(count int) (numbers []int) {
	for len(numbers) < count && f.fault == nil {
		numbers = append(numbers, f.whole())
	}
	return numbers
}

func (f *gmsh) readEntities() {
	f.need()
	for dim, count := range f.wholes(4) {
		f.each(count, func() {
			tag := f.whole()
			for range min(3+3*dim, 6) {
				f.word()
			}
			f.entities[[2]int{dim, tag}] = f.wholes(f.whole())
		})
	}
}

func (f *gmsh) readNodes() {
	add := func(tag int) { f.tagged[tag], f.nodes = int32(len(f.nodes)), append(f.nodes, f.vec()) }
	f.each(f.count(), func() {
		if !f.blocks {
			add(f.whole())
			return
		}
		f.wholes(3)
		var tags []int
		f.each(f.whole(), func() { tags = append(tags, f.whole()) })
		for _, tag := range tags {
			f.need()
			add(tag)
		}
	})
	f.end("$EndNodes")
}

func (f *gmsh) readElements() {
	f.each(f.count(), func() {
		first, second := f.whole(), f.whole()
		if !f.blocks {
			tags := f.wholes(f.whole())
			f.readElement(second, tags[:min(1, len(tags))])
			return
		}
		kind := f.whole()
		f.each(f.whole(), func() {
			f.whole()
			f.readElement(kind, f.entities[[2]int{first, second}])
		})
	})
	f.end("$EndElements")
}

func (f *gmsh) end(word string) {
	if f.need() && string(f.line) != word {
		f.fail(word + " is missing, or the count above is wrong")
	}
}

func (f *gmsh) readElement(kind int, physicals []int) {
	e := element{kind: cellKinds[kind], physicals: physicals}
	if e.kind == nil {
		if f.fault == nil {
			f.fault = &Error{fmt.Sprintf("line %d: elements of type %d cannot be read", f.number, kind), "mesh with order 1"}
		}
		return
	}
	for _, tag := range f.wholes(e.kind.corners) {
		node, known := f.tagged[tag]
		e.corners = append(e.corners, node)
		if !known {
			f.fail("there is no node " + strconv.Itoa(tag))
		}
	}
	f.elements[e.kind.dim] = append(f.elements[e.kind.dim], e)
	if len(f.elements[e.kind.dim]) > MaxFacets {
		f.fault = tooManyFacets
	}
}
