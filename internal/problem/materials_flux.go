package problem

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/scope"
)

// Across an interface a derivative of anything that jumps holds a delta. An equation still holds there
// if the deltas of its outermost derivatives cancel, which matches the flux, and if nothing under
// a further derivative jumps, which matches the value.

// flow is one derivative across space in a formula: factor times the derivative of what flows, along an axis.
type flow struct {
	factor, of *expr.Node
	axis       int
}

// typedDerivative is a derivative as the file wrote it, before it was expanded into literal times a formula.
type typedDerivative struct {
	of      *expr.Node
	axis    int
	literal float64
}

// balance is an equation seen as a law of conservation.
type balance struct {
	flows []flow
	// continuous lists the formulas under two or more derivatives.
	continuous []*expr.Node
}

// balancer takes expanded equations apart again.
type balancer struct {
	*reader
	// typed finds a derivative by its result, without the literal factor.
	typed map[*expr.Node]typedDerivative
	// depths has, for each result that the last equation holds, a bit for each number of derivatives that it lies under.
	depths map[*expr.Node]uint
}

// newBalancer knows every derivative taken so far. Where two have the same result, one of the jumping ones prevails.
func (r *reader) newBalancer(jumping []scope.Derivation) *balancer {
	b := &balancer{reader: r, typed: map[*expr.Node]typedDerivative{}}
	add := func(of *expr.Node, axis int, ofLeaves bool) {
		literal, rest := expr.Split(r.g.Derivative(of, axis))
		if rest != nil && r.Axes[axis].Role == Space && of.Uses(expr.Field) && (ofLeaves || !rest.IsLeaf()) {
			b.typed[rest] = typedDerivative{of, axis, literal}
		}
	}
	for _, d := range slices.Backward(r.g.Derivations()) {
		add(d.Of, d.Axis, false)
	}
	for _, d := range jumping {
		for _, axis := range d.Axes {
			add(d.Of, axis.Index, true)
		}
	}
	return b
}

func (b *balancer) balance(residual *expr.Node) balance {
	b.depths = map[*expr.Node]uint{}
	found := balance{flows: b.flows(residual, 0)}
	for depth, outer := 1, found.flows; len(outer) > 0 && depth <= scope.MaxOrder; depth++ {
		var inner []flow
		for _, f := range outer {
			inner = append(inner, b.flows(f.of, depth)...)
		}
		outer = nil
		for _, f := range inner {
			if _, of := expr.Split(f.of); !slices.Contains(found.continuous, of) {
				found.continuous, outer = append(found.continuous, of), append(outer, f)
			}
		}
	}
	return found
}

// flows returns the outermost derivatives across space in a formula.
func (b *balancer) flows(formula *expr.Node, depth int) []flow {
	g := b.g
	var flows []flow
	var markers, results []*expr.Node
	marked := g.RewriteOne(formula, func(n *expr.Node) *expr.Node {
		d, ok := b.derivativeThatGives(n)
		if !ok {
			return nil
		}
		b.depths[n] |= 1 << depth
		flows, results = append(flows, flow{g.Const(1 / d.literal), d.of, d.axis}), append(results, n)
		markers = append(markers, g.Input(len(markers)))
		return markers[len(markers)-1]
	})
	factors := b.substitute(expr.Input, g.Partials(marked, markers), func(marker *expr.Node) *expr.Node { return results[marker.Index] })
	for i, factor := range factors {
		flows[i].factor = g.Mul(flows[i].factor, factor)
	}
	return flows
}

func (b *balancer) derivativeThatGives(n *expr.Node) (typedDerivative, bool) {
	if d, ok := b.typed[n]; ok || n.Kind != expr.Field {
		return d, ok
	}
	for i, axis := range slices.Backward(n.Order.Axes()) {
		if b.Axes[axis].Role == Space {
			return typedDerivative{b.g.Field(n.Index, n.Order.Without(i)), axis, 1}, true
		}
	}
	return typedDerivative{}, false
}

// holds reports whether the last balance has a derivative, and whether it has it plainly: as it was typed, and at one depth.
func (b *balancer) holds(d scope.Derivation) (held, plainly bool) {
	plainly = true
	for _, axis := range d.Axes {
		_, result := expr.Split(b.g.Derivative(d.Of, axis.Index))
		if depths := b.depths[result]; depths != 0 {
			held, plainly = true, plainly && b.typed[result].of == d.Of && depths&(depths-1) == 0
		}
	}
	return held, plainly
}

// spaceOrder returns how many of a leaf's derivatives are across space.
func (r *reader) spaceOrder(leaf *expr.Node) int {
	return len(slices.DeleteFunc(leaf.Order.Axes(), func(axis int) bool { return r.Axes[axis].Role != Space }))
}

// highestSpaceOrder returns the most derivatives across space that the formulas take of an unknown.
func (r *reader) highestSpaceOrder(formulas ...*expr.Node) int {
	order := 0
	for _, leaf := range expr.Leaves(expr.Field, formulas...) {
		order = max(order, r.spaceOrder(leaf))
	}
	return order
}
