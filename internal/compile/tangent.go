package compile

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

// Tangent returns a forward program whose rows are the derivatives of p's rows
// along a direction in the weights. Its weight vector is p's, which has the
// given size, followed by that direction.
func Tangent(p *Program, weights int) *Program {
	b := newBuilder(nil)
	b.program = &Program{Tensors: slices.Clone(p.Tensors), Coordinates: p.Coordinates, Slots: p.Slots, Draw: p.Draw}
	d := tangentDeriver{builder: b, weights: weights, tangents: map[Tensor]Tensor{}}
	for _, step := range p.Forward {
		switch s := step.(type) {
		case *Product:
			d.product(s)
		case *Gather:
			d.gather(s)
		case *Formula:
			d.formula(s)
		case *Integral:
			d.integral(s)
		case *Recall:
			d.emit(s)
		}
	}
	for _, row := range p.Rows {
		b.program.Rows = append(b.program.Rows, d.tangents[row])
	}
	b.dropDeadSteps()
	return b.program
}

// tangentDeriver emits each forward step with its derivative.
type tangentDeriver struct {
	*builder
	weights int
	// tangents has an entry for each tensor that depends on the weights.
	tangents map[Tensor]Tensor
}

func (d *tangentDeriver) tangentOf(t Tensor) Tensor {
	if _, ok := d.tangents[t]; !ok {
		d.tangents[t] = d.tensor(d.program.Tensors[t])
	}
	return d.tangents[t]
}

func (d *tangentDeriver) product(p *Product) {
	d.emit(p)
	byDirection := *p
	byDirection.To = d.tangentOf(p.To)
	byDirection.Weights.Offset += d.weights
	if p.Bias != NoBias {
		byDirection.Bias += d.weights
	}
	d.emit(&byDirection)
	if from, ok := d.tangents[p.From]; ok {
		d.emit(&Product{To: byDirection.To, From: from, Weights: p.Weights, Bias: NoBias, Accumulate: true})
	}
}

func (d *tangentDeriver) gather(s *Gather) {
	d.emit(s)
	if from, ok := d.tangents[s.From]; ok {
		d.emit(&Gather{To: d.tangentOf(s.To), From: from, ToRow: s.ToRow, FromRow: s.FromRow})
	}
}

// formula treats the inputs that depend on the weights as fields of one axis, and differentiates along it.
func (d *tangentDeriver) formula(f *Formula) {
	const along = 0
	both := &Formula{}
	leaves := map[*expr.Node]*expr.Node{}
	for i, in := range f.Inputs {
		leaf := d.g.Input(i)
		if tangent, ok := d.tangents[in.Tensor]; ok {
			leaf = d.g.Field(i, "")
			both.Inputs = append(both.Inputs, Binding{d.g.Derivative(leaf, along), tangent})
		}
		both.Inputs, leaves[in.Node] = append(both.Inputs, Binding{leaf, in.Tensor}), leaf
	}
	for i, value := range d.g.Rewrite(nodesOf(f.Outputs), func(n *expr.Node) *expr.Node { return leaves[n] }) {
		to := f.Outputs[i].Tensor
		both.Outputs = append(both.Outputs, Binding{value, to}, Binding{d.g.Derivative(value, along), d.tangentOf(to)})
	}
	d.emit(both)
}
