package network

import (
	"fmt"

	"github.com/gridless-pde/gridless/internal/expr"
)

// Kind says how each hidden layer after the first updates the state S.
type Kind string

// The kinds of network, for an activation f.
const (
	// MLP replaces S by f(W S + b).
	MLP Kind = "mlp"
	// Residual adds f(W S + b) to S.
	Residual Kind = "residual"
	// Gated mixes S with a candidate, through gates that also see the input: (7.13) of arXiv 1905.04351.
	Gated Kind = "gated"
)

// Shape is the size of a network. A layer of Sines, if any, stands for the input in all that follows it.
type Shape struct {
	Kind                                  Kind
	Inputs, Sines, Layers, Width, Outputs int
}

// Weights counts those of a shape with hidden layers, without building it or overflowing.
func (s Shape) Weights() float64 {
	inputs, width, sines := float64(s.Inputs), float64(s.Width), float64(s.Sines*(s.Inputs+1))
	if s.Sines > 0 {
		inputs = float64(s.Sines)
	}
	update := width * (width + 1)
	if s.Kind == Gated {
		update = 4 * width * (inputs + width + 1)
	}
	return sines + width*(inputs+1) + float64(s.Layers-1)*update + float64(s.Outputs)*(width+1)
}

// Add adds a network with an activation for each hidden layer, and returns its index.
func (a *Ansatz) Add(s Shape, activations []*expr.Node) int {
	b, input := a.begin(s.Inputs), 0
	if s.Sines > 0 {
		input = b.dense(s.Sines, b.g.Call("sin", b.g.Input(0)), input)
	}
	state := input
	for i, activation := range activations {
		switch {
		case i > 0 && s.Kind == Gated:
			state = b.gated(activation, input, state)
		case i > 0 && s.Kind == Residual:
			state = b.pointwise(b.g.Add(b.own(activation), b.g.Input(1)), b.linear(s.Width, state), state)
		default:
			state = b.dense(s.Width, activation, state)
		}
	}
	return b.finish(s.Outputs, state)
}

// AddMLP adds a plain stack of layers of any sizes, and returns its index. The sizes
// count the inputs, each hidden layer and the outputs; each hidden layer has an activation.
func (a *Ansatz) AddMLP(sizes []int, activations []*expr.Node) int {
	b, state := a.begin(sizes[0]), 0
	for i, activation := range activations {
		state = b.dense(sizes[i+1], activation, state)
	}
	return b.finish(sizes[len(sizes)-1], state)
}

// Logistic returns 1/(1 + exp(-z)), through tanh, which cannot overflow.
func Logistic(g *expr.Graph, z *expr.Node) *expr.Node {
	return g.Add(g.Const(0.5), g.Scale(0.5, g.Call("tanh", g.Scale(0.5, z))))
}

// builder adds layers to a new network. Its methods take and return the numbers of vectors.
type builder struct {
	ansatz  *Ansatz
	g       *expr.Graph
	layers  []Layer
	sizes   []int // of each vector
	linears int
}

func (a *Ansatz) begin(inputs int) *builder {
	return &builder{ansatz: a, g: expr.NewGraph(), sizes: []int{inputs}}
}

func (b *builder) finish(outputs, state int) int {
	b.linear(outputs, state)
	b.ansatz.Networks = append(b.ansatz.Networks, Network{b.layers})
	return len(b.ansatz.Networks) - 1
}

// gated adds S <- (1 - G)*H + Z*S, where H = f(U x + W (S*R) + b). It has only two pointwise layers, to save passes over the tile.
func (b *builder) gated(activation *expr.Node, input, state int) int {
	g, width := b.g, b.sizes[state]
	keep, forget, reset := b.linear(width, state, input), b.linear(width, state, input), b.linear(width, state, input)
	candidate := b.linear(width, b.pointwise(g.Mul(b.own(activation), g.Input(1)), reset, state), input)
	fresh := g.Mul(g.Sub(g.Const(1), Logistic(g, g.Input(1))), b.own(activation))
	return b.pointwise(g.Add(fresh, g.Mul(Logistic(g, g.Input(2)), g.Input(3))), candidate, forget, keep, state)
}

func (b *builder) own(n *expr.Node) *expr.Node { return b.g.Own(n) }

func (b *builder) dense(units int, activation *expr.Node, source int) int {
	return b.pointwise(activation, b.linear(units, source))
}

func (b *builder) pointwise(formula *expr.Node, sources ...int) int {
	return b.add(Layer{Units: b.sizes[sources[0]], Sources: sources, Formula: formula})
}

// linear takes the state, and in a gate also the input.
func (b *builder) linear(units int, sources ...int) int {
	layer := Layer{Units: units, Sources: sources}
	for i, source := range sources {
		layer.Weights = append(layer.Weights, b.reserve([]string{"weight", "input_weight"}[i], units, b.sizes[source]))
	}
	layer.Bias = b.reserve("bias", units, 1)
	b.linears++
	return b.add(layer)
}

func (b *builder) add(layer Layer) int {
	b.layers, b.sizes = append(b.layers, layer), append(b.sizes, layer.Units)
	return len(b.layers)
}

func (b *builder) reserve(part string, rows, columns int) Block {
	a := b.ansatz
	block := Block{Name: fmt.Sprintf("net%d.layer%d.%s", len(a.Networks), b.linears, part), Offset: a.Weights, Rows: rows, Columns: columns}
	a.Weights += rows * columns
	return block
}
