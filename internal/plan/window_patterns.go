package plan

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// patternFeatures returns the factors of sources and coefficients that swing in space and stay in time.
// Over a long time they imprint themselves on the solution, so every window's network gets them as inputs.
func (f *formulator) patternFeatures() []*expr.Node {
	const most = 4
	if f.Window == (Window{}) || !f.mayAddFeatures() {
		return nil
	}
	var features []*expr.Node
	seen := map[*expr.Node]bool{}
	var visit func(n *expr.Node)
	visit = func(n *expr.Node) {
		if seen[n] || len(features) == most {
			return
		}
		seen[n] = true
		var fixed []*expr.Node
		for _, factor := range factors(nil, n) {
			if f.isFixedInSpace(factor) {
				fixed = append(fixed, factor)
				continue
			}
			for _, argument := range factor.Args {
				visit(argument)
			}
		}
		if feature := f.swinging(f.g.Product(fixed...)); feature != nil && len(features) < most && !slices.Contains(features, feature) {
			features = append(features, feature)
		}
	}
	for _, e := range f.survey.interior() {
		visit(e.residual)
	}
	return features
}

// factors appends those of a product, other than numbers. A long power may stay in one piece.
func factors(list []*expr.Node, n *expr.Node) []*expr.Node {
	const most = 32
	_, n = expr.Split(n)
	switch {
	case n == nil:
		return list
	case n.Kind == expr.Mul && len(list) < most:
		return factors(factors(list, n.Args[0]), n.Args[1])
	}
	return append(list, n)
}

func (f *formulator) isFixedInSpace(n *expr.Node) bool {
	return n.Uses(expr.Axis) && !n.Uses(expr.Field, expr.Slot, expr.Variable) &&
		!slices.ContainsFunc(expr.Leaves(expr.Axis, n), func(leaf *expr.Node) bool { return f.Axes[leaf.Index].Role != problem.Space })
}

// swinging returns a smooth formula with a mean of 0 and a deviation of 1 if it swings more than about once along an axis, or else nil.
func (f *formulator) swinging(pattern *expr.Node) *expr.Node {
	const rounding = 1e-9
	s, g := f.survey, f.g
	values := s.valuesOf(pattern, s.points[0], nil)
	mean := stat.Mean(values, nil)
	deviation := rms(values, mean)
	if !(deviation > rounding*rms(values, 0)) || !s.isSmooth(pattern, 0) || !s.isPeriodic(pattern, f.Start.Scales, rounding*deviation) {
		return nil
	}
	for _, leaf := range expr.Leaves(expr.Axis, pattern) {
		slope := typicalSize(s.valuesOf(g.Derivative(pattern, leaf.Index), s.points[0], nil))
		if slope*halfLength(f.Axes[leaf.Index]) > fewRadians*deviation {
			return g.Scale(1/deviation, g.Sub(pattern, g.Const(mean)))
		}
	}
	return nil
}
