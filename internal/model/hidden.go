package model

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
)

// HiddenUnits returns the function whose values are the units of a hidden layer, counted from 1, in
// the first piece. Where several networks have that layer, their units stand side by side.
func (m *Model) HiddenUnits(layer int) (f *Func, units int, err error) {
	piece := m.Pieces[0]
	cut, weights := &network.Ansatz{Lengths: piece.Ansatz.Lengths}, slices.Clone(piece.Weights)
	for i, n := range piece.Ansatz.Networks {
		hidden, call := n.Hidden(), slices.IndexFunc(piece.Ansatz.Calls, func(c network.Call) bool { return c.Network == i })
		if layer > len(hidden) {
			continue
		}
		// A network ends in a linear layer, so this one ends in the identity.
		state := hidden[layer-1]
		width := n.Layers[state-1].Units
		identity := network.Block{Offset: len(weights), Rows: width, Columns: width}
		bias := network.Block{Offset: identity.Offset + width*width, Rows: width, Columns: 1}
		weights = append(weights, make([]float64, width*width+width)...)
		for unit := range width {
			identity.Of(weights)[unit*width+unit] = 1
		}
		last := network.Layer{Units: width, Sources: []int{state}, Weights: []network.Block{identity}, Bias: bias}
		cut.Calls = append(cut.Calls, network.Call{Network: len(cut.Networks), Inputs: piece.Ansatz.Calls[call].Inputs})
		cut.Networks = append(cut.Networks, network.Network{Layers: append(slices.Clone(n.Layers[:state]), last)})
	}
	g := expr.NewGraph()
	for unit := range cut.Fields() {
		cut.Unknowns = append(cut.Unknowns, g.Field(unit, ""))
	}
	cut.Weights = len(weights)
	f, err = (&Model{Names: m.Names, Pieces: []Piece{{Ansatz: cut, Weights: weights}}}).Compile(cut.Unknowns...)
	return f, cut.Fields(), err
}

// HiddenWeights returns those of a hidden layer, counted from 1, in the first piece.
func (m *Model) HiddenWeights(layer int) (weights []float64) {
	piece := m.Pieces[0]
	later := piece.Ansatz.WeightsAfter(layer)
	for _, i := range piece.Ansatz.WeightsAfter(layer - 1) {
		if _, isLater := slices.BinarySearch(later, i); !isLater {
			weights = append(weights, piece.Weights[i])
		}
	}
	return weights
}
