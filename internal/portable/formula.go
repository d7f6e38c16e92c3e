package portable

import (
	"fmt"

	"github.com/gridless-pde/gridless/internal/expr"
)

type node = *expr.Node

// UnsupportedError names what a format cannot express.
type UnsupportedError struct{ Format, What string }

func (e UnsupportedError) Error() string {
	return fmt.Sprintf("%s has no form in %s; export values at points, as .npz or .nc", e.What, e.Format)
}

// target is a format that formulas are printed in. Its methods take and return the names of values.
type target interface {
	literal(value float64) string
	arithmetic(kind expr.Kind, a, b string) string
	// element returns the entry of a list at a whole index.
	element(list *list, index string) string
	// call returns nothing for a function that the format lacks.
	call(function string, args []string) string
}

// list is constant numbers that a formula picks from.
type list struct {
	values []float64
	// name is the format's for it, once it has one.
	name string
}

// speller prints formulas, and builds from simpler functions those that a format lacks.
type speller struct {
	target
	lists  map[*expr.Function]*list
	lookup map[tableKey]*expr.Function
	// missing names something that could not be printed.
	missing string
}

func newSpeller(t target) *speller {
	return &speller{target: t, lists: map[*expr.Function]*list{}, lookup: map[tableKey]*expr.Function{}}
}

func (s *speller) err(format string) error {
	switch s.missing {
	case "":
		return nil
	case "polygamma":
		return UnsupportedError{format, "a derivative of gamma"}
	}
	return UnsupportedError{format, s.missing}
}

// spell prints the nodes that have no name yet, which come after their arguments.
func (s *speller) spell(nodes []node, names map[node]string) {
	for _, n := range nodes {
		if names[n] == "" {
			names[n] = s.operation(n, names)
		}
	}
}

func (s *speller) operation(n node, names map[node]string) string {
	args := make([]string, len(n.Args))
	for i, arg := range n.Args {
		args[i] = names[arg]
	}
	switch {
	case n.Kind == expr.Const:
		return s.literal(n.Value)
	case n.Kind == expr.Scale:
		return s.arithmetic(expr.Mul, s.literal(n.Value), args[0])
	case n.Kind != expr.Call:
		return s.arithmetic(n.Kind, args[0], args[1])
	case s.lists[n.Func] != nil:
		return s.element(s.lists[n.Func], args[0])
	}
	if name := s.call(n.Func.Name, args); name != "" {
		return name
	}
	return s.substitute(n.Func, args)
}

func (s *speller) substitute(f *expr.Function, args []string) string {
	g, names, inputs := expr.NewGraph(), map[node]string{}, make([]node, len(args))
	for i, arg := range args {
		inputs[i] = g.Input(i)
		names[inputs[i]] = arg
	}
	var root node
	switch build := substitutes[f.Name]; {
	case f.Table != nil:
		root = s.interpolate(g, f, inputs)
	case build != nil:
		root = build(g, inputs)
	default:
		s.missing = f.Name
		return s.literal(0)
	}
	s.spell(expr.Sorted([]node{root}, nil), names)
	return names[root]
}
