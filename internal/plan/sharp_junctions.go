package plan

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/geometry"
)

// Where an interface in the plane turns, the solution goes as a power of the distance below 1. Its residual is then not
// square integrable, and a loss that does not allow for that prefers a smoother solution, which is wrong by more than its estimate.

// junction is such a corner, with its coordinates along the plane's two axes.
type junction struct {
	axes []int
	at   [2]float64
}

// junctionPower is about the power at the corner of a square whose conductivity is far from that around it.
const junctionPower = 0.7

// findJunctions returns the points at which two interfaces end with different normals.
func (s *survey) findJunctions() (junctions []junction) {
	const most, justInside, near, parallel = 12, 1e-9, 1e-5, 0.99
	var patches []*geometry.Patch
	for _, between := range s.Interfaces {
		patches = append(patches, between.Place.Patch)
	}
	for t, term := range s.Terms {
		if term.Place.Patch != nil && s.HasMaterials() && !s.isOnWall(&surveyed{term: t}) {
			patches = append(patches, term.Place.Patch)
		}
	}
	var ends []junction
	var normals []geometry.Vec
	for _, p := range patches {
		if p == nil || p.Dim() != 1 || p.Varies() {
			continue
		}
		for _, u := range []float64{justInside, 1 - justInside} {
			axes, point := p.Body().Frame().Space, make([]float64, len(s.Axes))
			normal, _ := p.Map(point, []float64{u})
			end := junction{axes, [2]float64{point[axes[0]], point[axes[1]]}}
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
	return junctions[:min(len(junctions), most)]
}

// fromJunction returns the offsets from one and the square of the distance, in a quarter of the domain's size.
func (f *formulator) fromJunction(j junction) (offsets [2]*expr.Node, square *expr.Node) {
	const core = 1e-6 // keeps derivatives finite at the tip
	g, unit := f.g, math.Sqrt(halfLength(f.Axes[j.axes[0]])*halfLength(f.Axes[j.axes[1]]))/2
	for k, axis := range j.axes {
		offsets[k] = g.Scale(1/unit, g.Sub(g.Axis(axis), g.Const(j.at[k])))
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

// junctionWeight lowers the residual near each by enough to make its square integrable.
func (f *formulator) junctionWeight() *expr.Node {
	g, weight := f.g, f.g.Const(1)
	for _, j := range f.junctions {
		_, square := f.fromJunction(j)
		weight = g.Mul(weight, g.Pow(g.Div(square, g.Add(g.Const(1), square)), g.Const((1-junctionPower/2)/2)))
	}
	return weight
}
