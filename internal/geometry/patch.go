package geometry

import (
	"math"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/gridless-pde/gridless/internal/expr"
)

// Patch is a part of a body's boundary that lies on one face of one primitive:
// a side of a box or of a small polygon, a circle, or a whole outline or mesh.
// The methods that narrow it return nil if nothing is left, also when called on nil.
type Patch struct {
	// Name is the innermost name around the primitive, and then the face's if it has several, as in "plate left".
	Name string
	// Group is the name that a mesh file gives these facets, if any.
	Group string

	body *Body
	leaf int
	face face
	// behind is what lies behind the primitive's own normal, or astride for either.
	behind  side
	filters []filter
	// parameters lists the axes besides space that the patch depends on, and settings samples them.
	parameters []int
	settings   [][]float64
	spans      []span
	// specimens are those of some evenly spread images of Map that are in the patch.
	specimens []specimen
}

// specimen is a point of a patch, with all its axes, and the normal there.
type specimen struct {
	point  []float64
	normal Vec
}

// filter narrows a patch. The spot's normal points out of the body.
type filter func(point []float64, s spot) bool

// span is a rectangle of a piece's unit square.
type span struct {
	piece  int32
	cut    bool // parts of it are not in the patch
	lo, hi [2]float64
	// end is the share of the patch's measure up to and including this span.
	end float64
}

// Boundary returns the patches that make up the boundary, which do not overlap.
func (b *Body) Boundary() []*Patch { return b.boundary() }

func (b *Body) findBoundary() (patches []*Patch) {
	for i, leaf := range b.leaves {
		for _, f := range leaf.solid.faces() {
			p := Patch{Name: strings.TrimSpace(leaf.name + " " + f.name), body: b, leaf: i, face: f, parameters: b.parameters, settings: b.settings}
			if leaf.shape.kind == kindMesh {
				p.Group = f.name
			}
			// The body may lie on one side of a face here, and on the other there. A file's triangles face either way.
			sides := []side{inside, outside}
			if leaf.shape.kind == kindMesh && b.Shape.dim == 3 {
				sides = []side{astride}
			}
			for _, p.behind = range sides {
				if found := p; found.survey() {
					patches = append(patches, &found)
				}
			}
		}
	}
	return patches
}

// Groups returns the names that mesh files give to parts of the shape's boundary.
func (s *Shape) Groups() (names []string) {
	if s.mesh != nil {
		return slices.Clone(s.mesh.groups)
	}
	for _, part := range s.parts {
		names = append(names, part.Groups()...)
	}
	return names
}

// On returns the part that lies on the boundary of another body.
func (p *Patch) On(other *Body) *Patch {
	return p.Beside(other, func(behind, ahead bool) bool { return behind != ahead })
}

// Beside returns the part that keep chooses, given whether another body lies just behind it and just ahead, along the normal.
func (p *Patch) Beside(other *Body, keep func(behind, ahead bool) bool) *Patch {
	return p.narrowed(other.parameters, func(point []float64, s spot) bool {
		return keep(other.holdsAcross(point, s, max(p.body.gap, other.gap)))
	})
}

// Flat returns the part that lies in the plane where an axis has a value, or with wanted false the rest.
func (p *Patch) Flat(axis int, value float64, wanted bool) *Patch {
	const closeness = 1e-6
	return p.narrowed(nil, func(_ []float64, s spot) bool {
		k := slices.Index(p.body.frame.Space, axis)
		s.normal[k] = 0
		return wanted == (math.Abs(s.at[k]-value) <= closeness*p.body.bounds.Size() && s.normal.norm() < 1e-9)
	})
}

// Passing returns the part where a formula of the axes is not zero.
func (p *Patch) Passing(test *expr.Node) *Patch { return p.passing(test, 0) }

// passing applies the test a distance along the normal.
func (p *Patch) passing(test *expr.Node, distance float64) *Patch {
	if p == nil {
		return nil
	}
	var others []int
	for _, axis := range expr.Leaves(expr.Axis, test) {
		if !slices.Contains(p.body.frame.Space, axis.Index) {
			others = append(others, axis.Index)
		}
	}
	var lock sync.Mutex
	tape, at := expr.NewTape(test), make([]float64, len(p.body.point))
	return p.narrowed(others, func(point []float64, s spot) bool {
		lock.Lock()
		defer lock.Unlock()
		copy(at, point)
		p.body.place(at, s.at.along(s.normal, distance))
		return tape.At(at, nil)[0] != 0
	})
}

// narrowed adds a filter that depends on some axes besides space.
func (p *Patch) narrowed(parameters []int, keep filter) *Patch {
	if p == nil {
		return nil
	}
	q := *p
	q.filters = append(slices.Clip(p.filters), keep)
	q.parameters = slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.parameters, parameters))))
	q.settings = p.body.frame.settings(q.parameters)
	if !q.survey() {
		return nil
	}
	return &q
}

// spot returns a point of a piece with its outward normal, or with missing set if it is not in the patch.
func (p *Patch) spot(point []float64, piece int32, u [2]float64) spot {
	s := p.surface(point, piece, u)
	for _, keep := range p.filters {
		s.missing = s.missing || !keep(point, s)
	}
	return s
}

// surface trims a primitive's surface to the boundary. Of surfaces that coincide, the first counts.
func (p *Patch) surface(point []float64, piece int32, u [2]float64) spot {
	b := p.body
	b.enter(point)
	defer b.leave()
	s := b.leaves[p.leaf].solid.spot(int(piece), u)
	s.missing = s.missing || !(s.density > 0)
	if s.missing {
		return s
	}
	behind, ahead := s.at.along(s.normal, -b.gap), s.at.along(s.normal, b.gap)
	inward := b.root.holds(ahead)
	if inward {
		s.normal = Vec{}.minus(s.normal)
	}
	s.missing = p.behind != astride && inward != (p.behind == outside) || !b.isSimple() && inward == b.root.holds(behind) ||
		b.primitives.any(&Extent{s.at, s.at}, func(i int, leaf *node) bool { return i < p.leaf && leaf.holds(behind) != leaf.holds(ahead) })
	return s
}

// isSimple reports whether the body is one primitive whose surface never meets itself, and so is all boundary.
func (b *Body) isSimple() bool {
	return b.root.solid != nil && b.Shape.kind != kindLevel && b.Shape.kind != kindMesh
}

// Dim returns the dimension of the cube that Map takes, which is one less than the shape's.
func (p *Patch) Dim() int { return p.body.Shape.dim - 1 }

// Body returns the body that the patch bounds.
func (p *Patch) Body() *Body { return p.body }

// Varies reports whether the patch depends on axes besides space.
func (p *Patch) Varies() bool { return len(p.parameters) > 0 }

// Fill returns about what share of the unit cube Map takes onto the patch.
func (p *Patch) Fill() float64 { return float64(max(len(p.specimens), 1)) / fillSamples }

// Map sets the space coordinates of a point to the image of a point of the unit cube. It returns the outward
// normal, and the measure per measure of the cube, which is 0 if the image misses the patch.
// The density is even on flat and round faces of fixed size, and elsewhere it is a weight to carry along.
func (p *Patch) Map(point, unit []float64) (normal Vec, density float64) {
	u := [2]float64{0.5, 0.5}
	copy(u[:], unit[:p.Dim()])
	i := sort.Search(len(p.spans)-1, func(i int) bool { return u[0] < p.spans[i].end })
	in, start := &p.spans[i], 0.0
	if i > 0 {
		start = p.spans[i-1].end
	}
	u[0] = (u[0] - start) / (in.end - start)
	s := p.spot(point, in.piece, in.at(u))
	p.body.place(point, s.at)
	if s.missing {
		return s.normal, 0
	}
	return s.normal, s.density * in.area() / (in.end - start)
}

func (s *span) at(u [2]float64) [2]float64 {
	return [2]float64{s.lo[0] + u[0]*(s.hi[0]-s.lo[0]), s.lo[1] + u[1]*(s.hi[1]-s.lo[1])}
}

func (s *span) area() float64 { return (s.hi[0] - s.lo[0]) * (s.hi[1] - s.lo[1]) }
