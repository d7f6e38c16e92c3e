package problem

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
)

// Gauged returns a residual of g that fitted numbers cannot shrink. Where each term has one, as in m*x_tt + k*x,
// they could all go to 0, and any data would then fit. Such a residual is divided by
// the size of those factors in some part of it, which may be the whole.
func (p *Problem) Gauged(g *expr.Graph, residual, part *expr.Node) *expr.Node {
	// A lone product, such as (a - 1)*u or sin(a), may be meant to hold by its numbers.
	if _, rest := expr.Split(residual); rest == nil || rest.Kind != expr.Add && !rest.HasDerivative() {
		return residual
	}
	sizes := gauge{p, g, map[*expr.Node]*expr.Node{}}
	if sizes.of(residual).Uses(expr.Field) && sizes.holdsField(residual) && sizes.of(part).Uses(expr.Field) {
		return g.Div(residual, g.Call("sqrt", sizes.of(part)))
	}
	return residual
}

// WithoutSources copies a formula into g with its sources at zero.
func (p *Problem) WithoutSources(g *expr.Graph, formula *expr.Node) *expr.Node {
	return g.Substitute(formula, expr.Field, func(leaf *expr.Node) *expr.Node {
		if leaf.Index < len(p.Unknowns) && p.Unknowns[leaf.Index].Source {
			return g.Const(0)
		}
		return nil
	})
}

// gauge finds how the squares of formulas grow with the fitted numbers in them.
type gauge struct {
	*Problem
	g     *expr.Graph
	known map[*expr.Node]*expr.Node
}

// of returns a formula of the numbers that is 1 at their guesses, or else the literal 0 for what vanishes there.
func (s gauge) of(n *expr.Node) *expr.Node {
	if s.known[n] == nil {
		s.known[n] = s.find(n)
	}
	return s.known[n]
}

func (s gauge) find(n *expr.Node) *expr.Node {
	g, one := s.g, s.g.Const(1)
	switch {
	case !n.Uses(expr.Field):
	case n.Kind == expr.Scale:
		return s.of(n.Args[0])
	case n.Kind == expr.Mul:
		return g.Mul(s.of(n.Args[0]), s.of(n.Args[1]))
	case n.Kind == expr.Div && !s.of(n.Args[1]).Is(0):
		return g.Div(s.of(n.Args[0]), s.of(n.Args[1]))
	case n.Kind == expr.Add:
		switch a, b := s.of(n.Args[0]), s.of(n.Args[1]); {
		case a.Is(1) || b.Is(1):
		case a.Is(0) || b.Is(0):
			return g.Add(a, b)
		default:
			return g.Scale(0.5, g.Add(a, b))
		}
	case n.Kind == expr.Field || n.Calls("sqrt", "exp", "^"):
		switch guess := s.atGuesses(n); {
		case guess.Is(0):
			return guess
		case guess.Kind == expr.Const && num.Finite(1/(guess.Value*guess.Value)):
			return g.Square(g.Div(n, guess))
		}
	}
	return one
}

func (s gauge) isNumber(leaf *expr.Node) bool {
	return leaf.Index < len(s.Unknowns) && s.Unknowns[leaf.Index].Fitted && leaf.Order == ""
}

func (s gauge) atGuesses(n *expr.Node) *expr.Node {
	return s.g.Substitute(n, expr.Field, func(leaf *expr.Node) *expr.Node {
		if !s.isNumber(leaf) {
			return nil
		}
		return s.g.Own(s.Unknowns[leaf.Index].Guess)
	})
}

// holdsField tells an equation for the unknowns from one between the numbers.
func (s gauge) holdsField(n *expr.Node) bool {
	return slices.ContainsFunc(expr.Leaves(expr.Field, n), func(leaf *expr.Node) bool { return !s.isNumber(leaf) })
}
