package plan

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

// findCollapses looks for equations such as m*x_tt + k*x = f. The penalty on the source f takes it to 0, and the numbers with it.
func (pl *Plan) findCollapses(s *survey) {
	const remedy = "make one a constant"
	if len(pl.Sources()) == 0 {
		return
	}
	held := s.heldElsewhere()
	for _, e := range s.interior() {
		if s.WithoutSources(s.g, e.residual) == e.residual || !s.shrinks(e.residual) {
			continue
		}
		cause := "in " + e.source.Name + ", the fitted numbers can shrink to 0 with the source, and any data then fit"
		pl.Warnings = append(pl.Warnings, cause+"; "+remedy)
		free := s.g.Substitute(e.residual, expr.Field, func(leaf *expr.Node) *expr.Node {
			if held[leaf.Index] {
				return s.g.Const(math.Pi) // any value that cancels nothing
			}
			return nil
		})
		if s.shrinks(free) {
			pl.Collapses = append(pl.Collapses, s.MistakeAt(e.source.Position, cause, remedy+", or run gridless diagnose, which holds their scale"))
		}
	}
}

// shrinks reports whether each term but the sources has a fitted number as a factor.
func (s *survey) shrinks(residual *expr.Node) bool {
	model := s.WithoutSources(s.g, residual)
	return s.Gauged(s.g, model, model) != model
}

// heldElsewhere marks the fitted numbers and sources that a bound, a measurement or another equation may keep from 0.
func (s *survey) heldElsewhere() map[int]bool {
	held, leaves := map[int]bool{}, s.Measured()
	for _, e := range s.equations {
		if !s.shrinks(e.residual) {
			leaves = append(leaves, expr.Leaves(expr.Field, s.WithoutSources(s.g, e.residual))...)
		}
	}
	for k, u := range s.Unknowns {
		isTied := slices.ContainsFunc(leaves, func(leaf *expr.Node) bool { return leaf.Index == k })
		held[k] = (u.Fitted || u.Source) && (u.Min > 0 || u.Max < 0 || isTied)
	}
	return held
}
