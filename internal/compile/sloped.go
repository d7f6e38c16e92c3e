package compile

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
)

// Sloped is Forward for formulas of one unknown and its first derivatives, which is linear in the one output of one network.
// It finds all those derivatives in one reverse pass, where Forward would carry a channel for each.
func Sloped(ansatz *network.Ansatz, formulas []*expr.Node) *Program {
	b := newBuilder(ansatz)
	g, layers, inputs := b.g, ansatz.Networks[0].Layers, b.g.Rewrite(ansatz.Calls[0].Inputs, nil)
	values := b.values(layers, inputs)
	head := &Formula{}
	read := func(from Tensor, row int) *expr.Node {
		in := Binding{b.placeholder(), b.wide()}
		b.emit(&Gather{To: in.Tensor, From: from, FromRow: row})
		head.Inputs = append(head.Inputs, in)
		return in.Node
	}
	output := read(values[len(layers)], 0)
	unknown := g.Rewrite(ansatz.Unknowns[:1], func(n *expr.Node) *expr.Node {
		if n.Kind == expr.Field {
			return output
		}
		return nil
	})[0]

	// The literal factor holds the user's units, which float32 may not.
	units, varying := expr.Split(g.Partials(unknown, []*expr.Node{output})[0])
	byInputs := b.pullBack(layers, values, g.Scale(1, varying))
	seeds, axes := make([]*expr.Node, len(inputs)), make([]*expr.Node, len(ansatz.Lengths))
	for i := range seeds {
		seeds[i] = g.Scale(units, read(byInputs, i))
	}
	for k := range axes {
		axes[k] = g.Axis(k)
	}
	slopes := g.Adjoints(append(inputs, unknown), append(seeds, g.Const(1)), axes)
	b.emitHead(head, g.Rewrite(formulas, func(n *expr.Node) *expr.Node {
		switch {
		case n.Kind != expr.Field:
			return nil
		case n.Order == "":
			return unknown
		}
		return slopes[n.Order.Axes()[0]]
	}))
	return b.finish()
}

// values emits a network's steps with no derivatives, and returns the tensor of each of its vectors.
func (b *builder) values(layers []network.Layer, inputs []*expr.Node) []Tensor {
	c := caller{builder: b, channels: []channel{{}}}
	var tensors []Tensor
	for _, j := range c.layers(layers, inputs) {
		tensors = append(tensors, j[channel{}].tensor)
	}
	return tensors
}

// pullBack emits the steps that differentiate a network's one output, times a seed, by its inputs, and returns their result.
func (b *builder) pullBack(layers []network.Layer, values []Tensor, seed *expr.Node) Tensor {
	g := b.g
	adjoints := map[int]Tensor{len(layers): b.stack(seed)}
	for l, layer := range slices.Backward(layers) {
		if layer.Formula == nil {
			for i, source := range layer.Sources {
				block := layer.Weights[i]
				product := &Product{From: adjoints[l+1], Bias: NoBias, Weights: Matrix{block.Offset, block.Rows, block.Columns, block.Columns, 1}.transposed()}
				if _, product.Accumulate = adjoints[source]; !product.Accumulate {
					adjoints[source] = b.tensor(Shape{Rows: block.Columns})
				}
				product.To = adjoints[source]
				b.emit(product)
			}
			continue
		}
		formula := &Formula{}
		bind := func(t Tensor) *expr.Node {
			formula.Inputs = append(formula.Inputs, Binding{b.placeholder(), t})
			return formula.Inputs[len(formula.Inputs)-1].Node
		}
		sources := make([]*expr.Node, len(layer.Sources))
		for i, source := range layer.Sources {
			sources[i] = bind(values[source])
		}
		value := []*expr.Node{b.formulaOf(layer, sources)}
		for i, adjoint := range g.Adjoints(value, []*expr.Node{bind(adjoints[l+1])}, sources) {
			if earlier, ok := adjoints[layer.Sources[i]]; ok {
				adjoint = g.Add(adjoint, bind(earlier))
			}
			adjoints[layer.Sources[i]] = b.tensor(Shape{Rows: layer.Units})
			formula.Outputs = append(formula.Outputs, Binding{adjoint, adjoints[layer.Sources[i]]})
		}
		b.emit(formula)
	}
	return adjoints[0]
}
