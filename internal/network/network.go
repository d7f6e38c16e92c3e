package network

import "github.com/gridless-pde/gridless/internal/expr"

// Block is a named row-major matrix within the weight vector.
type Block struct {
	Name    string `json:"name"`
	Offset  int    `json:"offset"`
	Rows    int    `json:"rows"`
	Columns int    `json:"columns"`
}

// Of returns the block's part of a weight vector.
func (b Block) Of(weights []float64) []float64 { return weights[b.Offset:][:b.Rows*b.Columns] }

// Layer computes one vector of a network from earlier ones. Vector 0 is the
// network's input, and vector i+1 is the result of layer i.
type Layer struct {
	Units   int
	Sources []int
	// Formula is applied to each unit, with expr.Input k for the k-th source.
	// Without one the layer is linear: Bias plus each of Weights times its source.
	Formula *expr.Node
	Weights []Block
	Bias    Block
}

// Network is a list of layers, the last of which is its output.
type Network struct {
	Layers []Layer
}

// Outputs returns the size of the network's result.
func (n *Network) Outputs() int { return n.Layers[len(n.Layers)-1].Units }

// Call applies a network to formulas of the axes and slots.
type Call struct {
	Network int
	Inputs  []*expr.Node
}

// Ansatz is the form of a solution: all of it but the values of its weights.
type Ansatz struct {
	// Lengths has a typical length for each axis. Networks carry derivatives per
	// length, so that they stay near 1 in any units.
	Lengths  []float64
	Networks []Network
	Calls    []Call
	// Unknowns are formulas of axes, slots and fields. The fields number the outputs of all calls, in order.
	Unknowns []*expr.Node
	// Weights is the size of the weight vector.
	Weights int
}

// Blocks lists the parts of the weight vector.
func (a *Ansatz) Blocks() []Block {
	var blocks []Block
	for _, n := range a.Networks {
		for _, layer := range n.Layers {
			if layer.Formula == nil {
				blocks = append(append(blocks, layer.Weights...), layer.Bias)
			}
		}
	}
	return blocks
}

// Fields returns the number of outputs of all calls.
func (a *Ansatz) Fields() int {
	fields := 0
	for _, call := range a.Calls {
		fields += a.Networks[call.Network].Outputs()
	}
	return fields
}
