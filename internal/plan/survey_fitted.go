package plan

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
)

// A survey takes each fitted number for a constant at its guess: u_t + c*u_x is linear, whatever c turns out to be.

func (s *survey) isFitted(leaf *expr.Node) bool { return s.Unknowns[leaf.Index].Fitted }

func (s *survey) holdsFitted(n *expr.Node) bool {
	return slices.ContainsFunc(expr.Leaves(expr.Field, n), s.isFitted)
}

// frozen returns an equation's residual with the fitted numbers at their guesses, unless it holds nothing else.
func (s *survey) frozen(residual *expr.Node) *expr.Node {
	if !s.holdsFitted(residual) {
		return residual
	}
	frozen := s.g.Substitute(residual, expr.Field, func(leaf *expr.Node) *expr.Node {
		if !s.isFitted(leaf) {
			return nil
		}
		return s.g.Derivatives(s.own(s.Unknowns[leaf.Index].Guess), leaf.Order)
	})
	if !frozen.Uses(expr.Field) {
		return residual
	}
	return frozen
}

// fields returns how many unknowns come before the fitted numbers that end the list.
func (s *survey) fields() int {
	n := len(s.Unknowns)
	for n > 0 && s.Unknowns[n-1].Fitted {
		n--
	}
	return n
}

// sizeFitted gives a number that is guessed to be 0 the least size at which it would rule an equation.
func (s *survey) sizeFitted(sc *Scales) {
	for k, u := range s.Unknowns {
		if !u.Fitted || sc.Offsets[k] != 0 {
			continue
		}
		size := math.Inf(1)
		for _, e := range s.equations {
			slope := s.g.PartialBy(e.residual, s.g.Field(k, ""))
			whole := &surveyed{leaves: expr.Leaves(expr.Field, slope)}
			size = min(size, s.residualSize(e, *sc)/typicalSize(s.valuesOf(slope, s.points[e.term], s.typicalState(whole, *sc))))
		}
		if num.Finite(size) {
			sc.Sizes[k] = min(size, u.Max-u.Min)
		}
	}
}
