package quadrature

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

// Integrator builds the means of one graph. It is not safe for concurrent use.
type Integrator struct {
	g *expr.Graph
	// extent gives the range of an axis or a slot.
	extent func(leaf *expr.Node) (lo, hi float64)
	// Seams holds, for some axes, a coordinate at which fields may jump or bend.
	Seams map[int]float64

	cubes  map[int]*expr.Measure
	nodes  map[*expr.Measure][]float64
	random *rand.Rand
}

// New returns an integrator for formulas whose axes and slots have the given ranges.
func New(g *expr.Graph, extent func(leaf *expr.Node) (lo, hi float64)) *Integrator {
	return &Integrator{
		g: g, extent: extent, Seams: map[int]float64{},
		cubes: map[int]*expr.Measure{1: smoothLine}, nodes: map[*expr.Measure][]float64{}, random: rand.New(rand.NewPCG(3, 4)),
	}
}

// Cube returns new variables that range over the unit cube, for Mean.
func (q *Integrator) Cube(dimension int) []*expr.Node {
	if q.cubes[dimension] == nil {
		q.cubes[dimension] = &expr.Measure{
			Typical: slices.Repeat([]float64{typical}, dimension), Dimension: dimension,
			Rule: func(count int) []float64 { return Cube(dimension, count) },
		}
	}
	return q.g.Variables(q.cubes[dimension])[:dimension]
}

// Draw returns a function that gives all variables the values of random nodes.
func (q *Integrator) Draw() func(variable *expr.Node) float64 {
	type owner struct {
		measure *expr.Measure
		name    float64
	}
	drawn := map[owner][]float64{}
	return func(v *expr.Node) float64 {
		const count = 256
		key, width := owner{v.Measure, v.Value}, len(v.Measure.Typical)+1
		if drawn[key] == nil {
			if q.nodes[v.Measure] == nil {
				q.nodes[v.Measure] = v.Measure.Rule(count)
			}
			nodes := q.nodes[v.Measure]
			drawn[key] = nodes[q.random.IntN(len(nodes)/width)*width:]
		}
		return drawn[key][v.Index]
	}
}

// samples returns the values of the formulas at some random points and nodes. Each field has one value at all sites.
func (q *Integrator) samples(formulas ...*expr.Node) (samples [][]float64) {
	const count = 48
	tape := expr.NewTape(formulas...)
	for range count {
		tape.Variable = q.Draw()
		samples = append(samples, slices.Clone(tape.Eval(q.drawLeaves())))
	}
	return samples
}

// drawLeaves returns a function that gives all other leaves random values.
func (q *Integrator) drawLeaves() func(leaf *expr.Node) float64 {
	values := map[*expr.Node]float64{}
	return func(leaf *expr.Node) float64 {
		if leaf.Kind == expr.Moved {
			leaf = leaf.Args[0]
		}
		if _, drawn := values[leaf]; !drawn {
			values[leaf] = q.random.Float64()
			if leaf.Kind == expr.Axis || leaf.Kind == expr.Slot {
				lo, hi := q.extent(leaf)
				values[leaf] = lo + values[leaf]*(hi-lo)
			}
		}
		return values[leaf]
	}
}

// span returns about the range of a formula. It is empty if the formula is NaN throughout.
func (q *Integrator) span(formula *expr.Node) (lo, hi float64) {
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, values := range q.samples(formula) {
		if !math.IsNaN(values[0]) {
			lo, hi = min(lo, values[0]), max(hi, values[0])
		}
	}
	return lo, hi
}

// Fold returns the number that a formula of means and literals comes to, if rules of modest size agree on it, and else the formula.
func (q *Integrator) Fold(formula *expr.Node) *expr.Node {
	const agreement, mostNodes, mostWork = 1e-11, 2048, 1 << 19
	means := expr.Leaves(expr.Mean, formula)
	isFree := func(v *expr.Node) bool { return v.Value < 0 }
	if len(means) == 0 || formula.Uses(expr.Axis, expr.Slot, expr.Field, expr.Input) ||
		slices.ContainsFunc(expr.Leaves(expr.Variable, formula), isFree) {
		return formula
	}
	last, f := math.NaN(), folder{budget: mostWork}
	for f.count = 32; f.budget > 0 && f.count <= mostNodes; f.count *= 4 {
		f.g, f.size = expr.NewGraph(), 0
		value := f.value(formula)
		if math.Abs(value-last) <= agreement*max(f.size, math.Abs(value)) && f.budget > 0 {
			return q.g.Const(value)
		}
		last = value
	}
	return formula
}

// folder sums means of literals in a graph of its own.
type folder struct {
	g             *expr.Graph
	count, budget int
	// size is the largest mean of an integrand's magnitude.
	size float64
}

func (f *folder) value(formula *expr.Node) float64 {
	return f.g.RewriteOne(formula, func(n *expr.Node) *expr.Node {
		f.budget--
		if n.Kind != expr.Mean {
			return nil
		}
		sum, size, width := 0.0, 0.0, len(n.Measure.Typical)
		for node := range slices.Chunk(n.Measure.Rule(f.count), width+1) {
			f.budget -= width
			if f.budget <= 0 {
				break
			}
			values := make([]*expr.Node, width)
			for i := range values {
				values[i] = f.g.Const(node[i])
			}
			f.budget -= len(expr.Sorted(n.Args, nil))
			term := node[width] * f.value(f.g.Integrand(n, values))
			sum, size = sum+term, size+math.Abs(term)
		}
		f.size = max(f.size, size)
		return f.g.Const(sum)
	}).Value
}
