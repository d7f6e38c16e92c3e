package classic

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
)

// role is what the conditions at an end say of an unknown.
type role int

const (
	free role = iota
	valueGiven
	slopeGiven
)

// end applies the conditions at one end of the domain.
type end struct {
	*mesh
	conditions []condition
	// tapes give each condition's residual, and its derivatives by the value and the slope of its unknown.
	tapes []*expr.Tape
	roles []role
	// steady marks conditions that give the same values at every step, and solved that such values are known.
	steady, solved bool
	// inner is the rim of the last cell that lies on the end, and outer that of the ghost cell beyond it.
	inner, outer       rim
	cell, ghost        int
	coordinate, normal float64
	// values are the unknowns on the end.
	values []float64
}

func (m *mesh) newEnd(side int) *end {
	e := &end{
		mesh: m, conditions: m.sides[side], roles: make([]role, len(m.w)), steady: true, values: make([]float64, len(m.w)),
		inner: m.rims[side], outer: m.rims[1-side], cell: 0, ghost: -1, coordinate: m.space.Lo, normal: -1,
	}
	if side == 1 {
		e.cell, e.ghost, e.coordinate, e.normal = m.Cells-1, m.Cells, m.space.Hi, 1
	}
	for _, c := range e.conditions {
		j := c.unknown
		if e.roles[j] = valueGiven; holds(c.residual, m.slopes[j]) {
			e.roles[j] = slopeGiven
		}
		e.steady = e.steady && !holds(c.residual, m.t) && slices.Equal(expr.Leaves(expr.Field, c.residual), m.w[j:j+1])
		e.tapes = append(e.tapes, expr.NewTape(append(m.g.Partials(c.residual, []*expr.Node{m.w[j], m.slopes[j]}), c.residual)...))
	}
	return e
}

// wrap copies the cell at the other end of a periodic axis to the ghost cell.
func (e *end) wrap(columns []*expr.Node) {
	for _, column := range columns {
		*e.sheet.At(column, e.ghost) = *e.sheet.At(column, e.Cells-1-e.cell)
	}
}

// setTraces solves the conditions, and mirrors the traces about the values that they give.
func (e *end) setTraces(t float64) error {
	if e.space.Periodic {
		e.wrap(e.outer.traces)
		e.wrap(e.outer.slopes)
		return nil
	}
	for j, trace := range e.inner.traces {
		if e.roles[j] == free || !e.solved {
			e.values[j] = *e.sheet.At(trace, e.cell)
		}
	}
	if !e.solved {
		if err := e.solve(t); err != nil {
			return err
		}
	}
	for j, trace := range e.inner.traces {
		*e.sheet.At(e.outer.traces[j], e.ghost) = 2*e.values[j] - *e.sheet.At(trace, e.cell)
	}
	for j, slope := range e.inner.slopes {
		*e.sheet.At(e.outer.slopes[j], e.ghost) = *e.sheet.At(slope, e.cell)
	}
	return nil
}

// solve applies Newton's method to each condition in turn. A slope is the one that the face's diffusion will see.
func (e *end) solve(t float64) error {
	const mostRounds, settled = 100, 1e-10
	gain := 2 * e.normal * e.penalty / e.dx
	leaf := func(n *expr.Node) float64 {
		switch {
		case n == e.t:
			return t
		case n == e.x:
			return e.coordinate
		case n.Order == "":
			return e.values[n.Index]
		}
		slope := gain * (e.values[n.Index] - *e.sheet.At(e.inner.traces[n.Index], e.cell))
		if e.inner.slopes != nil {
			slope += *e.sheet.At(e.inner.slopes[n.Index], e.cell)
		}
		return slope
	}
	for round := 0; ; round++ {
		unsettled := -1
		for i, c := range e.conditions {
			found := e.tapes[i].Eval(leaf)
			byValue, bySlope, residual := found[0], found[1], found[2]
			if residual == 0 {
				continue
			}
			change := residual / (byValue + gain*bySlope)
			if e.values[c.unknown] -= change; !(math.Abs(change) <= settled*(math.Abs(e.values[c.unknown])+e.size[c.unknown])) || !num.Finite(change) {
				unsettled = i
			}
		}
		if unsettled < 0 {
			e.solved = e.steady
			return nil
		}
		if c := e.conditions[unsettled]; round == mostRounds {
			name := e.problem.Unknowns[c.unknown].Name
			return e.refuse(c.equation, fmt.Sprintf("this condition gives no value of %s at %s = %.6g", name, e.time.Name, t), fmt.Sprintf("write it as a finite formula for %s or %[1]s_%s", name, e.space.Name))
		}
	}
}

// setWaves sets the states on both sides of the end's Riemann problem.
func (e *end) setWaves() {
	if e.space.Periodic {
		e.wrap(e.outer.w)
		return
	}
	// Where only some values are given, as at a wall, a mirror image makes the face meet them.
	mirror := slices.ContainsFunc(e.roles, func(r role) bool { return r != valueGiven })
	for j, value := range e.values {
		inner, outer := e.sheet.At(e.inner.w[j], e.cell), e.sheet.At(e.outer.w[j], e.ghost)
		switch {
		case e.roles[j] == free:
			*outer = *inner
		case e.roles[j] == slopeGiven:
			// A condition on the whole flux holds only if the waves see the same value.
			*outer, *inner = value, value
		case !e.allows(j, *inner): // the ghost cell's mirror image has steepened the slope
			*outer, *inner = value, value
		case mirror && e.allows(j, 2*value-*inner):
			*outer = 2*value - *inner
		default:
			*outer = value
		}
	}
}

func (m *mesh) setTraces(t float64) error {
	return cmp.Or(m.ends[0].setTraces(t), m.ends[1].setTraces(t))
}

func (m *mesh) setWaves() {
	m.ends[0].setWaves()
	m.ends[1].setWaves()
}
