package scope

import (
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// dot builds no product of two numbers and none with a zero, so constant and diagonal matrices cost the square of their size.
func (s *Scope) dot(n *syntax.Node, args []Value) Value {
	const skippedPerStep = 64
	a, b := args[0], args[1]
	switch {
	case a.IsScalar() && b.IsScalar():
		return s.outer(n, args)
	case a.IsScalar() || b.IsScalar() || a.Shape[len(a.Shape)-1] != b.Shape[0]:
		return s.fail(n.Pos, fmt.Sprintf("dot cannot contract %s with %s", a.Describe(), b.Describe()),
			"the last index of the first must be as long as the first index of the second")
	}
	count := b.Shape[0]
	columns := len(b.Parts) / count
	if !s.Afford(n, builtProducts(a.Parts, b.Parts, count)+len(a.Parts)*columns/skippedPerStep) {
		return Value{}
	}
	var terms []*expr.Node
	return s.build(n, slices.Concat(a.Shape[:len(a.Shape)-1], b.Shape[1:]), func(i int) *expr.Node {
		number := 0.0
		terms = terms[:0]
		for k, left := range a.Parts[i/columns*count:][:count] {
			if right := b.Parts[k*columns+i%columns]; left.Kind == expr.Const && right.Kind == expr.Const {
				number += left.Value * right.Value
			} else if !left.Is(0) && !right.Is(0) {
				terms = append(terms, s.Graph.Mul(left, right))
			}
		}
		return s.Graph.Add(s.Graph.Sum(terms...), s.Graph.Const(number))
	})
}

// builtProducts counts those that dot builds in contracting an index of the given length.
func builtProducts(left, right []*expr.Node, count int) (products int) {
	type tally struct{ nonzero, numbers int }
	note := func(t *tally, part *expr.Node) {
		if !part.Is(0) {
			t.nonzero++
			if part.Kind == expr.Const {
				t.numbers++
			}
		}
	}
	lefts, rights := make([]tally, count), make([]tally, count)
	for i, part := range left {
		note(&lefts[i%count], part)
	}
	for i, part := range right {
		note(&rights[i/(len(right)/count)], part)
	}
	for k := range count {
		products += lefts[k].nonzero*rights[k].nonzero - lefts[k].numbers*rights[k].numbers
	}
	return products
}

// isTraceOfProduct reports whether a call is trace(dot(a, b)) of the built-in functions.
func (s *Scope) isTraceOfProduct(n *syntax.Node) bool {
	return n.Text == "trace" && len(n.Args) == 1 && n.Args[0].Kind == syntax.Call && n.Args[0].Text == "dot" && s.symbols["dot"] == nil
}

// traceOfProduct forms only the product's diagonal.
func (s *Scope) traceOfProduct(n *syntax.Node) Value {
	args, ok := s.arguments(n.Args[0], 2, 2)
	if !ok {
		return Value{}
	}
	if a, b := args[0], args[1]; len(b.Shape) == 2 && slices.Equal(a.Shape, []int{b.Shape[1], b.Shape[0]}) {
		products := s.Each(n, []Value{a, s.transpose(n, args[1:])}, func(pair []*expr.Node) *expr.Node { return s.Graph.Mul(pair[0], pair[1]) })
		return s.reduce(n, products, s.Graph.Sum)
	}
	if product := s.dot(n.Args[0], args); !product.Failed() {
		return s.matrixTrace(n, []Value{product})
	}
	return Value{}
}
