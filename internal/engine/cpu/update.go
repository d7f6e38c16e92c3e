package cpu

import (
	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/kernel"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/team"
)

// A rule runs on tiles of updateRows rows of weights, and a task takes updateTiles of them.
const updateRows, updateTiles = 8, 16

// update is a rule as a program whose seeds are its inputs: the vectors, the gradient, and then the numbers.
type update struct {
	*routine[float64]
	team  *team.Team
	tiles []tile[float64]
	// The step in hand.
	inputs  [][]float64
	numbers engine.Numbers
	task    func(worker, task int)
}

// NewUpdate implements engine.Engine.
func (e *Engine[T]) NewUpdate(rule engine.Rule) engine.Update {
	formula, p := &compile.Formula{}, &compile.Program{}
	tensor := func(rows int) compile.Tensor {
		p.Tensors = append(p.Tensors, compile.Shape{Rows: rows})
		return compile.Tensor(len(p.Tensors) - 1)
	}
	for range len(rule) + 1 {
		p.Seeds = append(p.Seeds, tensor(updateRows))
	}
	for range len(engine.Numbers{}) {
		p.Seeds = append(p.Seeds, tensor(1))
	}
	for kind, tensors := range map[expr.Kind][]compile.Tensor{expr.Input: p.Seeds, expr.Slot: p.Seeds[len(rule)+1:]} {
		for _, leaf := range expr.Leaves(kind, rule...) {
			formula.Inputs = append(formula.Inputs, compile.Binding{Node: leaf, Tensor: tensors[leaf.Index]})
		}
	}
	for i, n := range rule {
		p.Rows = append(p.Rows, tensor(updateRows))
		formula.Outputs = append(formula.Outputs, compile.Binding{Node: n, Tensor: p.Rows[i]})
	}
	p.Forward = []compile.Step{formula}
	u := &update{routine: newRoutine[float64](p, e.isa), team: e.team, tiles: make([]tile[float64], e.team.Size())}
	for i := range u.tiles {
		u.tiles[i].narrow = kernel.Aligned[float64](u.narrowSize)
	}
	u.task = u.applyBlock
	return u
}

func (u *update) Apply(numbers engine.Numbers, gradient []float64, vectors ...[]float64) {
	u.inputs, u.numbers = append(append(u.inputs[:0], vectors...), gradient), numbers
	block := updateTiles * updateRows * u.lanes
	u.team.Run(num.CeilDiv(len(gradient), block), u.task)
}

func (u *update) applyBlock(worker, task int) {
	t, size, count := &u.tiles[worker], updateRows*u.lanes, len(u.inputs[0])
	for i, number := range u.numbers {
		fill(t.narrow[u.seeds[len(u.inputs)+i]:][:u.lanes], number)
	}
	for first := task * updateTiles * size; first < min(count, (task+1)*updateTiles*size); first += size {
		end := min(count, first+size)
		for i, input := range u.inputs {
			copy(t.narrow[u.seeds[i]:], input[first:end])
		}
		t.run(u.forward)
		for i, offset := range u.rows {
			copy(u.inputs[i][first:end], t.narrow[offset:])
		}
	}
}
