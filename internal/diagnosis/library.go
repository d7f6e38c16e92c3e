package diagnosis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// entry is a term that an equation may lack.
type entry struct {
	text, meaning string
	formula       *expr.Node
	// cost is about 1. Of terms that fit alike, the cheapest is taken.
	cost float64
}

// library is the terms that are tried for one equation.
type library struct {
	*problem.Problem
	g       *expr.Graph
	entries []entry
	// A term with the equation's highest derivative could cancel the equation itself. That is of order inTime
	// in time or, if that is 0, of order inSpace. An equation with no derivative keeps its first unknown, which is -1 if it has none.
	inTime, inSpace, first int
}

const (
	// Beyond fewFields, products have two factors at most, and beyond mostFields only the equation's own unknowns appear.
	fewFields, mostFields = 3, 6
	// Beyond fewAxes, no axis is a term or is described by itself.
	fewAxes = 6
	// candidateCost makes the file's own candidates the first choice.
	candidateCost = 0.6
)

func newLibrary(p *problem.Problem, g *expr.Graph, residual *expr.Node) []entry {
	l := &library{Problem: p, g: g, first: -1}
	leaves := slices.DeleteFunc(expr.Leaves(expr.Field, residual), func(leaf *expr.Node) bool { return p.Unknowns[leaf.Index].Fitted })
	for _, leaf := range slices.Backward(leaves) {
		l.inTime, l.inSpace, l.first = max(l.inTime, timeOrder(p, leaf)), max(l.inSpace, leaf.Order.Len()), leaf.Index
	}
	for _, c := range p.Candidates {
		l.entries = append(l.entries, entry{c.Text, "one of the file's candidates", g.Own(c.Formula), candidateCost})
	}
	var fields []*expr.Node
	for k, u := range p.Unknowns {
		if !u.Fitted && !u.Source && !u.IsNumber() {
			fields = append(fields, g.Field(k, ""))
		}
	}
	if len(fields) > mostFields {
		fields = slices.DeleteFunc(fields, func(field *expr.Node) bool {
			return !slices.ContainsFunc(leaves, func(leaf *expr.Node) bool { return leaf.Index == field.Index })
		})
		fields = fields[:min(len(fields), mostFields)]
	}
	l.addProducts(fields, leaves)
	l.addDerivatives(fields)
	return l.entries
}

// add enters a term, unless it is there or could cancel the equation. Its complexity counts its factors and derivatives.
func (l *library) add(text, meaning string, formula *expr.Node, complexity int) {
	const costOfComplexity = 0.05
	cancels := slices.ContainsFunc(expr.Leaves(expr.Field, formula), func(leaf *expr.Node) bool {
		return l.inTime == 0 && l.inSpace > 0 && leaf.Order.Len() >= l.inSpace || l.inSpace == 0 && (leaf.Index == l.first || leaf.Order != "")
	})
	if !cancels && !slices.ContainsFunc(l.entries, func(e entry) bool { return e.formula == formula }) {
		l.entries = append(l.entries, entry{text, meaning, formula, 1 + costOfComplexity*float64(complexity)})
	}
}

// addProduct enters the product of some leaves, in which equal ones are neighbours.
func (l *library) addProduct(meaning string, factors ...*expr.Node) {
	var texts []string
	complexity := 0
	for rest := factors; len(rest) > 0; {
		power := 1
		for power < len(rest) && rest[power] == rest[0] {
			power++
		}
		if texts = append(texts, l.Print(rest[0])); power > 1 {
			texts[len(texts)-1] += fmt.Sprint("^", power)
		}
		complexity, rest = complexity+power*(1+rest[0].Order.Len()), rest[power:]
	}
	l.add(strings.Join(texts, "*"), meaning, l.g.Product(factors...), complexity)
}

// addProducts enters the terms of the state: the fields, and their rates if the equation is of second order in time.
func (l *library) addProducts(fields, leaves []*expr.Node) {
	g, state := l.g, slices.Clone(fields)
	l.add("1", "a constant source", g.Const(1), 1)
	for axis, a := range l.Axes {
		if a.Values == nil && len(l.Axes) <= fewAxes {
			l.add(a.Name, "a source that varies along "+a.Name, g.Axis(axis), 3)
		}
	}
	for _, leaf := range leaves {
		if timeOrder(l.Problem, leaf) > 1 && leaf.Order.Len() == timeOrder(l.Problem, leaf) {
			rate := g.Field(leaf.Index, expr.OrderOf(problem.TimeAxis(l.Axes)))
			state = append(state, rate)
			l.addProduct("damping", rate)
			l.add(fmt.Sprintf("%s*abs(%[1]s)", l.Print(rate)), "quadratic drag", g.Mul(rate, g.Call("abs", rate)), 4)
		}
	}
	meaning := func(last *expr.Node) string {
		if last.Order != "" {
			return "nonlinear damping"
		}
		return "a nonlinear reaction or force"
	}
	for i, a := range state {
		l.addProduct("linear growth, decay or coupling", a)
		for j, b := range state[i:] {
			l.addProduct(meaning(b), a, b)
			for _, c := range state[i+j:] {
				if len(state) <= fewFields {
					l.addProduct(meaning(c), a, b, c)
				}
			}
		}
	}
	for _, field := range fields {
		l.add("sin("+l.Print(field)+")", "a periodic force, as on a pendulum", g.Call("sin", field), 4)
	}
}

func (l *library) addDerivatives(fields []*expr.Node) {
	const mostAxes = 3
	var space []int
	for axis, a := range l.Axes {
		if a.Role == problem.Space {
			space = append(space, axis)
		}
	}
	for _, field := range fields {
		along := func(axis, times int) *expr.Node {
			return l.g.Field(field.Index, expr.OrderOf(slices.Repeat([]int{axis}, times)...))
		}
		var curvatures []*expr.Node
		for _, axis := range space {
			curvatures = append(curvatures, along(axis, 2))
		}
		if len(space) > 1 {
			l.add("lap("+l.Print(field)+")", "diffusion", l.g.Sum(curvatures...), 2)
		}
		for _, axis := range space[:min(len(space), mostAxes)] {
			slope := along(axis, 1)
			l.addProduct("transport at a constant speed, or a gradient force", slope)
			l.addProduct("diffusion", along(axis, 2))
			for _, carrier := range fields {
				l.addProduct("nonlinear transport", carrier, slope)
			}
			if len(space) == 1 {
				l.addProduct("dispersion", along(axis, 3))
				l.addProduct("diffusion of fourth order, or bending", along(axis, 4))
				l.addProduct("nonlinear transport", field, field, slope)
				l.addProduct("growth along the normal", slope, slope)
				l.addProduct("nonlinear diffusion", field, along(axis, 2))
				l.add(fmt.Sprintf("d%s(%s*%s)", l.Axes[axis].Name, l.Print(field), l.Print(slope)), "nonlinear diffusion", l.g.Derivative(l.g.Mul(field, slope), axis), 4)
			}
		}
	}
}
