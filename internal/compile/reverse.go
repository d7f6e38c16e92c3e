package compile

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

// reverser derives the reverse steps from the forward ones.
type reverser struct {
	*builder
	trained  map[Tensor]bool // depends on the weights
	adjoints map[Tensor]Tensor
	// sums of the current layer wait until all its channels are there.
	sums   []*Sum
	sumFor map[Matrix]*Sum
	ones   Tensor
}

func (b *builder) reverse() {
	p := b.program
	r := reverser{builder: b, trained: trainedTensors(p.Forward), adjoints: map[Tensor]Tensor{}, sumFor: map[Matrix]*Sum{}}
	forward := p.Forward
	r.ones = b.stack(b.g.Const(1))
	for _, row := range p.Rows {
		r.adjoints[row] = b.wide()
		p.Seeds = append(p.Seeds, r.adjoints[row])
	}
	var gathers []*Gather
	for _, step := range slices.Backward(forward) {
		if gather, ok := step.(*Gather); ok {
			gathers = append(gathers, gather)
			continue
		}
		r.scatter(gathers)
		gathers = nil
		switch s := step.(type) {
		case *Product:
			r.product(s)
		case *Integral:
			r.integral(s)
		case *Formula:
			r.formula(s)
			r.flushSums()
		}
	}
	r.flushSums()
}

func trainedTensors(steps []Step) map[Tensor]bool {
	trained := map[Tensor]bool{}
	for _, step := range steps {
		switch s := step.(type) {
		case *Product:
			trained[s.To] = true
		case *Gather:
			trained[s.To] = trained[s.From]
		case *Integral:
			for _, to := range s.To {
				trained[to] = true
			}
		case *Formula:
			for _, out := range s.Outputs {
				trained[out.Tensor] = true
			}
		}
	}
	return trained
}

func (r *reverser) emit(step Step) { r.program.Reverse = append(r.program.Reverse, step) }

// scatter reverses the gathers that took a call's outputs apart.
func (r *reverser) scatter(gathers []*Gather) {
	var outputs []Tensor
	rows := map[Tensor]map[int]Tensor{}
	for _, gather := range gathers {
		if adjoint, ok := r.adjoints[gather.To]; ok && r.trained[gather.From] {
			if rows[gather.From] == nil {
				outputs, rows[gather.From] = append(outputs, gather.From), map[int]Tensor{}
			}
			rows[gather.From][gather.FromRow] = adjoint
		}
	}
	for _, output := range outputs {
		shape := r.program.Tensors[output]
		r.adjoints[output] = r.tensor(shape)
		for row := range shape.Rows {
			from, ok := rows[output][row]
			if !ok {
				from = r.perDraw(r.g.Const(0))
			}
			r.emit(&Gather{To: r.adjoints[output], ToRow: row, From: from})
		}
	}
}

func (r *reverser) product(p *Product) {
	adjoint, ok := r.adjoints[p.To]
	if !ok {
		return
	}
	r.addToSum(p.Weights, adjoint, p.From)
	if p.Bias != NoBias {
		r.addToSum(Matrix{Offset: p.Bias, Rows: p.Weights.Rows, Columns: 1, RowStride: 1, ColumnStride: 1}, adjoint, r.ones)
	}
	if r.trained[p.From] {
		back := &Product{From: adjoint, Weights: p.Weights.transposed(), Bias: NoBias}
		if back.To, back.Accumulate = r.adjoints[p.From]; !back.Accumulate {
			back.To = r.tensor(r.program.Tensors[p.From])
			r.adjoints[p.From] = back.To
		}
		r.emit(back)
	}
}

func (r *reverser) addToSum(weights Matrix, left, right Tensor) {
	sum := r.sumFor[weights]
	if sum == nil {
		sum = &Sum{Weights: weights}
		r.sums, r.sumFor[weights] = append(r.sums, sum), sum
	}
	sum.Left, sum.Right = append(sum.Left, left), append(sum.Right, right)
}

func (r *reverser) flushSums() {
	for _, sum := range slices.Backward(r.sums) {
		r.emit(sum)
	}
	r.sums = nil
	clear(r.sumFor)
}

func (r *reverser) formula(f *Formula) {
	back := &Formula{Inputs: slices.Clone(f.Inputs)}
	read := func(t Tensor) *expr.Node {
		back.Inputs = append(back.Inputs, Binding{r.placeholder(), t})
		return back.Inputs[len(back.Inputs)-1].Node
	}
	var roots, seeds []*expr.Node
	for _, out := range f.Outputs {
		if adjoint, ok := r.adjoints[out.Tensor]; ok {
			roots, seeds = append(roots, out.Node), append(seeds, read(adjoint))
		}
	}
	sources := slices.DeleteFunc(slices.Clone(f.Inputs), func(in Binding) bool { return !r.trained[in.Tensor] })
	for i, adjoint := range r.g.Adjoints(roots, seeds, nodesOf(sources)) {
		if adjoint.Is(0) {
			continue
		}
		source := sources[i].Tensor
		if earlier, ok := r.adjoints[source]; ok {
			adjoint = r.g.Add(adjoint, read(earlier))
		}
		r.adjoints[source] = r.tensor(r.program.Tensors[source])
		back.Outputs = append(back.Outputs, Binding{adjoint, r.adjoints[source]})
	}
	if len(back.Outputs) > 0 {
		r.recompute(f, back)
		r.share(f, back)
		r.emit(back)
	}
}

// recompute has back compute f's cheap outputs again for the sums that wait on
// them. They then need not be kept, which halves a tile's room in the cache.
func (r *reverser) recompute(f, back *Formula) {
	nodes, again := map[Tensor]*expr.Node{}, map[Tensor]Tensor{}
	for _, out := range f.Outputs {
		nodes[out.Tensor] = out.Node
	}
	var recomputed []Binding
	for _, sum := range r.sums {
		for i, tensor := range sum.Right {
			if n := nodes[tensor]; n != nil && n.Kind != expr.Call {
				if _, ok := again[tensor]; !ok {
					again[tensor] = r.tensor(r.program.Tensors[tensor])
					recomputed = append(recomputed, Binding{n, again[tensor]})
				}
				sum.Right[i] = again[tensor]
			}
		}
	}
	back.Outputs = append(recomputed, back.Outputs...)
}

// share lets back read what f has computed, where that is cheaper than
// computing it again. Inside a network only function values are worth a
// tensor's room in the cache.
func (r *reverser) share(f, back *Formula) {
	shape := r.program.Tensors[f.Outputs[0].Tensor]
	known := f.Known()
	stored := map[*expr.Node]Tensor{}
	for _, out := range f.Outputs {
		stored[out.Node] = out.Tensor
	}
	worthKeeping := map[*expr.Node]bool{}
	for _, n := range f.Nodes() {
		_, isInput := known[n]
		worthKeeping[n] = !isInput && !n.IsLeaf() && (n.Kind == expr.Call || shape.Wide && n.Kind != expr.Scale)
	}
	for _, n := range expr.Sorted(nodesOf(back.Outputs), func(n *expr.Node) bool { return worthKeeping[n] }) {
		if !worthKeeping[n] {
			continue
		}
		tensor, ok := stored[n]
		if !ok {
			tensor = r.tensor(shape)
			f.Outputs = append(f.Outputs, Binding{n, tensor})
		}
		back.Inputs = append(back.Inputs, Binding{n, tensor})
	}
	back.dropUnusedInputs()
}
