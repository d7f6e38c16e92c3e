package quadrature

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
)

// Ranges holds the lower and the upper end of some axes.
type Ranges map[int][2]float64

// narrowShare is the share of a range below which the first rules can step over a part of an integrand.
const narrowShare = 1.0 / 8

// Isolate finds a pulse or a test in body that is zero outside a fixed and narrow part of a box. It returns that part, which is nil
// if it lies outside the box, and what body is beyond it. Rest is nil if there is no such pulse or test.
func (q *Integrator) Isolate(body *expr.Node, box Ranges) (part Ranges, rest *expr.Node) {
	for _, n := range slices.Backward(expr.Sorted([]*expr.Node{body}, func(n *expr.Node) bool { return !n.Uses(expr.Axis) })) {
		support := Ranges{}
		for _, level := range q.supportLevels(n) {
			q.confine(support, level)
		}
		part, narrow, empty := Ranges{}, false, false
		for axis, whole := range box {
			own, confined := support[axis]
			part[axis] = whole
			if !confined || !(own[0] < own[1]) {
				continue
			}
			part[axis] = [2]float64{max(own[0], whole[0]), min(own[1], whole[1])}
			width := own[1] - own[0]
			if math.IsInf(width, 1) {
				width = part[axis][1] - part[axis][0]
			}
			narrow, empty = narrow || width < narrowShare*(whole[1]-whole[0]), empty || !(part[axis][0] < part[axis][1])
		}
		if !narrow && !empty {
			continue
		}
		rest = q.replaced(body, map[*expr.Node]*expr.Node{n: q.g.Const(0)})
		// A logarithm or a quotient of pulses is broad.
		if slices.ContainsFunc(q.samples(body, rest), func(values []float64) bool { return num.Finite(values[0]) && !num.Finite(values[1]) }) {
			continue
		}
		if empty {
			return nil, rest
		}
		return part, rest
	}
	return nil, nil
}

// supportLevels returns formulas that are all positive wherever a pulse or a test is not zero.
func (q *Integrator) supportLevels(n *expr.Node) (levels []*expr.Node) {
	g := q.g
	switch {
	case n.Calls("if") && n.Args[2].Is(0):
		return append(q.supportLevels(n.Args[0]), q.supportLevels(n.Args[1])...)
	case n.Kind != expr.Call || n.Uses(expr.Field, expr.Slot, expr.Variable, expr.Input):
	case n.Calls("<", "<="):
		return q.belowKink(g.Sub(n.Args[1], n.Args[0]))
	case n.Calls("exp"):
		return q.belowKink(g.Add(n.Args[0], g.Const(reach)))
	case n.Calls("sech"):
		return []*expr.Node{g.Add(g.Const(reach), n.Args[0]), g.Sub(g.Const(reach), n.Args[0])}
	}
	return nil
}

// belowKink returns both branches of a level that falls with an absolute value, and any other level as it is.
func (q *Integrator) belowKink(level *expr.Node) []*expr.Node {
	for _, n := range expr.Sorted([]*expr.Node{level}, nil) {
		if n.Calls("abs") {
			with := func(size *expr.Node) *expr.Node { return q.replaced(level, map[*expr.Node]*expr.Node{n: size}) }
			if _, rise := q.span(q.g.Sub(with(q.g.Const(1)), with(q.g.Const(0)))); rise < 0 {
				return []*expr.Node{with(n.Args[0]), with(q.g.Neg(n.Args[0]))}
			}
			break
		}
	}
	return []*expr.Node{level}
}

// confine narrows the ranges to where a level is positive, if that is a line along one axis or a parabola that falls along all of its own.
func (q *Integrator) confine(ranges Ranges, level *expr.Node) {
	const mostAxes = 12
	axes := expr.Leaves(expr.Axis, level)
	if len(axes) == 0 || len(axes) > mostAxes || level.Uses(expr.Call) {
		return
	}
	narrow := func(i int, lo, hi float64) {
		if old, ok := ranges[axes[i].Index]; ok {
			lo, hi = max(lo, old[0]), min(hi, old[1])
		}
		ranges[axes[i].Index] = [2]float64{lo, hi}
	}
	at := func(point mat.Vector, formulas ...*expr.Node) []float64 {
		return expr.NewTape(formulas...).Eval(func(axis *expr.Node) float64 { return point.AtVec(slices.Index(axes, axis)) })
	}
	slopes, falls, peak := q.g.Partials(level, axes), mat.NewSymDense(len(axes), nil), mat.NewVecDense(len(axes), nil)
	if slope := slopes[0]; len(axes) == 1 && slope.Kind == expr.Const && slope.Value != 0 {
		root, far := -at(peak, level)[0]/slope.Value, math.Copysign(math.Inf(1), slope.Value)
		narrow(0, min(root, far), max(root, far))
		return
	}
	for i, slope := range slopes {
		for j, bend := range q.g.Partials(slope, axes) {
			if bend.Kind != expr.Const {
				return
			}
			falls.SetSym(i, j, -bend.Value)
		}
	}
	var factors mat.Cholesky
	var spreads mat.SymDense
	if !factors.Factorize(falls) || factors.InverseTo(&spreads) != nil {
		return
	}
	peak.MulVec(&spreads, mat.NewVecDense(len(axes), at(peak, slopes...)))
	for i, height := 0, at(peak, level)[0]; i < len(axes) && height > 0; i++ {
		half := math.Sqrt(2 * height * spreads.At(i, i))
		narrow(i, peak.AtVec(i)-half, peak.AtVec(i)+half)
	}
}

// UncutMean is Mean over any measure, whose nodes no cut can move.
func (q *Integrator) UncutMean(variables []*expr.Node, body *expr.Node) (*expr.Node, error) {
	fineness, ok := q.finenessFor(variables, body)
	if !ok {
		return nil, ErrNarrow
	}
	return q.g.Refined([]*expr.Node{q.g.Mean(variables, body)}, fineness)[0], nil
}

// finenessFor returns that of the first rule with nodes in each pulse of body, unless that is too dear.
func (q *Integrator) finenessFor(variables []*expr.Node, body *expr.Node) (fineness int, ok bool) {
	const mostNodes = 1 << 15
	measure := variables[0].Measure
	for _, n := range expr.Sorted([]*expr.Node{body}, func(n *expr.Node) bool { return !n.Uses(expr.Variable) }) {
		if !n.Calls("exp", "sech", "cosh") || n.Uses(expr.Mean) || len(among(variables, n)) == 0 || q.narrowArgument(n) == nil {
			continue
		}
		depth := q.g.Call("abs", n.Args[0])
		if n.Calls("exp") {
			depth = q.g.Neg(n.Args[0])
		}
		for measure.Dimension > 0 && q.misses(measure.Rule(measure.Count(fineness)), variables, depth) {
			fineness++
			if measure.Count(fineness) > mostNodes {
				return 0, false
			}
		}
	}
	return fineness, true
}

// misses reports whether a pulse could lie between the nodes of a rule, at some values of the other axes.
// Its depth is how far down its flank a node lies.
func (q *Integrator) misses(rule []float64, variables []*expr.Node, depth *expr.Node) bool {
	const tries, gentle, steps = 4, 10, 4
	measure, tape := variables[0].Measure, expr.NewTape(depth)
	width := len(measure.Typical) + 1
	// The nodes around a point are few, until in many dimensions all lie about equally far from it.
	neighbours := 2 + 1<<min(measure.Dimension, 3)
	if measure.Dimension > 3 {
		neighbours = len(rule) / width / 20
	}
	for range tries {
		var depths []float64
		leaves, others := q.drawLeaves(), q.Draw()
		for node := range slices.Chunk(rule, width) {
			tape.Variable = func(v *expr.Node) float64 {
				if v.Value == variables[0].Value {
					return node[v.Index]
				}
				return others(v)
			}
			depths = append(depths, tape.Eval(leaves)[0])
		}
		slices.Sort(depths)
		depths = slices.CompactFunc(depths, func(a, b float64) bool { return math.Abs(a-b) < 1e-9*math.Abs(a) })
		least, step := depths[0], depths[min(neighbours, len(depths)-1)]-depths[0]
		isStep, isMet, isFar := least < -reach, least < gentle && (step < gentle || measure.Dimension > 3), least-steps*step > reach || step < 1
		if !isStep && !isMet && !isFar {
			return true
		}
	}
	return false
}
