package compile

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
)

// Recall sets To to a known function of a point, which has a tensor for each axis.
type Recall struct {
	Known *expr.Function
	Point []Tensor
	To    Tensor
}

func (*Recall) step() {}

// mover gives the ansatz a copy of its calls and unknowns for each site.
type mover struct {
	*builder
	own    *network.Ansatz
	copies map[*expr.Node]int // the first unknown at each site
}

// withoutSites turns each field at a site into an unknown of its own, and each recalled value into a step.
// It returns the formulas that are left, and the tensors of their placeholders.
func (b *builder) withoutSites(formulas []*expr.Node) (rest []*expr.Node, inputs []Binding) {
	m, extended := mover{b, b.ansatz, map[*expr.Node]int{}}, *b.ansatz
	extended.Calls, extended.Unknowns = slices.Clip(extended.Calls), slices.Clip(extended.Unknowns)
	b.ansatz = &extended
	rest = b.g.Rewrite(formulas, func(n *expr.Node) *expr.Node {
		switch n.Kind {
		case expr.Moved:
			return b.g.Field(m.copyAt(n)+n.Index, n.Order)
		case expr.Recalled:
			inputs = append(inputs, Binding{b.placeholder(), b.recall(n)})
			return inputs[len(inputs)-1].Node
		}
		return nil
	})
	return rest, inputs
}

func (m *mover) copyAt(moved *expr.Node) (firstUnknown int) {
	if first, ok := m.copies[moved.Args[1]]; ok {
		return first
	}
	g, a, site := m.g, m.ansatz, moved.Site()
	firstUnknown, firstField := len(a.Unknowns), a.Fields()
	move := func(n *expr.Node) *expr.Node {
		switch {
		case n.Kind == expr.Field:
			return g.Field(firstField+n.Index, n.Order)
		case n.Kind == expr.Axis && site[n.Index] != nil:
			// A clip has the slope of what it clips, so derivatives are those at the site, however that varies with the point.
			return g.Call("clip", g.Axis(n.Index), site[n.Index], site[n.Index])
		}
		return nil
	}
	a.Unknowns = append(a.Unknowns, g.Rewrite(m.own.Unknowns, move)...)
	for _, call := range m.own.Calls {
		call.Inputs = g.Rewrite(call.Inputs, move)
		a.Calls = append(a.Calls, call)
	}
	m.copies[moved.Args[1]] = firstUnknown
	return firstUnknown
}

// settleSites drops the clips of copyAt from the per-draw values, once all derivatives are taken.
func (b *builder) settleSites() {
	b.rewriteDraws(func(n *expr.Node) *expr.Node {
		if n.Kind == expr.Call && n.Func.Name == "clip" && n.Args[1] == n.Args[2] {
			return n.Args[1]
		}
		return nil
	})
}

func (b *builder) recall(n *expr.Node) Tensor {
	step, site := &Recall{Known: n.Func, To: b.wide()}, n.Site()
	for axis := range b.ansatz.Lengths {
		if site[axis] == nil {
			site[axis] = b.g.Axis(axis)
		}
		step.Point = append(step.Point, b.perDraw(site[axis]))
	}
	b.emit(step)
	return step.To
}
