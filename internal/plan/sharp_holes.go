package plan

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
)

// Near a small hole a solution changes on the hole's own scale, as a source and a dipole do. The network gets both as inputs.

// hole is a small, roundish one in the domain's shape.
type hole struct {
	center []float64
	radius float64
}

// The most holes that get a source, and a dipole too.
const mostHoles, mostDipoles = 16, 4

// studySmallFaces returns the smallest holes and notches that are a face of their own. It also returns
// spots of the domain's unit cube on tiny faces of any form, near which random points would miss the residual.
func (s *survey) studySmallFaces() (holes []hole, foci [][]float64) {
	const small, tiny, samples = 1.0 / 16, 1.0 / 100, 256
	body := problem.BodyOf(s.Axes)
	if body == nil || body.Varies() || body.Shape.Dim() < 2 {
		return nil, nil
	}
	space, size, interior := body.Frame().Space, body.Bounds().Size(), sample.NewRegion(s.Axes, problem.Place{}, s.slots)
	for _, patch := range body.Boundary() {
		points := sample.NewRegion(s.Axes, problem.Place{Patch: patch}, s.slots).Spread(surveyKey, samples)
		if len(points) == 0 {
			continue
		}
		h, isHole := s.holeAround(points, space)
		if isHole && h.radius < small*size && !body.Contains(h.center, 0) &&
			!slices.ContainsFunc(space, func(axis int) bool { return s.Axes[axis].Periodic }) {
			holes = append(holes, h)
		}
		isFar := func(point []float64) bool {
			return slices.ContainsFunc(space, func(axis int) bool { return math.Abs(point[axis]-points[0][axis]) > tiny*size })
		}
		if !slices.ContainsFunc(points, isFar) && len(foci) < mostHoles && interior.Dimension() == len(space) {
			foci = append(foci, make([]float64, len(space)))
			body.Unmap(foci[len(foci)-1], points[0])
		}
	}
	slices.SortStableFunc(holes, func(a, b hole) int { return cmp.Compare(a.radius, b.radius) })
	return holes[:min(len(holes), mostHoles)], foci
}

// holeAround fits a ball to the points of a face and their normals, and reports whether all of those point well towards its middle.
func (s *survey) holeAround(points [][]float64, space []int) (h hole, ok bool) {
	const leastTurn, roundish = 0.05, 0.3
	mean, normals := make([]float64, len(points[0])), len(s.Axes)+1
	for _, point := range points {
		floats.AddScaled(mean, 1/float64(len(points)), point)
	}
	var along, turn float64
	for _, point := range points {
		for k, axis := range space {
			swing := point[normals+k] - mean[normals+k]
			along, turn = along+swing*(point[axis]-mean[axis]), turn+swing*swing
		}
	}
	h = hole{slices.Clone(mean[:len(s.Axes)]), -along / turn}
	for k, axis := range space {
		h.center[axis] += h.radius * mean[normals+k]
	}
	return h, turn > leastTurn*float64(len(points)) && h.radius > 0 && all(points, func(point []float64) bool {
		inward := 0.0
		for k, axis := range space {
			inward += (h.center[axis] - point[axis]) * point[normals+k]
		}
		return inward > roundish*h.radius
	})
}

// fromHole returns the offsets from a hole's middle and the square of the distance, in radii.
func (f *formulator) fromHole(h hole) (offsets []*expr.Node, square *expr.Node) {
	g := f.g
	square = g.Const(0)
	for _, axis := range problem.BodyOf(f.Axes).Frame().Space {
		offset := g.Scale(1/h.radius, g.Sub(g.Axis(axis), g.Const(h.center[axis])))
		offsets, square = append(offsets, offset), g.Add(square, g.Square(offset))
	}
	return offsets, square
}

func (f *formulator) holeFeatures() (features []*expr.Node) {
	g := f.g
	for i := 0; i < len(f.holes) && f.mayAddFeatures(); i++ {
		offsets, square := f.fromHole(f.holes[i])
		reach := problem.BodyOf(f.Axes).Bounds().Size() / f.holes[i].radius
		source, decay := g.Sub(g.Scale(1/math.Log(reach), g.Call("log", square)), g.Const(1)), square
		if len(offsets) == 3 {
			source, decay = g.Pow(square, g.Const(-0.5)), g.Mul(square, g.Call("sqrt", square))
		}
		features = append(features, source)
		for k := 0; k < len(offsets) && i < mostDipoles; k++ {
			features = append(features, g.Div(offsets[k], decay))
		}
	}
	return features
}

// holeWeight lowers the residual near a hole, where its terms are so large that the loss would rather miss the condition there.
func (f *formulator) holeWeight() *expr.Node {
	const share = 0.1
	g, weight := f.g, f.g.Const(1)
	for _, h := range f.holes {
		_, square := f.fromHole(h)
		reach := share * problem.BodyOf(f.Axes).Bounds().Size() / h.radius
		weight = g.Mul(weight, g.Call("sqrt", g.Div(square, g.Add(square, g.Const(reach*reach)))))
	}
	return weight
}

// hasMultiplier reports whether some unknown, as a pressure does, has only first derivatives in space where another has second ones.
// Its constraint has to hold along with the conditions, and data that are built in across a shape stand in the way of that.
func (s *survey) hasMultiplier() bool {
	body := problem.BodyOf(s.Axes)
	if body == nil {
		return false
	}
	orders := s.ordersAlong(body.Frame().Space[0])
	return slices.Contains(orders, 1) && slices.Contains(orders, 2)
}
