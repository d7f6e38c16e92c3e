package plan

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/expr"
)

// Stiffness returns how many times the strongest equation outweighs its own weakest term, for the slowest change in a setting's
// window. A scaled residual can cause that much more error if the other terms cancel, as in a drift or a resonance.
func (pl *Plan) Stiffness(setting Setting) float64 {
	s, slow, stiffness := newSurvey(pl.within(setting.Window)), setting.Scales.clone(), 1.0
	for a, axis := range s.Axes {
		slow.Waves[a] = slowestWave / halfLength(axis)
	}
	for _, e := range s.interior() {
		size := s.residualSize(e, setting.Scales)
		for i, slope := range s.sensitivities(e, setting.Scales) {
			if term := slope * slow.of(e.leaves[i]); term > 0 {
				stiffness = max(stiffness, size/term)
			}
		}
	}
	return stiffness
}

// Resonance is a weak source on which an equation's own terms nearly cancel, so that it drives far more than its size suggests.
type Resonance struct {
	// Residual is the equation's, and Source one of its addends.
	Residual, Source *expr.Node
	// Effect is about what it drives, relative to the size of the unknown.
	Effect float64
}

// Resonances returns those of the linear equations in one unknown whose effect could matter, and some points of the domain.
func (pl *Plan) Resonances(setting Setting) (found []Resonance, points [][]float64) {
	const mostAxes, mostSources, weak, cancelled, matters = 4, 16, 1e-2, 0.1, 0.1
	if len(pl.Problem.Axes) > mostAxes || pl.Problem.Using(expr.Moved) != nil {
		return nil, nil
	}
	s := newSurvey(pl.within(setting.Window))
	size := func(n *expr.Node) float64 {
		return floats.Norm(s.values([]*expr.Node{n}, s.points[0], nil)[0], 2) / math.Sqrt(float64(len(s.points[0])))
	}
	isOpaque := func(n *expr.Node) bool { return n.Kind == expr.Call && !n.Func.Differentiable(len(n.Args)-1) }
	for _, e := range s.interior() {
		if len(expr.Leaves(expr.Field, e.partials...)) > 0 || slices.ContainsFunc(e.leaves, func(leaf *expr.Node) bool { return leaf.Index != e.leaves[0].Index }) {
			continue
		}
		sources, whole := s.sourcesIn(e.residual), s.residualSize(e, setting.Scales)
		for _, source := range sources[:min(len(sources), mostSources)] {
			own := size(source)
			if !(own < weak*whole) || !s.isSmooth(source, 0) || slices.ContainsFunc(expr.Sorted([]*expr.Node{source}, nil), isOpaque) {
				continue
			}
			terms, apart := make([]*expr.Node, len(e.leaves)), 0.0
			for i, leaf := range e.leaves {
				terms[i] = s.g.Mul(e.partials[i], s.g.Derivatives(source, leaf.Order))
				apart += size(terms[i])
			}
			if together := size(s.g.Sum(terms...)); together < cancelled*apart {
				effect := min(own*own/together/setting.Scales.Sizes[e.leaves[0].Index], own/whole*pl.Stiffness(setting))
				if effect > matters*pl.Tolerance {
					found = append(found, Resonance{e.residual, source, effect})
				}
			}
		}
	}
	return found, s.points[0]
}

// sourcesIn returns the addends of a formula that vary, and hold no unknown.
func (s *survey) sourcesIn(formula *expr.Node) (sources []*expr.Node) {
	factors := map[*expr.Node]float64{formula: 1}
	isAddend := func(n *expr.Node) bool { return n.Kind != expr.Add && n.Kind != expr.Scale }
	for _, n := range slices.Backward(expr.Sorted([]*expr.Node{formula}, isAddend)) {
		switch {
		case n.Kind == expr.Scale:
			factors[n.Args[0]] += n.Value * factors[n]
		case n.Kind == expr.Add:
			factors[n.Args[0]] += factors[n]
			factors[n.Args[1]] += factors[n]
		case n.Uses(expr.Axis) && !n.Uses(expr.Field):
			sources = append(sources, s.g.Scale(factors[n], n))
		}
	}
	return sources
}
