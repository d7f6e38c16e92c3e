package compile

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
)

// Forward compiles formulas whose fields are the ansatz's unknowns, for evaluation only.
//
// Axes beyond those of the ansatz are further numbers that come with each
// point, such as its weight in the loss.
func Forward(ansatz *network.Ansatz, formulas []*expr.Node) *Program {
	b := newBuilder(ansatz)
	b.forward(formulas)
	return b.finish()
}

// Differentiable is Forward, and adds the reverse steps.
func Differentiable(ansatz *network.Ansatz, formulas []*expr.Node) *Program {
	return AtOrigin(ansatz, formulas)
}

// AtOrigin is Differentiable for points at which the given axes are 0, which then cost nothing.
// An axis that the ansatz moves its inputs along gives derivatives along curves in this way.
func AtOrigin(ansatz *network.Ansatz, formulas []*expr.Node, axes ...int) *Program {
	b := newBuilder(ansatz)
	b.differentiable = true
	b.forward(formulas)
	b.reverse()
	if len(axes) > 0 {
		b.rewriteDraws(func(n *expr.Node) *expr.Node {
			if n.Kind == expr.Axis && slices.Contains(axes, n.Index) {
				return b.g.Const(0)
			}
			return nil
		})
	}
	return b.finish()
}

type builder struct {
	g       *expr.Graph
	ansatz  *network.Ansatz
	program *Program
	drawn   map[*expr.Node]Tensor
	sizes   map[*expr.Node]float64 // remembers unitOf
	inputs  int                    // placeholders handed out so far

	differentiable, hasSites bool
}

func newBuilder(ansatz *network.Ansatz) *builder {
	return &builder{g: expr.NewGraph(), ansatz: ansatz, program: &Program{}, drawn: map[*expr.Node]Tensor{}, sizes: map[*expr.Node]float64{}}
}

func (b *builder) tensor(shape Shape) Tensor {
	b.program.Tensors = append(b.program.Tensors, shape)
	return Tensor(len(b.program.Tensors) - 1)
}

func (b *builder) wide() Tensor { return b.tensor(Shape{Rows: 1, Wide: true}) }

func (b *builder) placeholder() *expr.Node {
	b.inputs++
	return b.g.Input(b.inputs - 1)
}

func (b *builder) emit(step Step) { b.program.Forward = append(b.program.Forward, step) }

// perDraw returns the tensor in which Draw leaves a formula of the axes and slots.
func (b *builder) perDraw(n *expr.Node) Tensor {
	tensor, ok := b.drawn[n]
	if !ok {
		tensor = b.wide()
		b.drawn[n] = tensor
		b.program.Draw.Outputs = append(b.program.Draw.Outputs, Binding{n, tensor})
	}
	return tensor
}

// rewriteDraws rewrites the formulas of all per-draw values.
func (b *builder) rewriteDraws(replace func(*expr.Node) *expr.Node) {
	draw := &b.program.Draw
	for i, n := range b.g.Rewrite(draw.Roots(), replace) {
		draw.Outputs[i].Node = n
	}
}

// stack gathers per-draw values into the rows of a tensor that a network can use.
func (b *builder) stack(rows ...*expr.Node) Tensor {
	tensor := b.tensor(Shape{Rows: len(rows)})
	for i, n := range rows {
		b.emit(&Gather{To: tensor, ToRow: i, From: b.perDraw(n)})
	}
	return tensor
}

func (b *builder) forward(formulas []*expr.Node) {
	head := &Formula{}
	formulas, head.Inputs = b.localize(formulas)
	rows := b.overNetworkOutputs(formulas)
	first := 0
	for c, users := range b.usersOfCalls(rows) {
		call := b.ansatz.Calls[c]
		outputs := b.ansatz.Networks[call.Network].Outputs()
		own := make([]*expr.Node, len(users))
		for i, row := range users {
			own[i] = rows[row]
		}
		own, wanted := b.collapse(own, first, outputs)
		for i, row := range users {
			rows[row] = own[i]
		}
		head.Inputs = append(head.Inputs, b.call(call, wanted)...)
		first += outputs
	}
	b.emitHead(head, rows)
}

// emitHead ends the forward steps with the formula that gives the rows.
func (b *builder) emitHead(head *Formula, rows []*expr.Node) {
	for _, n := range rows {
		b.program.Rows = append(b.program.Rows, b.wide())
		head.Outputs = append(head.Outputs, Binding{n, b.program.Rows[len(head.Outputs)]})
	}
	isFixed := func(n *expr.Node) bool { return !n.Uses(expr.Field, expr.Input) && n.Kind != expr.Scale }
	for _, n := range expr.Sorted(rows, isFixed) {
		if isFixed(n) && n.Kind != expr.Const {
			head.Inputs = append(head.Inputs, Binding{n, b.perDraw(n)})
		}
	}
	b.emit(head)
	b.dropDeadSteps()
}

// usersOfCalls lists for each call the rows that may use it, so that with a
// network for each unknown no call has to search all the rows.
func (b *builder) usersOfCalls(rows []*expr.Node) [][]int {
	var callOf []int // by field
	for c, call := range b.ansatz.Calls {
		callOf = append(callOf, slices.Repeat([]int{c}, b.ansatz.Networks[call.Network].Outputs())...)
	}
	users := make([][]int, len(b.ansatz.Calls))
	for i, row := range rows {
		if len(users) == 1 {
			users[0] = append(users[0], i)
			continue
		}
		for _, leaf := range expr.Leaves(expr.Field, row) {
			if list := &users[callOf[leaf.Index]]; len(*list) == 0 || (*list)[len(*list)-1] != i {
				*list = append(*list, i)
			}
		}
	}
	return users
}

// overNetworkOutputs replaces the unknowns by their forms. The fields that are
// left are outputs of networks, differentiated per typical length.
func (b *builder) overNetworkOutputs(formulas []*expr.Node) []*expr.Node {
	g := b.g
	unknowns := g.Rewrite(b.ansatz.Unknowns, nil)
	rows := g.Rewrite(formulas, func(n *expr.Node) *expr.Node {
		if n.Kind != expr.Field {
			return nil
		}
		return g.Derivatives(unknowns[n.Index], n.Order)
	})
	return g.Rewrite(rows, func(n *expr.Node) *expr.Node {
		if n.Kind != expr.Field {
			return nil
		}
		return g.Scale(1/b.volume(n.Order), n)
	})
}

// dropDeadSteps removes the channels that no row needs, such as the last layer's slopes under a Laplacian.
func (b *builder) dropDeadSteps() {
	live := make([]bool, len(b.program.Tensors))
	for _, row := range b.program.Rows {
		live[row] = true
	}
	var kept []Step
	for _, step := range slices.Backward(b.program.Forward) {
		switch s := step.(type) {
		case *Gather:
			if !live[s.To] {
				continue
			}
			live[s.From] = true
		case *Product:
			if !live[s.To] {
				continue
			}
			live[s.From] = true
			b.program.Work += s.Weights.Rows * s.Weights.Columns
		case *Recall:
			if !live[s.To] {
				continue
			}
		case *Integral:
			if !slices.ContainsFunc(s.To, func(to Tensor) bool { return live[to] }) {
				continue
			}
			b.program.Work += s.work()
		case *Formula:
			s.Outputs = slices.DeleteFunc(s.Outputs, func(out Binding) bool { return !live[out.Tensor] })
			if len(s.Outputs) == 0 {
				continue
			}
			s.dropUnusedInputs()
			for _, in := range s.Inputs {
				live[in.Tensor] = true
			}
		}
		kept = append(kept, step)
	}
	slices.Reverse(kept)
	b.program.Forward = kept
}

func (b *builder) finish() *Program {
	if b.hasSites {
		b.settleSites()
	}
	p := b.program
	feeds := func(kind expr.Kind) []Feed {
		var list []Feed
		for _, leaf := range expr.Leaves(kind, p.Draw.Roots()...) {
			list = append(list, Feed{leaf.Index, b.wide()})
			p.Draw.Inputs = append(p.Draw.Inputs, Binding{leaf, list[len(list)-1].Tensor})
		}
		return list
	}
	p.Coordinates, p.Slots = feeds(expr.Axis), feeds(expr.Slot)
	return p
}
