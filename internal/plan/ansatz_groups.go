package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/problem"
)

// group is the unknowns that share a network: those of the same axes and the same problem.Unknown.Group.
// Group i has network i and call i of the ansatz.
type group struct {
	unknowns []int
	outputs  int
	// spreads describes each input, and timeInput is the one that is time, or -1.
	spreads   []spread
	timeInput int
	// table marks a group of numbers, one for each value of its discrete axes. Its network is one linear layer, whose weights are those numbers.
	table bool
}

// outlet is where an unknown comes from: a row of its group's last layer, which is a field of the ansatz.
// With several materials it has a run of rows.
type outlet struct{ group, row, field, rows int }

func groupUnknowns(p *problem.Problem) []group {
	type key struct {
		axes, label string
		alone       int
	}
	var groups []group
	index := map[key]int{}
	for k, u := range p.Unknowns {
		own, table := key{label: u.Group}, u.Of != nil && problem.Combinations(p.Axes, u.Of) != nil
		if u.Of != nil {
			own.axes = fmt.Sprint(u.Of)
		}
		if p.Network.Separate && !table {
			own.alone = k + 1
		}
		i, started := index[own]
		if !started {
			i, index[own] = len(groups), len(groups)
			groups = append(groups, group{timeInput: -1, table: table})
		}
		groups[i].unknowns = append(groups[i].unknowns, k)
	}
	return groups
}

// addNetworks gives each group a network and a call.
func (f *formulator) addNetworks() {
	p := f.Problem
	f.groups, f.outlets = groupUnknowns(p), make([]outlet, len(p.Unknowns))
	f.fourier, f.activation = p.Network.Fourier, p.Network.Activation
	offered := map[bool][]input{}
	for i := range f.groups {
		gr := &f.groups[i]
		first, member := f.Ansatz.Fields(), p.Unknowns[gr.unknowns[0]]
		for _, k := range gr.unknowns {
			f.outlets[k] = outlet{i, gr.outputs, first + gr.outputs, max(1, len(p.Unknowns[k].Pieces))}
			gr.outputs += f.outlets[k].rows
		}
		var call network.Call
		if gr.table {
			call.Inputs = f.tableInputs(member)
			call.Network = f.Ansatz.AddMLP([]int{len(call.Inputs), len(gr.unknowns)}, nil)
		} else {
			waves := f.usesWaves(member)
			if offered[waves] == nil {
				offered[waves] = f.inputs(waves)
			}
			call = f.addNetwork(gr, member, offered[waves], waves)
		}
		f.Ansatz.Calls = append(f.Ansatz.Calls, call)
	}
}

// addNetwork adds a group's network, which takes those of the offered inputs that vary along its axes alone.
func (f *formulator) addNetwork(gr *group, member problem.Unknown, offered []input, waves bool) network.Call {
	var inputs []*expr.Node
	for _, in := range offered {
		if member.Admits(in.formula) {
			if in.isTime {
				gr.timeInput = len(inputs)
			}
			inputs, gr.spreads = append(inputs, in.formula), append(gr.spreads, in.spread)
		}
	}
	if f.Harmonics > 0 {
		inputs = f.polynomials()
	}
	n := f.Problem.Network
	shape := network.Shape{Kind: n.Kind, Inputs: len(inputs), Sines: f.fourier.Count, Layers: f.Layers, Width: f.Width, Outputs: gr.outputs * (2*f.Harmonics + 1)}
	if member.Of != nil && len(member.Of) < len(f.Axes) {
		const fewerLayers, narrower = 3, 0.7
		shape.Layers, shape.Width = cmp.Or(n.Layers, min(f.Layers, fewerLayers)), cmp.Or(n.Width, int(math.Ceil(narrower*float64(f.Width))))
	}
	activations := slices.Repeat([]*expr.Node{f.own(n.Activation)}, shape.Layers)
	if waves {
		activations[0] = f.g.Call("sin", f.g.Input(0))
	}
	return network.Call{Network: f.Ansatz.Add(shape, activations), Inputs: inputs}
}

// rowsOf returns the weights and the biases that an unknown, and no other, is linear in before its form applies.
func (f *Formulation) rowsOf(unknown int, weights []float64) (rows, biases []float64) {
	o := f.outlets[unknown]
	layers := f.Ansatz.Networks[o.group].Layers
	last := layers[len(layers)-1]
	columns := last.Weights[0].Columns
	return last.Weights[0].Of(weights)[o.row*columns:][:o.rows*columns], last.Bias.Of(weights)[o.row:][:o.rows]
}

// tableInputs returns an indicator for each combination of an unknown's discrete axes.
func (f *formulator) tableInputs(u problem.Unknown) (inputs []*expr.Node) {
	for _, combination := range problem.Combinations(f.Axes, u.Of) {
		var factors []*expr.Node
		for i, axis := range u.Of {
			factors = append(factors, f.Axes[axis].Values.Indicators(f.g, axis)[combination[i]])
		}
		inputs = append(inputs, f.g.Product(factors...))
	}
	return inputs
}
