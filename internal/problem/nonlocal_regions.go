package problem

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/geometry"
	"github.com/gridless-pde/gridless/internal/quadrature"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// mostShapeAxes bounds the axes besides space along which the shape of an integral may change. Its nodes grow with that power.
const mostShapeAxes = 2

// region is a patch, or else the part of a body within a box, and some further axes that an integral runs along.
type region struct {
	patch   *geometry.Patch
	body    *geometry.Body
	within  geometry.Extent
	further int
	// near is set if only the part of a patch within the box matters.
	near bool
}

// The variables of a region's measure: three coordinates, the normal, the region's size as its rule has it, a share
// of each further axis, and a knot for each axis along which the shape changes.
const normalVariable, sizeVariable, furtherVariable = 3, 6, 7

// changesAlong lists the axes besides space that the region depends on.
func (of region) changesAlong() (axes []int) {
	patch := cmp.Or(of.patch, of.body.Boundary()[0])
	for axis := range of.body.Frame().Lo {
		if patch.VariesAlong(axis) {
			axes = append(axes, axis)
		}
	}
	return axes
}

func (of region) dimension() (dimension int) {
	if of.patch != nil {
		return of.patch.Dim()
	}
	for k := range of.body.Shape.Dim() {
		if of.within.Lo[k] < of.within.Hi[k] {
			dimension++
		}
	}
	return dimension
}

// measureOf returns nil for a region that holds no node.
func (r *reader) measureOf(of region) *expr.Measure {
	if m, made := r.measures[of]; made {
		return m
	}
	var lock sync.Mutex
	axes, changing := r.Axes, of.changesAlong()
	rules, m := map[int][]float64{}, &expr.Measure{Dimension: of.dimension() + of.further + len(changing)}
	m.Rule = func(count int) []float64 {
		lock.Lock()
		defer lock.Unlock()
		if rules[count] == nil {
			rules[count] = of.rule(axes, changing, math.Pow(float64(count), 1/float64(max(1, m.Dimension))))
		}
		return rules[count]
	}
	const typicalCount = 256
	width := furtherVariable + of.further + knotVariables*len(changing)
	if rule := m.Rule(typicalCount); len(rule) == 0 {
		m = nil
	} else {
		m.Typical = rule[len(rule)/(width+1)*2/5*(width+1):][:width]
	}
	if r.measures == nil {
		r.measures = map[region]*expr.Measure{}
	}
	r.measures[of] = m
	return m
}

// rule has about so many nodes along each dimension.
func (of region) rule(axes []Axis, changing []int, order float64) (rule []float64) {
	power := func(dimension int) int { return int(math.Ceil(math.Pow(order, float64(dimension)))) }
	further, settings := quadrature.Cube(of.further, power(of.further)), [][]float64{nil}
	for _, axis := range changing {
		var more [][]float64
		for _, setting := range settings {
			for _, knot := range knots(axes[axis], power(1)) {
				more = append(more, slices.Concat(setting, knot[:]))
			}
		}
		settings = more
	}
	point := slices.Clone(of.body.Frame().Lo)
	for _, setting := range settings {
		for i, axis := range changing {
			point[axis] = setting[i*knotVariables]
		}
		var nodes []geometry.Node
		switch count := power(of.dimension()); {
		case of.patch == nil:
			nodes = of.body.Rule(point, of.within, count)
		case of.near:
			nodes = of.patch.RuleNear(point, of.within, count)
		default:
			nodes = of.patch.Rule(point, count)
		}
		for _, node := range nodes {
			for shares := range slices.Chunk(further, of.further+1) {
				rule = append(append(append(rule, node.At[:]...), node.Normal[:]...), 0)
				rule = append(append(append(rule, shares[:of.further]...), setting...), node.Weight*shares[of.further])
			}
		}
	}
	width, size := furtherVariable+of.further+knotVariables*len(changing)+1, 0.0
	for node := range slices.Chunk(rule, width) {
		size += node[width-1]
	}
	for node := range slices.Chunk(rule, width) {
		node[sizeVariable] = size
	}
	return quadrature.Normalized(rule, width)
}

// integralOnShape is integralOverBox for a patch, or for a box that cuts the domain's shape.
func (r *reader) integralOnShape(n *syntax.Node, of region, box map[int]Bound, body *expr.Node) *expr.Node {
	g, patch, q := r.g, of.patch, r.quadrature()
	of.body = BodyOf(r.Axes)
	if patch != nil {
		of.body = patch.Body()
	}
	space := of.body.Frame().Space
	if len(of.changesAlong()) > mostShapeAxes {
		r.Unsupported(r.Locate(n.Start), fmt.Sprintf("an integral over a shape that changes along more than %d axes", mostShapeAxes),
			"give the shape fewer parameters")
		return body
	}
	inside := of.body.Indicator(g)
	if patch == nil && (slices.ContainsFunc(space, func(axis int) bool { return !hasKey(box, axis) }) || inside != nil && q.IsNarrow(body, space)) {
		if inside == nil {
			r.Unsupported(r.Locate(n.Start), "an integral along only some axes of a curve or a file's shape",
				"integrate over all of space, or on a fixed place")
			return body
		}
		// One axis at a time, the boundary cuts each line where it should.
		inner, outer := maps.Clone(box), maps.Clone(box)
		maps.DeleteFunc(inner, func(axis int, _ Bound) bool { return !slices.Contains(space, axis) })
		maps.DeleteFunc(outer, func(axis int, _ Bound) bool { return slices.Contains(space, axis) })
		return r.integralOverBox(n, q.Mean, outer, r.integralOverBox(n, q.NestedMean, inner, g.If(inside, body, g.Const(0))))
	}
	return r.integralOverRegion(n, of, box, body)
}

// integralOverRegion takes the region's own rule for space, and the box for the other axes.
func (r *reader) integralOverRegion(n *syntax.Node, of region, box map[int]Bound, body *expr.Node) *expr.Node {
	g, patch, q := r.g, of.patch, r.quadrature()
	space, changing := of.body.Frame().Space, of.changesAlong()
	box = maps.Clone(box)
	for k, axis := range space {
		if patch == nil || of.near {
			of.within.Lo[k], of.within.Hi[k] = box[axis].Lo, box[axis].Hi
		}
		delete(box, axis)
	}
	outer := map[int]Bound{}
	for _, axis := range changing {
		if b, integrated := box[axis]; integrated {
			outer[axis] = b
			delete(box, axis)
		}
	}
	site, free, volume := r.divideBox(box, body)
	of.further = len(free)
	m := r.measureOf(of)
	if m == nil {
		return g.Const(0)
	}
	variables, normal := g.Variables(m), map[int]*expr.Node{}
	r.spread(site, free, variables[furtherVariable:])
	for k, axis := range space {
		site[axis], normal[axis] = variables[k], variables[normalVariable+k]
	}
	if patch != nil {
		body = r.withNormal(n, "", normal, body)
	}
	weight := variables[sizeVariable]
	for i, axis := range changing {
		knot := variables[furtherVariable+of.further+i*knotVariables:]
		site[axis], weight = knot[0], g.Mul(weight, r.cardinal(axis, knot))
	}
	return g.Scale(volume, r.integralOverBox(n, q.Mean, outer, r.mean(n, q.UncutMean, variables, g.Mul(weight, g.Move(site, body)[0]))))
}
