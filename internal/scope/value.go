package scope

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// Value is a number, a vector, a matrix or a higher tensor of formulas. The zero value has failed.
type Value struct {
	// Shape is empty for a number.
	Shape []int
	// Parts holds the components, with the last index running fastest.
	Parts []*expr.Node
}

// Scalar returns the value that is one formula.
func Scalar(n *expr.Node) Value { return Value{Parts: []*expr.Node{n}} }

// Vector returns the value that has the components.
func Vector(parts []*expr.Node) Value { return Value{[]int{len(parts)}, parts} }

// Failed reports whether a mistake, which has been reported, kept the value from being made.
func (v Value) Failed() bool { return len(v.Parts) == 0 }

// IsScalar reports whether v is a single formula with no index.
func (v Value) IsScalar() bool { return !v.Failed() && len(v.Shape) == 0 }

// Uses reports whether a leaf of one of the kinds occurs in a component.
func (v Value) Uses(kinds ...expr.Kind) bool {
	return slices.ContainsFunc(v.Parts, func(n *expr.Node) bool { return n.Uses(kinds...) })
}

// Subscript returns the indices of the i-th component as a user types them, such as [2][1].
func (v Value) Subscript(i int) string {
	text := ""
	for _, size := range slices.Backward(v.Shape) {
		text = fmt.Sprintf("[%d]", i%size+1) + text
		i /= size
	}
	return text
}

// Describe names the shape of v, as in "a vector of 3".
func (v Value) Describe() string {
	sizes := strings.ReplaceAll(strings.Trim(fmt.Sprint(v.Shape), "[]"), " ", " by ")
	switch len(v.Shape) {
	case 0:
		return "a number"
	case 1:
		return "a vector of " + sizes
	case 2:
		return "a " + sizes + " matrix"
	}
	return "a " + sizes + " tensor"
}

// build makes a value from its components, within the limits.
func (s *Scope) build(at *syntax.Node, shape []int, part func(i int) *expr.Node) Value {
	if len(shape) > maxRank {
		return s.fail(at.Start, fmt.Sprintf("%s has more than %d indices", syntax.Brief(at.Source), maxRank), "contract some of them first")
	}
	count := 1
	for _, size := range shape {
		count = min(count*size, MaxNodes+1)
	}
	if !s.Afford(at, count) {
		return Value{}
	}
	v := Value{shape, make([]*expr.Node, count)}
	for i := range v.Parts {
		v.Parts[i] = part(i)
		if !s.Afford(at, 0) {
			return Value{}
		}
	}
	return v
}

// Each applies an operation to matching components of the arguments. A number matches every component.
func (s *Scope) Each(at *syntax.Node, args []Value, operation func(a []*expr.Node) *expr.Node) Value {
	if slices.ContainsFunc(args, Value.Failed) {
		return Value{}
	}
	widest := args[0]
	for _, a := range args {
		if widest.IsScalar() {
			widest = a
		} else if !a.IsScalar() && !slices.Equal(a.Shape, widest.Shape) {
			return s.fail(at.Pos, fmt.Sprintf("%s cannot be combined with %s", widest.Describe(), a.Describe()),
				"operators and functions act on matching components; write dot(A, v) for a matrix product")
		}
	}
	if !s.Afford(at, len(widest.Parts)*(len(args)-1)) {
		return Value{}
	}
	parts := make([]*expr.Node, len(args))
	return s.build(at, widest.Shape, func(i int) *expr.Node {
		for k, a := range args {
			parts[k] = a.Parts[i%len(a.Parts)]
		}
		return operation(parts)
	})
}
