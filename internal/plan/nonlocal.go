package plan

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Integrates reports whether the loss holds an integral, whose rule Setting.Fineness chooses.
func (f *Formulation) Integrates() bool {
	return slices.ContainsFunc(f.Terms, func(term Term) bool { return slices.ContainsFunc(term.Rows, holdsMean) })
}

func holdsMean(n *expr.Node) bool { return n.Uses(expr.Mean) }

// refined gives the integrals in some formulas the setting's rules.
func (f *formulator) refined(formulas []*expr.Node) []*expr.Node {
	if f.Fineness == 0 {
		return formulas
	}
	return f.g.Refined(formulas, f.Fineness)
}

// remembered returns the size that a term has in a balance of some order along an axis, if it is an integral along that axis.
// Like a derivative of order -1, that shrinks as the solution swings faster.
func remembered(leaf *expr.Node, axis problem.Axis, index, order int, size float64) float64 {
	if !integratesAlong(leaf, index) {
		return size
	}
	return min(size, math.Pow(size/halfLength(axis), float64(order)/float64(order+1)))
}

// marchesAlong reports whether an error can only travel along an axis from where the data are, as far as other places are concerned.
func (s *survey) marchesAlong(axis int) bool {
	return len(s.Fractions) == 0 && !slices.ContainsFunc(s.equations, func(e *surveyed) bool {
		return e.source.Moves(axis) && (e.term > 0 || axis != problem.TimeAxis(s.Axes))
	})
}

// integratesAlong reports whether a leaf lies in an integral along an axis.
func integratesAlong(leaf *expr.Node, axis int) bool {
	return leaf.Kind == expr.Moved && leaf.Site()[axis] != nil && leaf.Site()[axis].Uses(expr.Variable)
}

// integratesAcross reports whether a leaf lies in an integral over other axes than the given one.
func integratesAcross(leaf *expr.Node, axis int) bool {
	return slices.ContainsFunc(expr.Leaves(expr.Pin, leaf), func(pin *expr.Node) bool { return pin.Index != axis && pin.Args[0].Uses(expr.Variable) })
}
