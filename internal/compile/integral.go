package compile

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

// Integral sets each of To to the sum of a row of Body over the nodes of a rule.
type Integral struct {
	Body *Program
	// Nodes holds Width numbers for each node, which Body reads as its axes from First on.
	Nodes        []float64
	First, Width int
	// Coordinates and Slots hand Body those of the point.
	Coordinates, Slots []Feed
	To                 []Tensor
	// Shared marks sums that are the same at every point, and so need be formed only once.
	Shared bool
}

// Spread pulls the adjoints of an Integral's sums back through its Body.
type Spread struct {
	*Integral
	Adjoints []Tensor
}

func (*Integral) step() {}

// Points returns the nodes of a shared integral as points of its Body, with their stride.
func (s *Integral) Points() (points []float64, stride int) {
	unused := make([]float64, s.First)
	for node := range slices.Chunk(s.Nodes, s.Width) {
		points = append(append(points, unused...), node...)
	}
	return points, s.First + s.Width
}

// nodeCount returns the size of a mean's rule. One that is formed once a sweep can afford more.
func nodeCount(mean *expr.Node, shared bool) int {
	const sharedGain = 16
	count := mean.Measure.Count(mean.Index)
	if shared {
		count *= sharedGain
	}
	return count
}

// localize emits the steps for all that the formulas take from other points.
// It returns the formulas that are left, and the tensors of their placeholders.
func (b *builder) localize(formulas []*expr.Node) (rest []*expr.Node, inputs []Binding) {
	if !slices.ContainsFunc(formulas, (*expr.Node).IsNonlocal) {
		return formulas, nil
	}
	b.hasSites = true
	type rule struct {
		measure  *expr.Measure
		fineness int
		shared   bool
	}
	var rules []rule
	means := map[rule][]*expr.Node{}
	for _, n := range expr.Sorted(formulas, func(n *expr.Node) bool { return n.Kind == expr.Mean || !n.Uses(expr.Mean) }) {
		if n.Kind == expr.Mean {
			key := rule{n.Measure, n.Index, !n.Measure.Pointwise && !b.variesWithPoint(n)}
			if means[key] = append(means[key], n); len(means[key]) == 1 {
				rules = append(rules, key)
			}
		}
	}
	placeholders := map[*expr.Node]*expr.Node{}
	for _, key := range rules {
		for i, to := range b.integrate(means[key], key.shared).To {
			placeholders[means[key][i]] = b.placeholder()
			inputs = append(inputs, Binding{placeholders[means[key][i]], to})
		}
	}
	rest, recalled := b.withoutSites(b.g.Rewrite(formulas, func(n *expr.Node) *expr.Node { return placeholders[n] }))
	return rest, append(inputs, recalled...)
}

// variesWithPoint reports whether a mean reads an axis that it does not integrate over.
func (b *builder) variesWithPoint(mean *expr.Node) bool {
	if mean.Uses(expr.Axis) {
		return true
	}
	for _, state := range expr.States(mean) {
		var site expr.Site
		if state.Kind == expr.Moved {
			site = state.Site()
		}
		if slices.ContainsFunc(b.axesOf(state.Index), func(axis *expr.Node) bool { return site[axis.Index] == nil }) {
			return true
		}
	}
	return slices.ContainsFunc(expr.Leaves(expr.Recalled, mean), func(n *expr.Node) bool { return len(n.Site()) < len(b.ansatz.Lengths) })
}

// axesOf returns those that an unknown depends on.
func (b *builder) axesOf(unknown int) []*expr.Node {
	a := b.ansatz
	formulas, fields, first := []*expr.Node{a.Unknowns[unknown]}, expr.Leaves(expr.Field, a.Unknowns[unknown]), 0
	for _, call := range a.Calls {
		end := first + a.Networks[call.Network].Outputs()
		if slices.ContainsFunc(fields, func(field *expr.Node) bool { return first <= field.Index && field.Index < end }) {
			formulas = append(formulas, call.Inputs...)
		}
		first = end
	}
	return expr.Leaves(expr.Axis, formulas...)
}

// integrate emits the step for some means that have one rule.
func (b *builder) integrate(means []*expr.Node, shared bool) *Integral {
	g, measure := b.g, means[0].Measure
	step := &Integral{Nodes: measure.Rule(nodeCount(means[0], shared)), First: len(b.ansatz.Lengths), Width: len(measure.Typical) + 1, Shared: shared}
	for _, axis := range expr.Leaves(expr.Axis, means...) {
		step.First = max(step.First, axis.Index+1)
	}
	var node, rows []*expr.Node
	for i := range step.Width {
		node = append(node, g.Axis(step.First+i))
	}
	for _, mean := range means {
		rows, step.To = append(rows, g.Mul(node[step.Width-1], g.Integrand(mean, node))), append(step.To, b.wide())
	}
	if b.differentiable {
		step.Body = Differentiable(b.ansatz, rows)
	} else {
		step.Body = Forward(b.ansatz, rows)
	}
	for _, feed := range step.Body.Coordinates {
		if feed.Index < step.First {
			step.Coordinates = append(step.Coordinates, Feed{feed.Index, b.perDraw(g.Axis(feed.Index))})
		}
	}
	for _, feed := range step.Body.Slots {
		step.Slots = append(step.Slots, Feed{feed.Index, b.perDraw(g.Slot(feed.Index))})
	}
	b.emit(step)
	return step
}

// work counts the multiplications by weights for one point.
func (s *Integral) work() int {
	if s.Shared {
		return 0
	}
	return s.Body.Work * len(s.Nodes) / s.Width
}

func (r *reverser) integral(s *Integral) {
	spread, used := &Spread{Integral: s}, false
	for _, to := range s.To {
		adjoint, ok := r.adjoints[to]
		if used = used || ok; !ok {
			adjoint = r.perDraw(r.g.Const(0))
		}
		spread.Adjoints = append(spread.Adjoints, adjoint)
	}
	if used && len(s.Body.Reverse) > 0 {
		r.emit(spread)
	}
}

func (d *tangentDeriver) integral(s *Integral) {
	derived := *s
	derived.Body, derived.To = Tangent(s.Body, d.weights), nil
	for _, to := range s.To {
		derived.To = append(derived.To, d.tangentOf(to))
	}
	d.emit(s)
	d.emit(&derived)
}

// SpansPoints reports whether a row needs more than its own point's calls: an Integral or a Recall.
func (p *Program) SpansPoints() bool {
	return slices.ContainsFunc(p.Forward, func(step Step) bool {
		_, integral := step.(*Integral)
		_, recall := step.(*Recall)
		return integral || recall
	})
}

// Nodes counts the runs of integrals' bodies that some points take.
func (p *Program) Nodes(points float64) (count float64) {
	for _, step := range p.Forward {
		if s, ok := step.(*Integral); ok {
			runs := float64(len(s.Nodes) / s.Width)
			if !s.Shared {
				runs *= points
			}
			count += runs + s.Body.Nodes(runs)
		}
	}
	return count
}
