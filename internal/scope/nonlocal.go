package scope

import (
	"maps"
	"slices"

	"github.com/gridless-pde/gridless/internal/syntax"
)

// nonlocalFunctions look at other points of the domain, so Scope.Nonlocal lowers them.
var nonlocalFunctions = []Function{
	{"integral", "integral(f) over space, integral(f, over=[x, t]), integral(f, on=PLACE), or integral(f, s, a, b) along one variable"},
	{"average", "average(f): an integral of any of those forms, divided by its length, area or volume"},
	{"caputo", "caputo(u, t, alpha): Caputo's derivative from the start of an axis, of an order between 0 and 2"},
	{"fraclap", "fraclap(u, alpha): the fractional Laplacian (-lap)^(alpha/2) of a u that is 0 outside the domain"},
}

// IsMoved reports whether a call takes a value at another place, as u(x=0) does.
func (s *Scope) IsMoved(n *syntax.Node) bool {
	_, local := s.locals[n.Text]
	_, axes := s.AsDerivative(n.Text)
	return (local || axes != nil || s.symbols[n.Text] != nil) && n.Args[0].Is("=")
}

func (s *Scope) isNonlocal(n *syntax.Node) bool {
	return slices.ContainsFunc(nonlocalFunctions, func(f Function) bool { return f.Name == n.Text }) || s.IsMoved(n)
}

// LowerPart returns the value of a part of the tree that is being lowered, with some more local names.
func (s *Scope) LowerPart(tree *syntax.Node, more map[string]Value) Value {
	outer := s.locals
	defer func() { s.locals = outer }()
	s.locals = maps.Collect(maps.All(outer))
	maps.Copy(s.locals, more)
	return s.lower(tree)
}

// LowerTraced is LowerPart, which also returns the part's own trace.
func (s *Scope) LowerTraced(tree *syntax.Node, more map[string]Value) (Value, *Trace) {
	outer, own := s.trace, &Trace{}
	s.trace = own
	v := s.LowerPart(tree, more)
	s.trace = outer
	outer.include(own)
	return v, own
}
