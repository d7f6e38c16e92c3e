package problem

import (
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/quadrature"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
	"github.com/gridless-pde/gridless/internal/words"
)

// maxNestedIntegrals bounds the nodes of a point, which each level multiplies.
const maxNestedIntegrals = 4

// nonlocal is what a reader keeps for the terms that look at other points.
type nonlocal struct {
	integrator *quadrature.Integrator
	// history gives some unknowns a formula for the time before the start, and historyTexts has it as typed.
	history      map[int]*expr.Node
	historyTexts []string
	// looksBack and looksAhead are set once a term has taken an unknown at an earlier time, or a later one.
	looksBack, looksAhead bool
	fractionals           []fractional
	// integrals is kept only for an objective.
	integrals  map[*expr.Node]integral
	measures   map[region]*expr.Measure
	integrands []integrand
}

func (r *reader) quadrature() *quadrature.Integrator {
	if r.integrator == nil {
		r.integrator = quadrature.New(r.g, func(leaf *expr.Node) (lo, hi float64) {
			if leaf.Kind == expr.Slot {
				a := r.Annealed[leaf.Index]
				return min(a.From, a.Value), max(a.From, a.Value)
			}
			return r.Axes[leaf.Index].Lo, r.Axes[leaf.Index].Hi
		})
	}
	if t := r.timeAxis(); t >= 0 && !r.Axes[t].Periodic {
		r.integrator.Seams[t] = r.Axes[t].Lo
	}
	return r.integrator
}

// lowerNonlocal is the scope's Nonlocal.
func (r *reader) lowerNonlocal(n *syntax.Node) scope.Value {
	// Each of these rewrites all that it holds.
	if !r.scope.Afford(n, r.g.Len()/100) {
		return scope.Value{}
	}
	lower := r.lowerIntegral
	switch {
	case r.scope.IsMoved(n):
		lower = r.lowerMoved
	case n.Text == "caputo":
		lower = r.lowerCaputo
	case n.Text == "fraclap":
		lower = r.lowerFraclap
	}
	v := lower(n)
	if slices.ContainsFunc(expr.Leaves(expr.Mean, v.Parts...), func(mean *expr.Node) bool { return mean.Value > maxNestedIntegrals }) {
		return r.refuse(n, fmt.Sprintf("integrals are nested more than %d deep", maxNestedIntegrals), "make an inner one an unknown of its own")
	}
	return v
}

func (r *reader) refuse(at *syntax.Node, cause, remedy string) scope.Value {
	r.FailIn(at.Start, cause, remedy)
	return scope.Value{}
}

// knowsDomain reports whether the axes are ready for a tree that needs them.
func (r *reader) knowsDomain(n *syntax.Node) bool {
	if !r.soundDomain && !r.HasMistakes() {
		r.refuse(n, syntax.Brief(n.Source)+" needs the domain, so the domain cannot depend on it", "use numbers and fixed constants")
	}
	return r.soundDomain
}

// mapped applies an operation to each component.
func (r *reader) mapped(n *syntax.Node, v scope.Value, operation func(*expr.Node) *expr.Node) scope.Value {
	return r.scope.Each(n, []scope.Value{v}, func(a []*expr.Node) *expr.Node { return operation(a[0]) })
}

// namedAxes returns the axis, or vector of them, that a tree names.
func (r *reader) namedAxes(tree *syntax.Node) scope.Value {
	if symbol := r.scope.Find(tree.Text); tree.Kind == syntax.Name && symbol != nil && symbol.Kind == scope.Axis {
		symbol.Used = true
		return symbol.Value
	}
	return r.refuse(tree, syntax.Brief(tree.Source)+" is not an axis", "the axes are "+words.List(r.scope.Names(scope.Axis)))
}

// coordinate lowers a tree that gives a place along an axis.
func (r *reader) coordinate(tree *syntax.Node, what string) scope.Value {
	v := r.scope.LowerPart(tree, nil)
	if !r.free(tree, v, what, expr.Field, expr.Input) {
		return scope.Value{}
	}
	return v
}

// lacksNormal reports whether v is free of the normal, which has no meaning at another place.
func (r *reader) lacksNormal(n *syntax.Node, v scope.Value) bool {
	if slices.ContainsFunc(expr.Leaves(expr.Input, v.Parts...), func(leaf *expr.Node) bool { return !scope.IsImaginaryUnit(leaf) }) {
		r.refuse(n, syntax.Brief(n.Source)+" uses the normal at places that have none",
			"name a part of the boundary, as in integral(dn(u), on=boundary), or write the derivative along an axis")
		return false
	}
	return !v.Failed()
}

func (r *reader) lowerMoved(n *syntax.Node) scope.Value {
	name := *n
	name.Kind, name.Args, name.Source = syntax.Name, nil, n.Text
	v, site := r.scope.LowerPart(&name, nil), expr.Site{}
	if !r.knowsDomain(n) || !r.lacksNormal(n, v) {
		return scope.Value{}
	}
	for _, arg := range n.Args {
		if !arg.Is("=") {
			return r.refuse(arg, syntax.Brief(arg.Source)+" names no axis",
				fmt.Sprintf("give each coordinate its axis, as in %s(%s=0)", n.Text, r.Axes[0].Name))
		}
		axes, count := r.namedAxes(arg.Args[0]), len(site)
		pins := r.scope.Each(arg, []scope.Value{axes, r.coordinate(arg.Args[1], "a place")}, func(a []*expr.Node) *expr.Node {
			site[a[0].Index] = a[1]
			return a[0]
		})
		if pins.Failed() {
			return pins
		}
		if len(site)-count != len(pins.Parts) {
			return r.refuse(arg, arg.Args[0].Text+" is given more than one value", "give each axis one")
		}
	}
	return r.mapped(n, v, func(part *expr.Node) *expr.Node { return r.g.Move(site, part)[0] })
}

// variesAlong reports whether a formula may change along an axis.
func (r *reader) variesAlong(formula *expr.Node, axis int) bool {
	return slices.Contains(expr.Leaves(expr.Axis, formula), r.g.Axis(axis)) || slices.ContainsFunc(expr.States(formula), func(state *expr.Node) bool {
		return r.Unknowns[state.Index].Varies(axis) && (state.Kind == expr.Field || state.Site()[axis] == nil)
	})
}

// Moves reports whether some term takes an unknown at another coordinate of an axis.
func (p *Problem) Moves(axis int) bool {
	return slices.ContainsFunc(p.Terms, func(t Term) bool {
		return slices.ContainsFunc(t.Equations, func(e Equation) bool { return e.Moves(axis) })
	})
}

// Moves reports whether the equation takes an unknown at another coordinate of an axis.
func (e Equation) Moves(axis int) bool {
	return slices.ContainsFunc(expr.Leaves(expr.Pin, e.Residual), func(pin *expr.Node) bool { return pin.Index == axis })
}

// Using returns the first equation or condition that holds a node of one of the kinds, or nil.
func (p *Problem) Using(kinds ...expr.Kind) *Equation {
	for _, t := range p.Terms {
		if i := slices.IndexFunc(t.Equations, func(e Equation) bool { return e.Residual.Uses(kinds...) }); i >= 0 {
			return &t.Equations[i]
		}
	}
	return nil
}
