package geometry

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

var damaged = &Error{"the stored shape is damaged", "solve the problem again"}

// Stored is a shape in the form that a model file keeps.
type Stored struct {
	Kind    string      `json:"kind"`
	Dim     int         `json:"dim"`
	Name    string      `json:"name,omitempty"`
	Numbers expr.Stored `json:"numbers,omitzero"`
	Parts   []Stored    `json:"parts,omitempty"`
	// A mesh has Dim coordinates a vertex, and for each facet Dim vertices and then its group, which counts from 1.
	Vertices []float64 `json:"vertices,omitempty"`
	Facets   []int     `json:"facets,omitempty"`
	Groups   []string  `json:"groups,omitempty"`
}

// Store returns the shape as plain data.
func (s *Shape) Store() Stored {
	stored := Stored{Kind: string(s.kind), Dim: s.dim, Name: s.name, Numbers: expr.Store(s.numbers...)}
	for _, part := range s.parts {
		stored.Parts = append(stored.Parts, part.Store())
	}
	if s.mesh == nil {
		return stored
	}
	stored.Groups = s.mesh.groups
	index := map[Vec]int{}
	for _, f := range s.mesh.facets {
		for _, corner := range f.corners[:s.dim] {
			if _, seen := index[corner]; !seen {
				index[corner], stored.Vertices = len(index), append(stored.Vertices, corner[:s.dim]...)
			}
			stored.Facets = append(stored.Facets, index[corner])
		}
		stored.Facets = append(stored.Facets, int(f.group))
	}
	return stored
}

// Load rebuilds a stored shape, which may be damaged.
func Load(stored Stored) (*Shape, error) {
	s, err := load(expr.NewGraph(), stored)
	if err == nil && !s.isBounded() {
		return nil, damaged
	}
	return s, err
}

func (s *Shape) isBounded() bool {
	switch s.kind {
	case kindUnion:
		return s.parts[0].isBounded() && s.parts[1].isBounded()
	case kindIntersection, kindDifference:
		return s.parts[0].isBounded()
	}
	return s.kind != kindLevel
}

func load(g *expr.Graph, stored Stored) (s *Shape, err error) {
	switch k := kind(stored.Kind); k {
	case kindMesh:
		s, err = loadMesh(stored)
	case kindUnion, kindDifference, kindIntersection:
		var parts [2]*Shape
		if len(stored.Parts) != len(parts) {
			return nil, damaged
		}
		for i := range parts {
			if parts[i], err = load(g, stored.Parts[i]); err != nil {
				return nil, err
			}
		}
		s, err = combined(k, parts[0], parts[1])
	default:
		var numbers []*expr.Node
		if numbers, err = g.Load(stored.Numbers); err == nil {
			s, err = checked(&Shape{kind: k, dim: stored.Dim, numbers: numbers})
		}
	}
	if err != nil {
		return nil, damaged
	}
	s.name = stored.Name
	return s, nil
}

func loadMesh(stored Stored) (*Shape, error) {
	dim := stored.Dim
	if dim < 2 || dim > 3 || len(stored.Facets) == 0 || len(stored.Facets)%(dim+1) != 0 ||
		slices.ContainsFunc(stored.Vertices, func(x float64) bool { return math.Abs(x) >= largest }) {
		return nil, damaged
	}
	var facets []facet
	for row := range slices.Chunk(stored.Facets, dim+1) {
		if slices.Min(row) < 0 || slices.Max(row[:dim]) >= len(stored.Vertices)/dim || row[dim] > len(stored.Groups) {
			return nil, damaged
		}
		f := facet{group: int32(row[dim])}
		for i, vertex := range row[:dim] {
			f.corners[i] = vecOf(stored.Vertices[dim*vertex:][:dim])
		}
		facets = append(facets, f)
	}
	return meshShape(dim, facets, stored.Groups), nil
}

func meshShape(dim int, facets []facet, groups []string) *Shape {
	return &Shape{kind: kindMesh, dim: dim, mesh: newMesh(dim, facets, groups)}
}
