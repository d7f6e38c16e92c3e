package problem

import (
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/geometry"
	"github.com/gridless-pde/gridless/internal/quadrature"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// region is a patch, or else the part of a body within a box, and some further axes that an integral runs along.
type region struct {
	patch   *geometry.Patch
	body    *geometry.Body
	within  geometry.Extent
	further int
}

// The variables of a region's measure: three coordinates, the normal, the measure as its rule has it, and a share of each further axis.
const normalVariable, sizeVariable, furtherVariable = 3, 6, 7

// measureOf returns nil for a region that holds no node.
func (r *reader) measureOf(of region) *expr.Measure {
	if m, made := r.measures[of]; made {
		return m
	}
	own := of.body.Shape.Dim() - 1
	if of.patch == nil {
		for k := range of.body.Shape.Dim() {
			if of.within.Lo[k] == of.within.Hi[k] {
				own--
			}
		}
		own++
	}
	var lock sync.Mutex
	rules, m := map[int][]float64{}, &expr.Measure{Dimension: own + of.further}
	m.Rule = func(count int) []float64 {
		lock.Lock()
		defer lock.Unlock()
		if rules[count] == nil {
			ownCount := math.Pow(float64(count), float64(own)/float64(max(1, m.Dimension)))
			rules[count] = of.rule(int(math.Round(ownCount)), quadrature.Cube(of.further, int(math.Ceil(float64(count)/ownCount))))
		}
		return rules[count]
	}
	const typicalCount = 256
	width := furtherVariable + of.further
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

func (of region) rule(count int, further []float64) (rule []float64) {
	var nodes []geometry.Node
	if point := of.body.Frame().Lo; of.patch != nil {
		nodes = of.patch.Rule(point, count)
	} else {
		nodes = of.body.Rule(point, of.within, count)
	}
	size := 0.0
	for _, node := range nodes {
		size += node.Weight
	}
	for _, node := range nodes {
		for shares := range slices.Chunk(further, of.further+1) {
			rule = append(append(append(append(rule, node.At[:]...), node.Normal[:]...), size), shares...)
			rule[len(rule)-1] *= node.Weight / size
		}
	}
	return rule
}

// integralOnShape is integralOverBox for a patch, or for a box that cuts the domain's shape.
func (r *reader) integralOnShape(n *syntax.Node, patch *geometry.Patch, box map[int]Bound, body *expr.Node) *expr.Node {
	g, of := r.g, region{patch: patch, body: BodyOf(r.Axes)}
	if patch != nil {
		of.body = patch.Body()
	}
	space := of.body.Frame().Space
	if patch != nil && patch.Varies() {
		r.unsupported(r.locate(n.Start), "an integral on a boundary that changes with time or a parameter", "give the shape fixed numbers")
		return body
	}
	if patch == nil && (of.body.Varies() || slices.ContainsFunc(space, func(axis int) bool { return !hasKey(box, axis) })) {
		inside := of.body.Indicator(g)
		if inside == nil {
			r.unsupported(r.locate(n.Start), "an integral over a changing section of a curve or a file's shape", "integrate over all of space, or on a fixed place")
			return body
		}
		// One axis at a time, the boundary cuts each line where it should.
		box, body = maps.Clone(box), g.If(inside, body, g.Const(0))
		for _, axis := range space {
			if b, integrated := box[axis]; integrated {
				body = r.integralOverBox(n, map[int]Bound{axis: b}, body)
				delete(box, axis)
			}
		}
		return r.integralOverBox(n, box, body)
	}
	box = maps.Clone(box)
	for k, axis := range space {
		if patch == nil {
			of.within.Lo[k], of.within.Hi[k] = box[axis].Lo, box[axis].Hi
		}
		delete(box, axis)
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
	return g.Scale(volume, g.Mean(variables, g.Mul(variables[sizeVariable], g.Move(site, body)[0])))
}
