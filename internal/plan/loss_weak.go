package plan

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// A weak loss takes a residual's mean over a box around each point. What is typed as a
// derivative becomes a difference between opposite faces, which no shock can slip through.

// The sides of the boxes, as shares of volumeSides. A single size would be blind to the waves that fit it.
const smallestVolume, largestVolume = 0.01, 0.1

// gaussShares place the two-point rule of Gauss on a side.
var gaussShares = []float64{0.5 - 0.5/math.Sqrt(3), 0.5 + 0.5/math.Sqrt(3)}

// volumeNode is a place in a box, as a share of each side. The domain's axes come before the parameters, which have none.
type volumeNode [problem.MostWeakAxes]float64

// weakened returns an equation's residual, or if its loss is weak, what training takes in its place.
func (f *formulator) weakened(e *surveyed, residual *expr.Node) *expr.Node {
	if !e.source.Loss.Weak {
		return residual
	}
	if f.volumeSides == nil {
		f.volumeSides = f.survey.volumeSides(f.Scales)
	}
	g, divergence := f.g, f.survey.asDivergence(f.residual(e))
	terms := []*expr.Node{f.meanOver(g.Sum(divergence.Rest...), -1, 0)}
	for a := range f.Axes {
		if flux := divergence.Under[a]; flux != nil {
			lo, hi := f.volumeAlong(a)
			terms = append(terms, g.Div(g.Sub(f.meanOver(flux, a, 1), f.meanOver(flux, a, 0)), g.Sub(hi, lo)))
		}
	}
	return f.inTraining(g.Sum(terms...), residual)
}

// asDivergence finds the derivatives in a residual: those that the file typed, those that the plan has added, and those of the unknowns themselves.
func (s *survey) asDivergence(residual *expr.Node) expr.Divergence {
	var derivations []expr.Derivation
	for _, leaf := range expr.Leaves(expr.Field, residual) {
		for i, axis := range leaf.Order.Axes() {
			derivations = append(derivations, expr.Derivation{Of: s.g.Field(leaf.Index, leaf.Order.Without(i)), Result: leaf, Axis: axis})
		}
	}
	var formulas []*expr.Node
	for _, d := range s.Derivations {
		formulas = append(formulas, d.Of, d.Result)
	}
	formulas = s.g.Rewrite(formulas, nil)
	for i, d := range s.Derivations {
		derivations = append(derivations, expr.Derivation{Of: formulas[2*i], Result: formulas[2*i+1], Axis: d.Axis})
	}
	derivations = slices.DeleteFunc(append(derivations, s.g.Derivations()...), func(d expr.Derivation) bool {
		return s.Axes[d.Axis].Role == problem.Parameter
	})
	return s.g.AsDivergence(residual, derivations, func(n *expr.Node) *expr.Node { return n })
}

// warnOfWeakProducts names the equations whose weak loss can miss a shock, because they can form one and are not in conservation form.
func (pl *Plan) warnOfWeakProducts(s *survey) {
	for _, e := range s.interior() {
		if e.source.Loss.Weak && s.convectsItself() && slices.ContainsFunc(s.asDivergence(e.residual).Rest, (*expr.Node).HasDerivative) {
			pl.Warnings = append(pl.Warnings,
				"the weak loss of "+e.source.Name+" can miss a shock between its nodes; write each product with a derivative as dx(...) or dt(...)")
		}
	}
}

// volumeSides returns the lengths that a box's sides are shares of. A wave should cross about one
// box in its duration: a shock that stays between two nodes, or leaves at once, is integrated badly.
// So is more than a radian or so of a solution that swings.
func (s *survey) volumeSides(sc Scales) []float64 {
	const mostFlattening, mostRadians = 20, 0.8
	speed := min(max(cmp.Or(s.waveSpeed(sc), 1), 1.0/mostFlattening), mostFlattening)
	var sides []float64
	radians := mostRadians
	for a, axis := range s.Axes {
		share := min(1, speed)
		if axis.Role == problem.Time {
			share /= speed
		}
		sides = append(sides, share*(axis.Hi-axis.Lo))
		if axis.Role != problem.Parameter {
			radians = max(radians, largestVolume*sides[a]*sc.Oscillations[a])
		}
	}
	floats.Scale(mostRadians/radians, sides)
	return sides
}

// volumeAlong returns the ends of a point's box, which the domain's edges cut off.
func (f *formulator) volumeAlong(axis int) (lo, hi *expr.Node) {
	const scramble = 1e4 // makes the size as good as random, while a point needs no more numbers than its coordinates
	g, a := f.g, f.Axes[axis]
	var phases []*expr.Node
	for i, other := range f.Axes {
		phases = append(phases, g.Scale(scramble*math.Sqrt(float64(i+2))/halfLength(other), g.Sub(g.Axis(i), g.Const(other.Lo))))
	}
	spread := g.Scale(math.Log(largestVolume/smallestVolume)/2, g.Call("sin", g.Sum(phases...)))
	reach := g.Scale(math.Sqrt(largestVolume*smallestVolume)*f.volumeSides[axis]/2, g.Call("exp", spread))
	return g.Call("max", g.Sub(g.Axis(axis), reach), g.Const(a.Lo)), g.Call("min", g.Add(g.Axis(axis), reach), g.Const(a.Hi))
}

// meanOver returns a formula's mean over the face of a point's box that lies at a share of one side, or with no such axis over all of it.
func (f *formulator) meanOver(formula *expr.Node, axis int, share float64) *expr.Node {
	nodes := []volumeNode{{}}
	for a := 0; a < len(f.Axes) && f.Axes[a].Role != problem.Parameter; a++ {
		shares := gaussShares
		if a == axis {
			shares = []float64{share}
		}
		var more []volumeNode
		for _, node := range nodes {
			for _, node[a] = range shares {
				more = append(more, node)
			}
		}
		nodes = more
	}
	var values []*expr.Node
	formula = f.withinBounds(formula)
	for _, node := range nodes {
		site := expr.Site{}
		for a := 0; a < len(f.Axes) && f.Axes[a].Role != problem.Parameter; a++ {
			lo, hi := f.volumeAlong(a)
			site[a] = f.g.Add(f.g.Scale(1-node[a], lo), f.g.Scale(node[a], hi))
		}
		values = append(values, f.g.Move(site, formula)[0])
	}
	return f.g.Scale(1/float64(len(nodes)), f.g.Sum(values...))
}
