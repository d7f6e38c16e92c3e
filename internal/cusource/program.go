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

// formula writes the statements of a formula, given the name of each input, and returns those of its outputs.
func (t *text) formula(f *compile.Formula, nameOf func(compile.Tensor) string) []string {
	names := map[*expr.Node]string{}
	for _, in := range f.Inputs {
		names[in.Node] = nameOf(in.Tensor)
	}
	return t.formulas(f.Roots(), names)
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
