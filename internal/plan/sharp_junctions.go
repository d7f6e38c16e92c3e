package plan

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/geometry"
)

// Where an interface turns, the solution goes as a power of the distance below 1. Its residual is then not
// square integrable, and a loss that does not allow for that prefers a smoother solution, which is wrong by more than its estimate.

// junction is such a corner in the plane, or such an edge in space.
type junction struct {
	axes []int
	// at is a point of it, and offsets are two lengths that are both 0 on it.
	at      geometry.Vec
	offsets [2]*expr.Node
}

// junctionPower is about the power at the corner of a square whose conductivity is far from that around it.
const junctionPower = 0.7

// findJunctions returns where two interfaces meet with different normals.
func (s *survey) findJunctions() []junction {
	const most = 12
	var patches []*geometry.Patch
	for _, between := range s.Interfaces {
		patches = append(patches, between.Place.Patch)
	}
	for t, term := range s.Terms {
		if term.Place.Patch != nil && s.HasMaterials() && !s.isOnWall(&surveyed{term: t}) {
			patches = append(patches, term.Place.Patch)
		}
	}
	patches = slices.DeleteFunc(patches, func(p *geometry.Patch) bool { return p == nil || p.Varies() })
	junctions := append(s.findTurns(patches), s.findCreases(patches)...)
	return junctions[:min(len(junctions), most)]
}

// findTurns returns the junctions of curves in the plane.
func (s *survey) findTurns(patches []*geometry.Patch) (junctions []junction) {
	const justInside, near, parallel = 1e-9, 1e-5, 0.99
	var ends []junction
	var normals []geometry.Vec
	for _, p := range patches {
		if p.Dim() != 1 {
			continue
		}
		for _, u := range []float64{justInside, 1 - justInside} {
			axes, point := p.Body().Frame().Space, make([]float64, len(s.Axes))
			normal, _ := p.Map(point, []float64{u})
			end := junction{axes: axes}
			for k, axis := range axes {
				end.at[k], end.offsets[k] = point[axis], s.g.Sub(s.g.Axis(axis), s.g.Const(point[axis]))
			}
			meets := func(other junction) bool {
				return math.Hypot(other.at[0]-end.at[0], other.at[1]-end.at[1]) < near*halfLength(s.Axes[axes[0]])
			}
			for i, other := range ends {
				if meets(other) && math.Abs(normal[0]*normals[i][0]+normal[1]*normals[i][1]) < parallel && !slices.ContainsFunc(junctions, meets) {
					junctions = append(junctions, end)
				}
			}
			ends, normals = append(ends, end), append(normals, normal)
		}
	}
	return junctions
}

// sheet is a surface in space: some of its points, and about the distance from it and from the rest of its plane or quadric.
type sheet struct {
	points   []geometry.Vec
	spacing  float64
	distance *expr.Node
	normals  [][]float64
}

// findCreases returns the junctions of surfaces in space.
func (s *survey) findCreases(patches []*geometry.Patch) (junctions []junction) {
	const mostSheets = 24
	var sheets []sheet
	for _, p := range patches {
		if p.Dim() != 2 || len(sheets) == mostSheets || p.Level(s.g) == nil {
			continue
		}
		own, axes := s.sheetOf(p), p.Body().Frame().Space
		for _, other := range sheets {
			at, meets := own.crease(other)
			j := junction{axes, at, [2]*expr.Node{other.distance, own.distance}}
			repeats := func(old junction) bool {
				return !slices.ContainsFunc(j.offsets[:], func(offset *expr.Node) bool {
					return !slices.Contains(old.offsets[:], offset) && !slices.Contains(old.offsets[:], s.g.Neg(offset))
				})
			}
			if meets && !slices.ContainsFunc(junctions, repeats) {
				junctions = append(junctions, j)
			}
		}
		sheets = append(sheets, own)
	}
	return junctions
}

func (s *survey) sheetOf(p *geometry.Patch) (made sheet) {
	const count = 400
	axes, point, level := p.Body().Frame().Space, make([]float64, len(s.Axes)), p.Level(s.g)
	var slopes []*expr.Node
	for _, axis := range axes {
		slopes = append(slopes, s.g.Derivative(level, axis))
	}
	tape := expr.NewTape(slopes...)
	for i := range count {
		if _, density := p.Map(point, []float64{(float64(i) + 0.5) / count, math.Mod(float64(i)*math.Phi, 1)}); density > 0 {
			made.points = append(made.points, geometry.Vec{point[axes[0]], point[axes[1]], point[axes[2]]})
			if made.distance == nil {
				made.distance = s.g.Scale(1/floats.Norm(tape.At(point, nil), 2), level)
			}
			normal := slices.Clone(tape.At(point, nil))
			floats.Scale(1/floats.Norm(normal, 2), normal)
			made.normals = append(made.normals, normal)
		}
	}
	made.spacing = math.Sqrt(p.Measure(nil) / float64(max(1, len(made.points))))
	return made
}

// crease returns a point near which two sheets meet at an angle along a line. Sheets that touch in a corner have few such points.
func (a sheet) crease(b sheet) (at geometry.Vec, meets bool) {
	const fewest, reach, angled = 6, 1.5, 0.9
	count := 0
	for i, p := range a.points {
		for j, q := range b.points {
			if floats.Distance(p[:], q[:], 2) < reach*max(a.spacing, b.spacing) && math.Abs(floats.Dot(a.normals[i], b.normals[j])) < angled {
				at, count = p, count+1
				break
			}
		}
	}
	return at, count >= fewest
}

// fromJunction returns the offsets from one and the square of the distance, in a quarter of the domain's size.
func (f *formulator) fromJunction(j junction) (offsets [2]*expr.Node, square *expr.Node) {
	const core = 1e-6 // keeps derivatives finite at the tip
	g, unit := f.g, math.Sqrt(halfLength(f.Axes[j.axes[0]])*halfLength(f.Axes[j.axes[1]]))/2
	for k, offset := range j.offsets {
		offsets[k] = g.Scale(1/unit, f.own(offset))
	}
	return offsets, g.Sum(g.Square(offsets[0]), g.Square(offsets[1]), g.Const(core*core))
}

// junctionFeatures are that power of the distance, times 1 and the cosine and sine of the angle.
func (f *formulator) junctionFeatures() (features []*expr.Node) {
	const size = 0.5
	g := f.g
	for i := 0; i < len(f.junctions) && f.mayAddFeatures(); i++ {
		offsets, square := f.fromJunction(f.junctions[i])
		factor := g.Scale(size, g.Pow(square, g.Const((junctionPower-1)/2)))
		features = append(features, g.Mul(factor, g.Call("sqrt", square)), g.Mul(factor, offsets[0]), g.Mul(factor, offsets[1]))
	}
	return features
}

// junctionWeight lowers the residual near each by enough to make its square integrable. Where edges meet, it is lowered only once.
func (f *formulator) junctionWeight() *expr.Node {
	g, one := f.g, f.g.Const(1)
	weight, nearness := one, one
	for _, j := range f.junctions {
		if _, square := f.fromJunction(j); len(j.axes) == 2 {
			weight = g.Mul(weight, g.Pow(g.Div(square, g.Add(one, square)), g.Const((1-junctionPower/2)/2)))
		} else {
			nearness = g.Add(nearness, g.Div(one, square))
		}
	}
	return g.Mul(weight, g.Pow(nearness, g.Const(-(1-junctionPower/2)/2)))
}
