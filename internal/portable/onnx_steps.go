package portable

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/compile"
)

// translation adds the steps of a program to a graph.
type translation struct {
	*graph
	// points is any value that has a row for each point.
	points   string
	weights  []float64
	matrices map[compile.Matrix]string

	shapes []compile.Shape
	values []string // by tensor
	// stacks holds the columns of the tensors that are being gathered.
	stacks map[compile.Tensor][]string
}

// run returns a column for each formula. It works on a copy, so that an integral can run its body.
func (t translation) run(p *compile.Program, coordinate func(axis int) string) string {
	t.shapes, t.values, t.stacks = p.Tensors, make([]string, len(p.Tensors)), map[compile.Tensor][]string{}
	for _, feed := range p.Coordinates {
		t.values[feed.Tensor] = coordinate(feed.Index)
	}
	t.formula(&p.Draw)
	for _, step := range p.Forward {
		switch step := step.(type) {
		case *compile.Formula:
			t.formula(step)
		case *compile.Gather:
			t.gather(step)
		case *compile.Product:
			t.product(step)
		case *compile.Integral:
			t.integral(step)
		case *compile.Recall:
			var point []string
			for _, coordinate := range step.Point {
				point = append(point, t.values[coordinate])
			}
			t.values[step.To] = t.solution(t.recalled[step.Known], t.join(point))
		}
	}
	var results []string
	for _, row := range p.Rows {
		results = append(results, t.values[row])
	}
	return t.join(results)
}

func (t translation) gather(step *compile.Gather) {
	if t.shapes[step.To].Wide {
		t.values[step.To] = t.column(t.values[step.From], step.FromRow)
		return
	}
	// Rows are gathered in order.
	if t.stacks[step.To] = append(t.stacks[step.To], t.values[step.From]); len(t.stacks[step.To]) == t.shapes[step.To].Rows {
		t.values[step.To] = t.join(t.stacks[step.To])
	}
}

func (t translation) product(step *compile.Product) {
	m := step.Weights
	if t.matrices[m] == "" {
		var elements []float64
		for row := range m.Rows {
			elements = append(elements, t.weights[m.Offset+row*m.RowStride:][:m.Columns]...)
		}
		t.matrices[m] = t.numbers(elements, m.Rows, m.Columns)
	}
	inputs := []string{t.values[step.From], t.matrices[m]}
	if step.Accumulate {
		inputs = append(inputs, t.values[step.To])
	} else if step.Bias != compile.NoBias {
		inputs = append(inputs, t.numbers(t.weights[step.Bias:][:m.Rows], m.Rows))
	}
	t.values[step.To] = t.opWith("Gemm", inputs, intAttribute("transB", 1))
}

func (t translation) formula(f *compile.Formula) {
	// units counts the columns of each node's value; a literal has none.
	names, units, nodes := map[node]string{}, map[node]int{}, f.Nodes()
	for _, in := range f.Inputs {
		names[in.Node], units[in.Node] = t.values[in.Tensor], t.shapes[in.Tensor].Rows
	}
	t.speller.spell(nodes, names)
	for _, n := range nodes {
		for _, arg := range n.Args {
			units[n] = max(units[n], units[arg])
		}
	}
	for _, out := range f.Outputs {
		if t.values[out.Tensor] = names[out.Node]; units[out.Node] < t.shapes[out.Tensor].Rows {
			t.values[out.Tensor] = t.expand(names[out.Node], t.points, t.shapes[out.Tensor].Rows)
		}
	}
}

// integral scans the nodes, so that its memory does not grow with their number.
func (t translation) integral(step *compile.Integral) {
	outer, sums, here := t.nodes, t.newName(), t.newName()
	t.nodes = nil
	total := t.op("Add", sums, t.run(step.Body, func(axis int) string {
		if axis >= step.First {
			return t.expand(t.op("Gather", here, t.integers(int64(axis-step.First))), t.points, 1)
		}
		return t.values[step.Coordinates[slices.IndexFunc(step.Coordinates, func(feed compile.Feed) bool { return feed.Index == axis })].Tensor]
	}))
	body := graphProto(total, t.nodes, nil, []message{valueInfo(sums, anySize, len(step.To)), valueInfo(here, step.Width)}, valueInfo(total, anySize, len(step.To)))
	t.nodes = outer
	inputs := []string{t.expand(t.literal(0), t.points, len(step.To)), t.numbers(step.Nodes, len(step.Nodes)/step.Width, step.Width)}
	total = t.opWith("Scan", inputs, graphAttribute("body", body), intAttribute("num_scan_inputs", 1))
	for i, to := range step.To {
		t.values[to] = t.column(total, i)
	}
}
