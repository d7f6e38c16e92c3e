package gridless

import (
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Columns is several expressions that share one pass through the network. It is safe for concurrent use.
type Columns struct {
	model *model.Model
	// A network's columns have inner, and a classical method's have cells.
	inner  *model.Func
	cells  *cellColumns
	axes   int
	labels []string
}

// Columns compiles expressions, or the unknowns if there are none. A vector or matrix gives a column for each component.
func (m *Model) Columns(expressions ...string) (*Columns, error) {
	formulas, labels, err := readColumns(m.inner.Names, expressions)
	if err != nil {
		return nil, err
	}
	return m.compile(formulas, labels)
}

func (m *Model) compile(formulas []*expr.Node, labels []string) (c *Columns, err error) {
	c = &Columns{model: m.inner, axes: len(m.inner.Names.Axes), labels: labels}
	if c.inner, err = m.inner.Compile(formulas...); err != nil {
		return nil, inputError{err}
	}
	return c, nil
}

func readColumns(names problem.Names, expressions []string) (formulas []*expr.Node, labels []string, err error) {
	if len(expressions) == 0 {
		g := expr.NewGraph()
		for i, name := range names.Unknowns {
			formulas, labels = append(formulas, g.Field(i, "")), append(labels, name)
		}
	}
	for _, text := range expressions {
		components, named, err := names.Expression(text)
		if err != nil {
			return nil, nil, err
		}
		formulas, labels = append(formulas, components...), append(labels, named...)
	}
	return formulas, labels, nil
}

// Labels returns each column's expression as typed, with the index of its component if it has several.
func (c *Columns) Labels() []string { return slices.Clone(c.labels) }

// Warnings names the columns whose integrals no rule of affordable size gives to four digits.
func (c *Columns) Warnings() (warnings []string) {
	if c.cells == nil {
		for _, i := range c.inner.Rough {
			warnings = append(warnings, fmt.Sprintf("the integrals in %s are accurate only to about %.0e", c.labels[i], c.inner.Gaps[i]))
		}
	}
	return warnings
}

// Work returns about how many multiplications a point takes, for choosing how many points to afford.
func (c *Columns) Work() int {
	if c.cells != nil {
		return len(c.labels)
	}
	return c.inner.Work
}

// Eval is Func.Eval with a value for each column, point after point.
func (c *Columns) Eval(dst, points []float64) error {
	if len(points)%c.axes != 0 {
		return mistake("%d coordinates do not make points of %d each", len(points), c.axes)
	}
	if wanted := len(points) / c.axes * len(c.labels); len(dst) != wanted {
		return mistake("dst has room for %d values, but the points give %d", len(dst), wanted)
	}
	if c.cells != nil {
		c.evalSerial(dst, points)
	} else {
		c.inner.Eval(dst, points)
	}
	return nil
}

func (c *Columns) evalSerial(dst, points []float64) {
	if c.cells != nil {
		c.cells.eval(c.model, dst, points)
	} else {
		c.inner.EvalSerial(dst, points)
	}
}

// Program is compiled expressions as plain steps, which package export prints in other languages. Its fields may change between versions.
type Program = model.Program

// Program returns the steps that evaluate the columns.
func (c *Columns) Program() (*Program, error) {
	if c.inner == nil {
		return nil, mistake("the cells of a classical method have no program; write their values")
	}
	return c.inner.Program(c.Labels()), nil
}

// Without returns the columns for points that say nothing about some axes, as an integral over those allows.
// Such a point still has a coordinate for each, which may be any in its range.
func (c *Columns) Without(axes ...string) (*Columns, error) {
	idle := c.idleAxes()
	if i := slices.IndexFunc(axes, func(name string) bool { return !idle[name].idle }); i >= 0 {
		return nil, mistake("the points have no value for %s", axes[i])
	}
	free := *c
	if len(axes) > 0 {
		free.inner = c.inner.Unconfined()
		free.model = free.inner.Model()
	}
	return &free, nil
}

// Points is Model.Points, but the selection may leave out the axes that no column depends on. Tables then leave them out too.
func (c *Columns) Points(s Selection) (*Points, error) {
	idle := c.idleAxes()
	if len(idle) < c.axes && s.isEmpty() {
		return (&Model{inner: c.model}).DefaultPoints(), nil
	}
	return s.points(c.model.Names, idle)
}

// idleAxes returns a stand-in for each axis that no column depends on.
func (c *Columns) idleAxes() map[string]coordinates {
	idle := map[string]coordinates{}
	if c.inner == nil {
		return idle
	}
	for i, ignored := range c.inner.Ignored() {
		if a := c.model.Names.Axes[i]; ignored {
			idle[a.Name] = coordinates{fixed: model.Coordinate(a, 0, 1), idle: true}
		}
	}
	return idle
}

// over returns the columns without the idle axes of some points.
func (c *Columns) over(points *Points) (*Columns, error) {
	if len(points.axes) != c.axes {
		return nil, mistake("the points have %d coordinates, but the model has %d axes", len(points.axes), c.axes)
	}
	return c.Without(points.Omitted()...)
}
