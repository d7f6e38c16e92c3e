package scope

import (
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// traits is what must be known of a formula before it is differentiated.
type traits struct {
	jumps  bool       // it has a switch; abs counts, because of x/abs(x)
	opaque *expr.Node // a call in it that has no derivative
	order  int        // the highest derivative of a field
	height int
}

func (s *Scope) traitsOf(n *expr.Node) traits {
	if n.IsLeaf() {
		return traits{order: n.Order.Len()}
	}
	t, known := s.traits[n]
	if known {
		return t
	}
	if n.Kind == expr.Call {
		t.jumps = n.Func.Jumps || n.Func.Name == "abs"
		if !n.Func.Differentiable(len(n.Args)-1) && n.Uses(expr.Axis) {
			t.opaque = n
		}
	}
	for _, a := range n.Args {
		below := s.traitsOf(a)
		t.jumps, t.order, t.height = t.jumps || below.jumps, max(t.order, below.order), max(t.height, below.height+1)
		if t.opaque == nil {
			t.opaque = below.opaque
		}
	}
	s.traits[n] = t
	return t
}

// differentiable checks that f can be differentiated along the axes, and traces it if it may jump.
func (s *Scope) differentiable(n *syntax.Node, f *expr.Node, axes []*expr.Node) bool {
	// The differentiator recurs as deep as the formula.
	const tallest = 50_000
	t := s.traitsOf(f)
	switch {
	case t.order >= MaxOrder:
		s.fail(n.Start, fmt.Sprintf("%s takes a derivative of an order above %d", syntax.Brief(n.Source), MaxOrder),
			"make a lower derivative an unknown of its own")
	case t.height > tallest:
		s.fail(n.Start, syntax.Brief(n.Source)+" differentiates a formula that is nested too deep", "use fewer nested definitions")
	case t.opaque != nil:
		s.fail(n.Start, fmt.Sprintf("%s differentiates %s, which has no derivative", syntax.Brief(n.Source), t.opaque.Func.Name),
			"use it outside derivatives only")
	default:
		if t.jumps {
			s.trace.derivations = append(s.trace.derivations, Derivation{n, f, axes})
		}
		return true
	}
	return false
}

// affordDerivatives refuses, before they are built, derivatives along a number of axes that must pass the limit.
// Each part of a formula that holds a field gives at least one node an axis. The end components of v stand for all.
func (s *Scope) affordDerivatives(n *syntax.Node, v Value, axes int) bool {
	size := func(f *expr.Node) int {
		fixed := func(n *expr.Node) bool { return !n.Uses(expr.Field) }
		return len(slices.DeleteFunc(expr.Sorted([]*expr.Node{f}, fixed), fixed))
	}
	least := size(v.Parts[0])
	if len(v.Parts) > 1 {
		least = min(least, size(v.Parts[len(v.Parts)-1]))
	}
	return s.Afford(n, least*axes)
}

// Derive differentiates each component of v along an axis. A vector of axes adds a last index.
func (s *Scope) Derive(n *syntax.Node, v, axes Value) Value {
	if v.Failed() || axes.Failed() {
		return Value{}
	}
	for _, part := range v.Parts {
		if !s.differentiable(n, part, axes.Parts) {
			return Value{}
		}
	}
	count := len(axes.Parts)
	if !s.affordDerivatives(n, v, count) {
		return Value{}
	}
	return s.build(n, slices.Concat(v.Shape, axes.Shape), func(i int) *expr.Node {
		return s.Graph.Derivative(v.Parts[i/count], axes.Parts[i%count].Index)
	})
}

func (s *Scope) diff(n *syntax.Node, args []Value) Value {
	v, axes, order, ok := args[0], args[1], 1, true
	if slices.ContainsFunc(axes.Parts, func(p *expr.Node) bool { return p.Kind != expr.Axis }) {
		return s.fail(n.Args[1].Start, syntax.Brief(n.Args[1].Source)+" is not an axis", s.listAxes())
	}
	if len(args) == 3 {
		if order, ok = s.whole(n.Args[2], args[2], "the order of a derivative", 0, MaxOrder); !ok {
			return Value{}
		}
	}
	for range order {
		v = s.Derive(n, v, axes)
	}
	return v
}

// spaceAxes returns the vector of the space axes.
func (s *Scope) spaceAxes(n *syntax.Node) Value {
	if len(s.space) == 0 {
		return s.fail(n.Pos, n.Text+" needs a space axis, and there is none", "write a derivative in time as u_t")
	}
	return Vector(s.space)
}

func (s *Scope) grad(n *syntax.Node, args []Value) Value {
	return s.Derive(n, args[0], s.spaceAxes(n))
}

func (s *Scope) hess(n *syntax.Node, args []Value) Value {
	return s.grad(n, []Value{s.grad(n, args)})
}

func (s *Scope) lap(n *syntax.Node, args []Value) Value {
	return s.div(n, []Value{s.grad(n, args)})
}

func (s *Scope) div(n *syntax.Node, args []Value) Value {
	v, count := args[0], len(s.space)
	switch {
	case v.Failed() || s.spaceAxes(n).Failed():
		return Value{}
	case v.IsScalar() && count == 1:
		v = Vector(v.Parts)
	case v.IsScalar() || v.Shape[len(v.Shape)-1] != count:
		return s.misshapen(n, 0, v, Vector(s.space).Describe())
	}
	for i, part := range v.Parts {
		if !s.differentiable(n, part, s.space[i%count:][:1]) {
			return Value{}
		}
	}
	if !s.affordDerivatives(n, v, count) {
		return Value{}
	}
	return s.contract(n, v.Shape[:len(v.Shape)-1], count, func(i, k int) *expr.Node {
		return s.Graph.Derivative(v.Parts[i*count+k], s.space[k].Index)
	})
}

// curl treats two dimensions as three in which nothing varies along the third.
func (s *Scope) curl(n *syntax.Node, args []Value) Value {
	v, count, zero := args[0], len(s.space), s.Graph.Const(0)
	field, components := v.Parts, []int{0, 1, 2}
	switch {
	case count != 2 && count != 3:
		return s.fail(n.Pos, fmt.Sprintf("curl needs two or three space axes, not %d", count), "write out the derivatives")
	case count == 2 && v.IsScalar():
		field, components = []*expr.Node{zero, zero, v.Parts[0]}, []int{0, 1}
	case count == 2 && slices.Equal(v.Shape, []int{2}):
		field, components = []*expr.Node{v.Parts[0], v.Parts[1], zero}, []int{2}
	case !slices.Equal(v.Shape, []int{3}):
		return s.misshapen(n, 0, v, Vector(s.space).Describe())
	}
	slope := func(component, axis int) Value {
		if axis%3 >= count {
			return Scalar(zero)
		}
		return s.Derive(n, Scalar(field[component%3]), Scalar(s.space[axis%3]))
	}
	var parts []*expr.Node
	for _, i := range components {
		plus, minus := slope(i+2, i+1), slope(i+1, i+2)
		if plus.Failed() || minus.Failed() {
			return Value{}
		}
		parts = append(parts, s.Graph.Sub(plus.Parts[0], minus.Parts[0]))
	}
	if len(parts) == 1 {
		return Scalar(parts[0])
	}
	return Vector(parts)
}

// normal stands in for the outward normal, which each face of a place then fills in.
func (s *Scope) normal(n *syntax.Node) Value {
	axes := s.spaceAxes(n)
	if axes.Failed() {
		return axes
	}
	return s.build(n, axes.Shape, func(i int) *expr.Node { return s.Graph.Input(s.space[i].Index) })
}

func (s *Scope) dn(n *syntax.Node, args []Value) Value {
	gradient, normal := s.grad(n, args), s.normal(n)
	if gradient.Failed() || normal.Failed() {
		return Value{}
	}
	return s.dot(n, []Value{gradient, normal})
}
