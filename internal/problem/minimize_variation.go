package problem

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
)

// variation is a sum of coefficients times small changes of unknowns and their derivatives.
// Each coefficient is kept as its addends, which tell a sum that cancels from one that is small.
type variation struct {
	leaves  []*expr.Node
	addends map[*expr.Node][]*expr.Node
}

func (v *variation) add(leaf *expr.Node, addends ...*expr.Node) {
	if v.addends == nil {
		v.addends = map[*expr.Node][]*expr.Node{}
	}
	if !hasKey(v.addends, leaf) {
		v.leaves = append(v.leaves, leaf)
	}
	v.addends[leaf] = append(v.addends[leaf], addends...)
}

// vary adds a multiple of a local formula's variation.
func (v *variation) vary(g *expr.Graph, factor, formula *expr.Node) {
	leaves := expr.Leaves(expr.Field, formula)
	for i, partial := range g.Partials(formula, leaves) {
		v.add(leaves[i], g.Mul(factor, partial))
	}
}

// cancels reports whether addends sum to 0 at random states in an area.
func (r *reader) cancels(addends []*expr.Node, a area) (cancels bool) {
	const rounding = 1e-9
	p := r.probe(addends...)
	for range r.draws(p, 32) {
		sum, size := 0.0, 0.0
		for _, value := range r.spot(a).eval(p) {
			sum, size = sum+value, size+math.Abs(value)
		}
		if math.Abs(sum) > rounding*size {
			return false
		}
		cancels = cancels || num.Finite(sum)
	}
	return cancels
}

// isMonotone reports whether a variation is that of a convex function, as far as random pairs of states show.
func (r *reader) isMonotone(v *variation) bool {
	const rounding = 1e-9
	var coefficients []*expr.Node
	for _, leaf := range v.leaves {
		coefficients = append(coefficients, r.g.Sum(v.addends[leaf]...))
	}
	if len(coefficients) == 0 || slices.ContainsFunc(coefficients, (*expr.Node).IsNonlocal) {
		return len(coefficients) == 0
	}
	p := r.probe(coefficients...)
	for range r.draws(p, 400) {
		s := r.spot(area{})
		first, before := slices.Clone(s.eval(p)), make([]float64, len(v.leaves))
		for i, leaf := range v.leaves {
			// Changing only some shows a curvature that large changes of the others would hide.
			before[i] = s.value(leaf)
			if r.random.IntN(2) == 0 {
				delete(s.values, leaf)
			}
		}
		sum, size := 0.0, 0.0
		for i, second := range s.eval(p) {
			change := s.value(v.leaves[i]) - before[i]
			sum, size = sum+(second-first[i])*change, size+(math.Abs(second)+math.Abs(first[i]))*math.Abs(change)
		}
		if sum < -rounding*size {
			return false
		}
	}
	return true
}

// isLinear reports whether a formula is linear in the unknowns.
func (r *reader) isLinear(formula *expr.Node) bool {
	return !slices.ContainsFunc(r.g.Partials(formula, expr.States(formula)), func(partial *expr.Node) bool { return partial.Uses(expr.Field) })
}
