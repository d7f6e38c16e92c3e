package plan

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// An equation max(a, b) = 0 has the same solutions however a and b are scaled, but not the same loss. So each
// branch is divided by its own size, and the corner between them is rounded by a width that shrinks during training.

// isChoice reports whether a formula is a multiple of the larger or smaller of two that hold unknowns.
func isChoice(n *expr.Node) bool {
	_, rest := expr.Split(n)
	return rest != nil && rest.Calls("max", "min") && rest.Args[0].Uses(expr.Field) && rest.Args[1].Uses(expr.Field)
}

func (s *survey) holdsChoice() bool {
	return slices.ContainsFunc(s.equations, func(e *surveyed) bool { return isChoice(e.residual) })
}

// gap is the branch of lower order in a choice, and load the other. Each is positive where it is violated.
type gap struct {
	*surveyed
	load *expr.Node
}

// withoutChoices returns the survey with each choice cut down to its branch of the highest order.
func (s *survey) withoutChoices() (plain *survey, gaps []gap) {
	order := func(n *expr.Node) (highest int) {
		for _, leaf := range expr.Leaves(expr.Field, n) {
			highest = max(highest, leaf.Order.Len())
		}
		return highest
	}
	plain = new(*s)
	plain.equations = slices.Clone(s.equations)
	for i, e := range s.equations {
		for kept := e.residual; isChoice(kept); plain.equations[i] = s.part(e, kept) {
			_, choice := expr.Split(kept)
			other := choice.Args[1]
			kept = choice.Args[0]
			if order(other) > order(kept) {
				kept, other = other, kept
			}
			sign := 1.0
			if choice.Func.Name == "min" {
				sign = -1
			}
			gaps = append(gaps, gap{s.part(e, s.g.Scale(sign, other)), s.g.Scale(sign, kept)})
		}
	}
	return plain, gaps
}

// scaleFromGaps makes each unknown large enough to get clear of its obstacles. Where a load only presses it against one,
// it is no larger than that lets it be, or than the given size that its data have.
func (s *survey) scaleFromGaps(sc *Scales, gaps []gap, given []float64) {
	for _, e := range gaps {
		values, responses := s.values([]*expr.Node{e.residual, e.load}, s.points[e.term], sc.atOffsets), s.responses(e.surveyed, *sc)
		if len(responses) != 1 || len(values[0]) == 0 || len(values[1]) == 0 {
			continue
		}
		for k, response := range responses {
			if room := max(given[k], rms(values[0], 0)/response); room > 0 && e.term == 0 && slices.Max(values[1]) <= 0 {
				sc.Sizes[k] = min(sc.Sizes[k], room)
			}
			sc.Sizes[k] = max(sc.Sizes[k], slices.Max(values[0])/response)
		}
	}
}

func (pl *Plan) contactRounding() problem.Annealed {
	const widest, ofTolerance = 0.1, 0.3
	return problem.Annealed{Name: "contact width", From: widest, Value: min(widest, ofTolerance*pl.Tolerance)}
}

// Understatement returns by how much the linearized error may fall short. A step cannot move
// the edge of a contact set, whose misplacement causes about as much error again.
func (f *Formulation) Understatement() float64 {
	if f.hasContact {
		return 2
	}
	return 1
}

// contact returns a residual that is a choice with its branches balanced, at the given size. Judging does not round it.
func (f *formulator) contact(e *surveyed, residual *expr.Node, size float64) *expr.Node {
	if f.contactWidth == nil || !isChoice(residual) {
		return residual
	}
	return f.g.Scale(size, f.inTraining(f.balancedChoice(e, residual, f.contactWidth), f.balancedChoice(e, residual, nil)))
}

func (f *formulator) balancedChoice(e *surveyed, n, width *expr.Node) *expr.Node {
	// A gap at the edge of the contact set shifts all the solution beyond it, so a branch that is a gap counts for more.
	const gapWeight = 10
	g := f.g
	if !isChoice(n) {
		weight := 1.0
		if !n.HasDerivative() && e.residual.HasDerivative() {
			weight = gapWeight
		}
		return g.Scale(weight/f.survey.residualSize(f.survey.part(e, n), f.Scales), n)
	}
	factor, choice := expr.Split(n)
	a, b, sign := f.balancedChoice(e, choice.Args[0], width), f.balancedChoice(e, choice.Args[1], width), math.Copysign(1, factor)
	if width == nil {
		return g.Scale(sign, g.Like(choice, a, b))
	}
	apart := g.Call("sqrt", g.Add(g.Square(g.Sub(a, b)), g.Square(width)))
	if choice.Func.Name == "min" {
		apart = g.Neg(apart)
	}
	return g.Scale(sign/2, g.Sum(a, b, apart))
}
