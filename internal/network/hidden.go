package network

import "slices"

// Hidden returns the vector that each hidden layer leaves, in order. A gated or residual block is one layer.
func (n *Network) Hidden() []int {
	var states []int
	for state := n.Layers[len(n.Layers)-1].Sources[0]; state > 0; {
		if layer := n.Layers[state-1]; layer.Formula != nil {
			// Its last source is the state before it, or else a product with that.
			states, state = append(states, state), layer.Sources[len(layer.Sources)-1]
		} else {
			state = layer.Sources[0]
		}
	}
	slices.Reverse(states)
	return states
}

// WeightsAfter lists, in order, the weights that lie outside the first hidden layers of every network.
func (a *Ansatz) WeightsAfter(layers int) []int {
	isEarly := make([]bool, a.Weights)
	for _, n := range a.Networks {
		ends := append([]int{0}, n.Hidden()...)
		for _, layer := range n.Layers[:ends[min(layers, len(ends)-1)]] {
			for _, b := range append(slices.Clip(layer.Weights), layer.Bias) {
				for i := range b.Rows * b.Columns {
					isEarly[b.Offset+i] = true
				}
			}
		}
	}
	var later []int
	for i, early := range isEarly {
		if !early {
			later = append(later, i)
		}
	}
	return later
}

// Extent returns the most hidden layers that a network has, and the most units in the last of them.
func (a *Ansatz) Extent() (layers, width int) {
	for _, n := range a.Networks {
		if hidden := n.Hidden(); len(hidden) > 0 {
			layers, width = max(layers, len(hidden)), max(width, n.Layers[hidden[len(hidden)-1]-1].Units)
		}
	}
	return layers, width
}
