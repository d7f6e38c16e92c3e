package gridless

import (
	"math"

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
	}
	if len(c.labels) != 1 {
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
