package classic

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// condition is an equation at an end of the domain, and the unknown that it is solved for.
type condition struct {
	equation problem.Equation
	residual *expr.Node
	unknown  int
}

func (l *Laws) readConditions() error {
	var initial []problem.Term
	for _, term := range l.problem.Terms[1:] {
		place, first := term.Place, term.Equations[0]
		pins := func(axis *expr.Node, at float64) bool {
			return len(place.Faces) == 0 && slices.Contains(place.Bounds, problem.Bound{Axis: axis.Index, Lo: at, Hi: at})
		}
		side := slices.IndexFunc([]float64{l.space.Lo, l.space.Hi}, func(at float64) bool { return pins(l.x, at) })
		switch {
		case slices.ContainsFunc(term.Equations, func(e problem.Equation) bool { return e.Inequality }):
			return l.refuse(first, "the classical methods take no inequality", useSolve)
		case pins(l.t, l.time.Lo) && side < 0:
			initial = append(initial, term)
		case side < 0 || l.space.Periodic:
			return l.refuse(first, fmt.Sprintf("the classical methods take conditions at the first time and at the ends of %s, and this one is at %s", l.space.Name, term.Name), useSolve)
		case len(place.Bounds) > 1 || place.Test != nil:
			return l.refuse(first, "the classical methods need a condition at an end to hold at all times", "write one condition for all times, with if(...)")
		default:
			for _, e := range term.Equations {
				l.sides[side] = append(l.sides[side], condition{equation: e, residual: l.adopt(e.Residual)})
			}
		}
	}
	for _, side := range l.sides {
		if err := l.assign(side); err != nil {
			return err
		}
	}
	if err := l.readInitial(initial); err != nil {
		return err
	}
	l.drawSamples()
	return nil
}

// assign gives each condition of an end an unknown of its own, those with the least choice first.
func (l *Laws) assign(side []condition) error {
	leaves := func(c condition) []*expr.Node { return expr.Leaves(expr.Field, c.residual) }
	slices.SortStableFunc(side, func(a, b condition) int { return len(leaves(a)) - len(leaves(b)) })
	taken := map[int]bool{}
	for i, c := range side {
		if leaf := derivativeIn(c.residual, l.slopes...); leaf != nil {
			return l.refuse(c.equation, "the classical methods take values and slopes at an end, and not "+l.problem.Print(leaf), useSolve)
		}
		free := slices.DeleteFunc(leaves(c), func(leaf *expr.Node) bool { return taken[leaf.Index] })
		if len(free) == 0 {
			return l.refuse(c.equation, "the classical methods take one condition for each unknown at an end, and this is one more", "remove one of them")
		}
		side[i].unknown = slices.MaxFunc(free, func(a, b *expr.Node) int { return a.Order.Len() - b.Order.Len() }).Index
		taken[side[i].unknown] = true
	}
	return nil
}

// readInitial solves the initial conditions for the unknowns: those that hold everywhere, with those of each stretch.
func (l *Laws) readInitial(terms []problem.Term) error {
	g := l.g
	everywhere := g.Const(1)
	residuals := map[*expr.Node][]*expr.Node{}
	places, blame := []*expr.Node{everywhere}, l.equations()[0]
	for _, term := range terms {
		inside := everywhere
		if term.Place.Test != nil {
			inside = l.adopt(term.Place.Test)
		}
		for _, b := range term.Place.Bounds {
			if axis := l.adopt(g.Axis(b.Axis)); axis != l.t {
				inside = g.Product(inside, g.LessEqual(g.Const(b.Lo), axis), g.LessEqual(axis, g.Const(b.Hi)))
			}
		}
		if !slices.Contains(places, inside) {
			places = append(places, inside)
		}
		for _, e := range term.Equations {
			if leaf := derivativeIn(e.Residual); leaf != nil {
				return l.refuse(e, "the classical methods start from values, and not from "+l.problem.Print(leaf), "give the value of each unknown")
			}
			residuals[inside], blame = append(residuals[inside], l.adopt(e.Residual)), e
		}
	}
	if len(places) > 1 {
		places = places[1:]
	}
	l.initial = slices.Repeat([]*expr.Node{g.Const(math.NaN())}, len(l.w))
	for _, inside := range places {
		values := l.isolate(slices.Concat(residuals[everywhere], residuals[inside]))
		if j := slices.Index(values, nil); j >= 0 {
			name := l.problem.Unknowns[j].Name
			return l.refuse(blame, "the initial conditions give no formula for "+name, fmt.Sprintf("write %s = ... under %s = %g", name, l.time.Name, l.time.Lo))
		}
		for j, value := range l.substitute(values, []*expr.Node{l.t}, []*expr.Node{g.Const(l.time.Lo)}) {
			l.initial[j] = g.If(inside, value, l.initial[j])
		}
	}
	return nil
}
