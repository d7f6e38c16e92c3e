package gridless

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Func is a scalar expression over a solution. It is safe for concurrent use.
type Func struct{ columns *Columns }

// Func compiles an expression of the axes, unknowns, their derivatives, and the problem's constants and definitions.
func (m *Model) Func(expression string) (*Func, error) {
	c, err := m.Columns(expression)
	if err != nil {
		return nil, err
	}
	if re, im := problem.PartNames(expression); c.labels[0] == re {
		return nil, mistake("%s is complex; take %s, %s or abs(%[1]s), or use Model.Columns", expression, re, im)
	} else if len(c.labels) != 1 {
		return nil, mistake("%s has %d components; pick one, as in (%[1]s)[1], or use Model.Columns", expression, len(c.labels))
	}
	return &Func{c}, nil
}

// At returns the value at a point, which has a coordinate for each of Model.Axes, and NaN
// for anything that is not a point of the domain. It allocates nothing.
func (f *Func) At(point ...float64) float64 {
	if len(point) != f.columns.axes {
		return math.NaN()
	}
	var value [1]float64
	f.columns.inner.EvalSerial(value[:], point)
	return value[0]
}

// Eval stores in dst the value at each point. The points lie one after another in the
// slice. It allocates nothing for fewer than 4,096 points, and uses all cores for more.
func (f *Func) Eval(dst, points []float64) error { return f.columns.Eval(dst, points) }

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
