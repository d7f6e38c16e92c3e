package compile

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
)

// jet holds the channels of one vector of a network. A channel that is zero is absent.
type jet map[channel]span

// span is a tensor that holds a vector's units from first on; the other units are zero.
type span struct {
	tensor Tensor
	first  int
}

// caller emits the forward steps of one call of a network.
type caller struct {
	*builder
	channels  []channel
	operators []operator
	// coefficients stand for the per-draw parts of the operators inside the network's formulas.
	coefficients map[*expr.Node]Binding
}

// call emits a call's steps, and returns the tensors of the leaves that were wanted.
func (b *builder) call(call network.Call, wanted request) []Binding {
	if len(wanted.uses) == 0 {
		return nil
	}
	c := caller{builder: b, channels: wanted.channels(), operators: wanted.operators, coefficients: map[*expr.Node]Binding{}}
	jets := c.layers(b.ansatz.Networks[call.Network].Layers, b.g.Rewrite(call.Inputs, nil))
	var bindings []Binding
	for _, u := range wanted.uses {
		result, ok := jets[len(jets)-1][u.channel]
		if !ok {
			bindings = append(bindings, Binding{u.leaf, b.perDraw(b.g.Const(0))})
			continue
		}
		tensor := b.wide()
		b.emit(&Gather{To: tensor, From: result.tensor, FromRow: u.output})
		bindings = append(bindings, Binding{u.leaf, tensor})
	}
	return bindings
}

// layers emits a network's steps, and returns the channels of each of its vectors.
func (c *caller) layers(layers []network.Layer, inputs []*expr.Node) []jet {
	jets := []jet{c.input(inputs)}
	for _, layer := range layers {
		sources := make([]jet, len(layer.Sources))
		for i, source := range layer.Sources {
			sources[i] = jets[source]
		}
		if layer.Formula == nil {
			jets = append(jets, c.linear(layer, sources))
		} else {
			jets = append(jets, c.pointwise(layer, sources))
		}
	}
	return jets
}

// channels lists what was asked for and all that it is built from, the value first.
func (r request) channels() []channel {
	var used, collapsed []expr.Order
	for _, u := range r.uses {
		used = append(used, u.channel.order)
	}
	for _, op := range r.operators {
		collapsed = append(collapsed, op.orders...)
	}
	var channels []channel
	seen := map[expr.Order]bool{}
	for _, order := range append(below(slices.Concat(used, collapsed)), used...) {
		if !seen[order] {
			seen[order] = true
			channels = append(channels, channel{order: order})
		}
	}
	for i := range r.operators {
		channels = append(channels, channel{operator: i + 1})
	}
	return channels
}

// input differentiates the network's inputs. Most channels are zero in all but
// a few of them, and the first layer skips the rest.
func (c *caller) input(features []*expr.Node) jet {
	g, zero := c.g, c.g.Const(0)
	add := func(rows []*expr.Node, order expr.Order, coefficient *expr.Node) {
		axes := order.Axes()
		for i, feature := range features {
			if len(axes) == 0 || feature.MayVaryAlong(axes[0]) {
				rows[i] = g.Add(rows[i], g.Mul(coefficient, g.Scale(c.volume(order), g.Derivatives(feature, order))))
			}
		}
	}
	input := jet{}
	rows := make([]*expr.Node, len(features))
	for _, ch := range c.channels {
		for i := range rows {
			rows[i] = zero
		}
		if ch.operator == 0 {
			add(rows, ch.order, g.Const(1))
		} else {
			op := c.operators[ch.operator-1]
			for i, order := range op.orders {
				add(rows, order, op.coefficients[i])
			}
		}
		first, end := 0, len(rows)
		if ch != (channel{}) {
			for first < end && rows[first] == zero {
				first++
			}
			for first < end && rows[end-1] == zero {
				end--
			}
		}
		if first < end {
			input[ch] = span{c.stack(rows[first:end]...), first}
		}
	}
	return input
}

// linear multiplies all channels by the same matrices. Only the value gets the bias.
func (c *caller) linear(layer network.Layer, sources []jet) jet {
	result := jet{}
	for _, ch := range c.channels {
		for i, source := range sources {
			from, ok := source[ch]
			if !ok {
				continue
			}
			block := layer.Weights[i]
			product := &Product{From: from.tensor, Bias: NoBias, Weights: Matrix{
				Offset: block.Offset + from.first, Rows: block.Rows, Columns: c.program.Tensors[from.tensor].Rows,
				RowStride: block.Columns, ColumnStride: 1,
			}}
			if _, product.Accumulate = result[ch]; !product.Accumulate {
				result[ch] = span{tensor: c.tensor(Shape{Rows: layer.Units})}
				if ch == (channel{}) {
					product.Bias = layer.Bias.Offset
				}
			}
			product.To = result[ch].tensor
			c.emit(product)
		}
	}
	return result
}

// pointwise derives the Taylor rule of the layer's formula. Within it, field k is the k-th source.
func (c *caller) pointwise(layer network.Layer, sources []jet) jet {
	g := c.g
	formula := &Formula{}
	values := make([]*expr.Node, len(sources))
	for k := range sources {
		values[k] = g.Field(k, "")
	}
	value := c.formulaOf(layer, values)

	rules := make([]*expr.Node, len(c.channels))
	for i, ch := range c.channels {
		if ch.operator == 0 {
			rules[i] = g.Derivatives(value, ch.order)
		} else {
			rules[i] = c.lowerTerms(formula, value, c.operators[ch.operator-1], sources)
		}
		for k, source := range sources {
			from, ok := source[ch]
			if !ok {
				continue
			}
			leaf := g.Field(k, ch.order)
			if ch.operator != 0 {
				leaf = c.placeholder()
				rules[i] = g.Add(rules[i], g.Mul(g.Partials(value, values)[k], leaf))
			}
			formula.Inputs = append(formula.Inputs, Binding{leaf, from.tensor})
		}
	}

	result := jet{}
	for i, rule := range c.withoutAbsent(rules, sources, nil) {
		if i == 0 || !rule.Is(0) {
			result[c.channels[i]] = span{tensor: c.tensor(Shape{Rows: layer.Units})}
			formula.Outputs = append(formula.Outputs, Binding{rule, result[c.channels[i]].tensor})
		}
	}
	c.emit(formula)
	return result
}

// formulaOf returns that of a pointwise layer, in terms of a node for each of its sources.
func (b *builder) formulaOf(layer network.Layer, sources []*expr.Node) *expr.Node {
	return b.g.Substitute(layer.Formula, expr.Input, func(n *expr.Node) *expr.Node { return sources[n.Index] })
}

// lowerTerms returns the operator applied to value, less the terms that hold
// the operator's own derivatives. Those add up to the sources' operator channels.
func (c *caller) lowerTerms(formula *Formula, value *expr.Node, op operator, sources []jet) *expr.Node {
	g := c.g
	derivatives := make([]*expr.Node, len(op.orders))
	own := map[expr.Order]bool{}
	for i, order := range op.orders {
		derivatives[i], own[order] = g.Derivatives(value, order), true
	}
	var terms []*expr.Node
	for i, lower := range c.withoutAbsent(derivatives, sources, own) {
		if lower.Is(0) {
			continue
		}
		factor, varying := expr.Split(op.coefficients[i])
		if varying != nil {
			unit := c.unitOf(varying)
			factor *= unit
			if _, ok := c.coefficients[varying]; !ok {
				c.coefficients[varying] = Binding{c.placeholder(), c.stack(g.Scale(1/unit, varying))}
			}
			formula.Inputs = append(formula.Inputs, c.coefficients[varying])
			lower = g.Mul(lower, c.coefficients[varying].Node)
		}
		terms = append(terms, g.Scale(factor, lower))
	}
	if len(terms) < 2 {
		return g.Sum(terms...)
	}
	common, rests := g.CommonFactor(terms)
	return g.Mul(common, g.Sum(rests...))
}

// withoutAbsent sets to zero the channels that the sources lack, and the given orders.
func (c *caller) withoutAbsent(rules []*expr.Node, sources []jet, orders map[expr.Order]bool) []*expr.Node {
	return c.g.Rewrite(rules, func(n *expr.Node) *expr.Node {
		if n.Kind == expr.Field {
			if _, ok := sources[n.Index][channel{order: n.Order}]; !ok || orders[n.Order] {
				return c.g.Const(0)
			}
		}
		return nil
	})
}
