package cusource

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/expr"
)

// programPrinter writes the function that takes a tile through one program.
type programPrinter struct {
	*sweepPrinter
	*schedule
	arena
	body   text
	layout Layout
}

func (p *programPrinter) print() {
	for _, s := range p.stages {
		switch s.kind {
		case ofPoints:
			p.points(s)
		case ofLayer:
			p.layer(s)
		case ofSums:
			p.sums(s)
		}
		p.body.line("__syncthreads();")
		if s.last {
			p.body.line("if (job.mode == ROWS) return;")
		}
	}
}

func (p *programPrinter) points(s *stage) {
	b := &p.body
	address := func(t compile.Tensor) string {
		return fmt.Sprintf("tile.arena.%s(%d)", p.places[t].space(), p.places[t].at)
	}
	element := func(t compile.Tensor, row int) string {
		return fmt.Sprintf("element<%d>(%s, %d)", p.Tensors[t].Rows, address(t), row)
	}
	defined := map[compile.Tensor]bool{}
	value := func(t compile.Tensor) string {
		if !defined[t] {
			defined[t] = true
			b.line("const R t%d = wide(%s);", t, address(t))
		}
		return fmt.Sprint("t", t)
	}
	define := func(t compile.Tensor, as string) {
		defined[t] = true
		b.line("const R t%d = %s;", t, as)
		if _, handedOn := p.places[t]; handedOn {
			b.line("wide(%s) = t%d;", address(t), t)
		}
	}
	run := func(steps []compile.Step) {
		for _, step := range steps {
			switch step := step.(type) {
			case *compile.Formula:
				for i, name := range b.formula(step, value) {
					define(step.Outputs[i].Tensor, name)
				}
			case *compile.Gather:
				if p.Tensors[step.To].Wide {
					define(step.To, element(step.From, step.FromRow))
				} else if _, used := p.places[step.To]; used {
					b.line("%s = T(%s);", element(step.To, step.ToRow), value(step.From))
				}
			}
		}
	}

	b.line("if (THREAD < tile.arena.groups * 8) {\ntypedef double R;")
	if s == p.stages[0] {
		for _, feed := range p.Coordinates {
			define(feed.Tensor, fmt.Sprintf("tile.point[%d]", feed.Index))
		}
		for _, feed := range p.Slots {
			define(feed.Tensor, fmt.Sprintf("job.inputs[%d]", feed.Index))
		}
	}
	run(s.steps[:s.rowsBefore])
	if s.last {
		for i, row := range p.Rows {
			seed := fmt.Sprintf("finishRow(job, task, tile, %d, %s, squares)", i, value(row))
			if len(p.Seeds) > 0 {
				define(p.Seeds[i], seed)
			} else {
				b.line("%s;", seed)
			}
		}
	}
	run(s.steps[s.rowsBefore:])
	b.line("}")
}

// formula writes the statements of a formula, given the name of each input, and returns those of its outputs.
func (t *text) formula(f *compile.Formula, nameOf func(compile.Tensor) string) []string {
	names := map[*expr.Node]string{}
	for _, in := range f.Inputs {
		names[in.Node] = nameOf(in.Tensor)
	}
	roots := make([]*expr.Node, len(f.Outputs))
	for i, out := range f.Outputs {
		roots[i] = out.Node
	}
	return t.formulas(roots, names)
}

// call is a function that is being written, with the arguments of one call. All
// that differs between layers of one shape is an argument, so that they share their code.
type call struct {
	text
	args []int
}

func (c *call) parameter(value int) string {
	c.args = append(c.args, value)
	return fmt.Sprint("a", len(c.args))
}

func (c *call) tensor(p place) string {
	return fmt.Sprintf("arena.%s(%s)", p.space(), c.parameter(p.at))
}

// finish defines the function unless an equal one exists, and calls it. Its first parameters and arguments are given.
func (p *programPrinter) finish(c *call, parameters, args string) {
	var signature, values strings.Builder
	for i, value := range c.args {
		fmt.Fprintf(&signature, ", int a%d", i+1)
		fmt.Fprint(&values, ", ", value)
	}
	p.missing = cmp.Or(p.missing, c.missing)
	name := p.function(fmt.Sprintf("(%s%s) {\n%s}", parameters, &signature, c.String()))
	p.body.line("%s(%s%s);", name, args, &values)
}

func (p *programPrinter) layer(s *stage) {
	c, names := &call{}, map[compile.Tensor]string{}
	declare := func(t compile.Tensor, as string) {
		names[t] = fmt.Sprint("q", len(names))
		c.line("Quad %s = %s;", names[t], as)
	}
	load := func(t compile.Tensor) {
		if names[t] == "" && !s.written[t] {
			declare(t, fmt.Sprintf("patch.load<%d>(%s)", p.Tensors[t].Rows, c.tensor(p.places[t])))
		}
	}
	c.line("typedef T R;")
	c.line("for (Patch<%[1]d> patch = {WARP}; patch.index < Patch<%[1]d>::bands * arena.groups; patch.index += WARPS) {", s.rows)

	var matrices []compile.Matrix
	var formulas []*compile.Formula
	channels := map[compile.Matrix][]string{}
	for _, step := range s.steps {
		product, ok := step.(*compile.Product)
		if !ok {
			formulas = append(formulas, step.(*compile.Formula))
			continue
		}
		if to := product.To; names[to] == "" && product.Accumulate {
			declare(to, fmt.Sprintf("patch.load<%d>(%s)", s.rows, c.tensor(p.places[to])))
		} else if names[to] == "" {
			declare(to, "{}")
		}
		if product.Bias != compile.NoBias {
			c.line("patch.addBias(%s, packed + %s);", names[product.To], c.parameter(p.packBias(product.Bias, s.rows)))
		}
		if channels[product.Weights] == nil {
			matrices = append(matrices, product.Weights)
		}
		channels[product.Weights] = append(channels[product.Weights], fmt.Sprintf("Channel{%s, %s}", names[product.To], c.tensor(p.places[product.From])))
	}
	// Loads that come before the products hide behind them, if there are registers to spare.
	if len(formulas) > 0 && len(formulas[0].Inputs) <= p.mostResults {
		for _, in := range formulas[0].Inputs {
			load(in.Tensor)
		}
	}
	for _, m := range matrices {
		c.line("product<%d>(patch, packed + %s, %s);", m.Columns, c.parameter(p.packMatrix(m)), strings.Join(channels[m], ", "))
	}
	for _, f := range formulas {
		for _, in := range f.Inputs {
			load(in.Tensor)
		}
		for _, out := range f.Outputs {
			declare(out.Tensor, "{}")
		}
		c.line("#pragma unroll\nfor (int i = 0; i < 4; i++) {")
		for i, name := range c.formula(f, func(t compile.Tensor) string { return names[t] + ".at[i]" }) {
			c.line("%s.at[i] = %s;", names[f.Outputs[i].Tensor], name)
		}
		c.line("}")
	}
	for _, t := range s.writes {
		if at, handedOn := p.places[t]; handedOn {
			c.line("patch.store(%s, %s);", c.tensor(at), names[t])
		}
	}
	c.line("}")
	p.finish(c, "Arena arena, const T *packed", "tile.arena, job.packed")
}

// sums deals the patches of a stage's sums to the warps in turn.
func (p *programPrinter) sums(s *stage) {
	warps, dealt := p.Threads/warpThreads, 0
	for _, step := range s.steps {
		sum, c := step.(*compile.Sum), &call{}
		w := sum.Weights
		patches := func(span int) int { return ceilDiv(w.Rows, 16) * ceilDiv(w.Columns, 8*span) }
		span := 1 // a wide patch reuses its left factor, but leaves fewer to deal
		for span < 8 && 8*span < w.Columns && patches(2*span) >= warps {
			span *= 2
		}
		share := Share{Weights: w, At: p.layout.Partial, Pitch: 2 * ceilDiv(w.Columns, 2)}
		p.layout.Shares, p.layout.Partial = append(p.layout.Shares, share), share.At+GroupPoints*ceilDiv(w.Rows*share.Pitch, GroupPoints)
		args := []string{c.parameter(share.At), c.parameter(w.Offset), c.parameter(w.RowStride), c.parameter(dealt % warps)}
		for i := range sum.Left {
			args = append(args, fmt.Sprintf("Factors{%s, %s}", c.tensor(p.places[sum.Left[i]]), c.tensor(p.places[sum.Right[i]])))
		}
		c.line("sum<%d, %d, %d>(arena, target, %s);", w.Rows, w.Columns, span, strings.Join(args, ", "))
		p.finish(c, "Arena arena, Target target", "tile.arena, tile.target")
		dealt += patches(span)
	}
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
