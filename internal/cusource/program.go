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
	*arena
	// groups is the size of tile that the code is best for. It is right for any.
	groups int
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
		case ofElements:
			p.elements(s)
		case ofSums:
			p.sums(s)
		}
		p.body.line("__syncthreads();")
		if s.last {
			p.body.line("if (job.mode == ROWS) return squares;")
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
			seed := fmt.Sprintf("finishRow(job, tile, %d, %s, squares)", i, value(row))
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
