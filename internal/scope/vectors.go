package scope

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// maxRank bounds the count of indices, which axes of one component would let grow for free.
const maxRank = MaxOrder + 2

// misshapen reports that the i-th argument of a call is not what the function wants.
func (s *Scope) misshapen(n *syntax.Node, i int, got Value, wanted string) Value {
	return s.fail(n.Args[i].Start, fmt.Sprintf("%s needs %s, and %s is %s", n.Text, wanted, syntax.Brief(n.Args[i].Source), got.Describe()),
		"write a vector as vec(a, b), and a matrix as vec(vec(a, b), vec(c, d))")
}

// whole returns the value of a tree that must be a literal from lowest to highest.
func (s *Scope) whole(tree *syntax.Node, v Value, what string, lowest, highest int) (int, bool) {
	p := v.Parts[0]
	if !v.IsScalar() || p.Kind != expr.Const || p.Value != math.Trunc(p.Value) || p.Value < float64(lowest) || p.Value > float64(highest) {
		s.fail(tree.Start, fmt.Sprintf("%s cannot be %s", what, syntax.Brief(tree.Source)),
			fmt.Sprintf("use a fixed whole number from %d to %d", lowest, highest))
		return 0, false
	}
	return int(p.Value), true
}

func (s *Scope) stack(n *syntax.Node, items []Value) Value {
	first := items[0]
	for i, item := range items {
		if !slices.Equal(item.Shape, first.Shape) {
			return s.fail(n.Args[i].Start,
				fmt.Sprintf("this item is %s, but the first is %s", item.Describe(), first.Describe()), "give all items one shape")
		}
	}
	size := len(first.Parts)
	return s.build(n, slices.Concat([]int{len(items)}, first.Shape), func(i int) *expr.Node { return items[i/size].Parts[i%size] })
}

func (s *Scope) index(n *syntax.Node, v, index Value) Value {
	if v.IsScalar() {
		return s.fail(n.Pos, syntax.Brief(n.Args[0].Source)+" is a number, so it has no components", "remove the index; group with ( and )")
	}
	i, ok := s.whole(n.Args[1], index, "an index into "+v.Describe(), 1, v.Shape[0])
	if !ok {
		return Value{}
	}
	size := len(v.Parts) / v.Shape[0]
	return Value{v.Shape[1:], v.Parts[(i-1)*size : i*size]}
}

func (s *Scope) reduce(n *syntax.Node, v Value, join func(...*expr.Node) *expr.Node) Value {
	if v.Failed() || !s.Afford(n, len(v.Parts)) {
		return Value{}
	}
	return Scalar(join(v.Parts...))
}

func (s *Scope) sum(n *syntax.Node, args []Value) Value { return s.reduce(n, args[0], s.Graph.Sum) }

func (s *Scope) prod(n *syntax.Node, args []Value) Value {
	return s.reduce(n, args[0], s.Graph.Product)
}

func (s *Scope) norm(n *syntax.Node, args []Value) Value {
	g := s.Graph
	if len(args[0].Parts) == 1 {
		return Scalar(g.Call("abs", args[0].Parts[0]))
	}
	squares := s.Each(n, args, func(a []*expr.Node) *expr.Node { return s.squaredModulus(a[0]) })
	return s.reduce(n, squares, func(parts ...*expr.Node) *expr.Node { return s.modulus(g.Sum(parts...)) })
}

// contract makes each component as a sum of count terms.
func (s *Scope) contract(n *syntax.Node, shape []int, count int, term func(i, k int) *expr.Node) Value {
	terms := s.build(n, slices.Concat(shape, []int{count}), func(i int) *expr.Node { return term(i/count, i%count) })
	if terms.Failed() {
		return terms
	}
	return s.build(n, shape, func(i int) *expr.Node { return s.Graph.Sum(terms.Parts[i*count : (i+1)*count]...) })
}

func (s *Scope) outer(n *syntax.Node, args []Value) Value {
	a, b := args[0], args[1]
	return s.build(n, slices.Concat(a.Shape, b.Shape), func(i int) *expr.Node {
		return s.Graph.Mul(a.Parts[i/len(b.Parts)], b.Parts[i%len(b.Parts)])
	})
}

func (s *Scope) transpose(n *syntax.Node, args []Value) Value {
	m := args[0]
	if len(m.Shape) != 2 {
		return s.misshapen(n, 0, m, "a matrix")
	}
	rows, columns := m.Shape[0], m.Shape[1]
	return s.build(n, []int{columns, rows}, func(i int) *expr.Node { return m.Parts[i%rows*columns+i/rows] })
}

func (s *Scope) diagonalMatrix(n *syntax.Node, size int, entry func(i int) *expr.Node) Value {
	zero := s.Graph.Const(0)
	return s.build(n, []int{size, size}, func(i int) *expr.Node {
		if i/size != i%size {
			return zero
		}
		return entry(i / size)
	})
}

func (s *Scope) diagonalOf(n *syntax.Node, m Value) Value {
	if len(m.Shape) != 2 || m.Shape[0] != m.Shape[1] {
		return s.misshapen(n, 0, m, "a square matrix")
	}
	return s.build(n, m.Shape[:1], func(i int) *expr.Node { return m.Parts[i*m.Shape[0]+i] })
}

func (s *Scope) diag(n *syntax.Node, args []Value) Value {
	if v := args[0]; len(v.Shape) == 1 {
		return s.diagonalMatrix(n, len(v.Parts), func(i int) *expr.Node { return v.Parts[i] })
	}
	return s.diagonalOf(n, args[0])
}

func (s *Scope) matrixTrace(n *syntax.Node, args []Value) Value {
	return s.reduce(n, s.diagonalOf(n, args[0]), s.Graph.Sum)
}

func (s *Scope) eye(n *syntax.Node, args []Value) Value {
	size, ok := s.whole(n.Args[0], args[0], "the size of eye", 1, int(math.Sqrt(MaxNodes)))
	if !ok {
		return Value{}
	}
	return s.diagonalMatrix(n, size, func(int) *expr.Node { return s.Graph.Const(1) })
}
