package cusource

import (
	"fmt"

	"github.com/gridless-pde/gridless/internal/compile"
)

// pointsPrinter writes a stage of points. In it, a wide tensor is a variable of the point's thread.
type pointsPrinter struct {
	*programPrinter
	defined map[compile.Tensor]bool
}

func (p *programPrinter) points(s *stage) {
	w := pointsPrinter{p, map[compile.Tensor]bool{}}
	p.body.line("if (THREAD < tile.arena.groups * 8) {\ntypedef double R;")
	if s == p.stages[0] {
		for _, feed := range p.Coordinates {
			w.define(feed.Tensor, fmt.Sprintf("tile.point[%d]", feed.Index))
		}
		for _, feed := range p.Slots {
			w.define(feed.Tensor, fmt.Sprintf("job.inputs[%d]", feed.Index))
		}
	}
	w.steps(s.steps[:s.rowsBefore])
	if s.last {
		w.finishRows()
	}
	w.steps(s.steps[s.rowsBefore:])
	p.body.line("}")
}

func (w pointsPrinter) steps(steps []compile.Step) {
	for _, step := range steps {
		switch step := step.(type) {
		case *compile.Formula:
			for i, name := range w.body.formula(step, w.value) {
				w.define(step.Outputs[i].Tensor, name)
			}
		case *compile.Gather:
			if w.Tensors[step.To].Wide {
				w.define(step.To, w.element(step.From, step.FromRow))
			} else if _, used := w.places[step.To]; used {
				w.body.line("%s = T(%s);", w.element(step.To, step.ToRow), w.value(step.From))
			}
		}
	}
}

// finishRows hands each row to the job, which answers with its seed.
func (w pointsPrinter) finishRows() {
	for i, row := range w.Rows {
		seed := fmt.Sprintf("finishRow(job, tile, %d, %s, squares)", i, w.value(row))
		if len(w.Seeds) > 0 {
			w.define(w.Seeds[i], seed)
		} else {
			w.body.line("%s;", seed)
		}
	}
}

// value returns the variable of a tensor, and loads it if an earlier stage has made it.
func (w pointsPrinter) value(t compile.Tensor) string {
	if !w.defined[t] {
		w.defined[t] = true
		w.body.line("const R t%d = wide(%s);", t, w.address(t))
	}
	return fmt.Sprint("t", t)
}

func (w pointsPrinter) define(t compile.Tensor, as string) {
	w.defined[t] = true
	w.body.line("const R t%d = %s;", t, as)
	if _, handedOn := w.places[t]; handedOn {
		w.body.line("wide(%s) = t%d;", w.address(t), t)
	}
}

func (w pointsPrinter) address(t compile.Tensor) string {
	return fmt.Sprintf("tile.arena.%s(%d)", w.places[t].space(), w.places[t].at)
}

func (w pointsPrinter) element(t compile.Tensor, row int) string {
	return fmt.Sprintf("element<%d>(%s, %d)", w.Tensors[t].Rows, w.address(t), row)
}
