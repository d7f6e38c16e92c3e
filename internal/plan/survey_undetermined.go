package plan

import (
	"maps"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// floating returns the unknowns of which the problem uses derivatives alone, so that adding a constant changes nothing.
// Each comes with the axes other than space along which that constant may change.
func (s *survey) floating() map[int][]int {
	leaves := append(expr.Leaves(expr.Field, s.joins()...), s.Measured()...)
	for _, e := range s.equations {
		leaves = append(leaves, e.leaves...)
	}
	orders := make([][]expr.Order, len(s.Unknowns))
	for _, leaf := range leaves {
		orders[leaf.Index] = append(orders[leaf.Index], leaf.Order)
	}
	floating := map[int][]int{}
	for k, u := range s.Unknowns {
		if slices.Contains(orders[k], "") || u.Form != nil || u.Fitted {
			continue
		}
		var drift []int
		for a, axis := range s.Axes {
			if axis.Role == problem.Space || !u.Varies(a) {
				continue
			}
			wider := append(slices.Clone(drift), a)
			isLeftOut := func(b int) bool { return !slices.Contains(wider, b) }
			if len(orders[k]) > 0 && all(orders[k], func(o expr.Order) bool { return slices.ContainsFunc(o.Axes(), isLeftOut) }) {
				drift = wider
			}
		}
		floating[k] = drift
	}
	return floating
}

// varying returns the unknowns that no constant can be: some equation holds only their derivatives, and is forced.
func (s *survey) varying(sc Scales) (unknowns []int) {
	const rounding = 1e-10
	for _, e := range s.equations {
		if len(e.leaves) == 0 || !e.onlyDerivatives() || e.residual.IsNonlocal() {
			continue
		}
		k := e.leaves[0].Index
		if all(e.leaves, func(leaf *expr.Node) bool { return leaf.Index == k }) && !slices.Contains(unknowns, k) &&
			s.sizeOf(e.residual, s.pointsOf(e), sc.atOffsets) > rounding*s.residualSize(e, sc) {
			unknowns = append(unknowns, k)
		}
	}
	return unknowns
}

// zeroSolves reports whether unknowns that are zero throughout meet every equation and condition.
func (s *survey) zeroSolves() bool {
	isForced := func(residual *expr.Node) bool {
		return !s.g.WithoutFields(residual).Is(0)
	}
	return !slices.ContainsFunc(s.Unknowns, func(u problem.Unknown) bool { return u.Form != nil }) && !slices.ContainsFunc(s.joins(), isForced) &&
		!slices.ContainsFunc(s.equations, func(e *surveyed) bool { return isForced(e.residual) })
}

// findUndetermined says what the problem leaves open.
func (pl *Plan) findUndetermined(s *survey) {
	pl.Floating, pl.Varying = s.floating(), s.varying(pl.Start.Scales)
	for _, k := range slices.Sorted(maps.Keys(pl.Floating)) {
		u := s.Unknowns[k]
		warning := u.Name + " is fixed only up to a constant"
		if len(pl.Floating[k]) > 0 {
			warning += ", which may change with time or a parameter"
		}
		if !isBounded(u) {
			warning += "; its mean is set to about zero"
			pl.Centered = append(pl.Centered, k)
		}
		pl.Warnings = append(pl.Warnings, warning+"; a condition on its value at one point would fix it")
	}
	pl.findCollapses(s)
	if len(s.Data) == 0 && s.zeroSolves() {
		pl.Warnings = append(pl.Warnings, "zero meets every equation and condition; any other solution needs a condition that rules zero out")
	}
}
