package classic

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/num"
)

// limits returns the bounds of an unknown, widened by rounding, and finite.
func (l *Laws) limits(j int) (lo, hi float64) {
	const rounding = 1e-9
	bounds := &l.problem.Unknowns[j]
	return max(bounds.Min-rounding*l.size[j], -math.MaxFloat64), min(bounds.Max+rounding*l.size[j], math.MaxFloat64)
}

func (l *Laws) allows(j int, value float64) bool {
	lo, hi := l.limits(j)
	return lo <= value && value <= hi
}

// unsound is an error that says what is wrong with the state.
type unsound struct{ error }

// check returns an error if an unknown is not finite, or beyond its bounds.
func (m *mesh) check(t float64) error {
	for _, site := range m.sites[:m.Degree+1] {
		for j, column := range site.w {
			lo, hi := m.limits(j)
			for cell, value := range m.sheet.Values(column, m.Cells) {
				if !(lo <= value && value <= hi) {
					return m.describe(t, cell, m.fault(j, value))
				}
			}
		}
	}
	return nil
}

func (m *mesh) fault(j int, value float64) string {
	bounds := m.problem.Unknowns[j]
	switch {
	case !num.Finite(value):
		return bounds.Name + " is not finite"
	case value < bounds.Min:
		return fmt.Sprintf("%s is %.3g, below its bound of %g", bounds.Name, value, bounds.Min)
	}
	return fmt.Sprintf("%s is %.3g, above its bound of %g", bounds.Name, value, bounds.Max)
}

// explain prefers a fault of the state to the error that it has led to.
func (m *mesh) explain(t float64, err error) error {
	if _, explained := errors.AsType[unsound](err); !explained {
		if fault := m.check(t); fault != nil {
			return fault
		}
	}
	return err
}

func (m *mesh) unrealWaves(t float64) error {
	if err := m.check(t); err != nil {
		return err
	}
	face := slices.IndexFunc(m.sheet.Values(m.rate, m.Cells+1), num.NotFinite)
	return m.describe(t, min(face, m.Cells-1), "the wave speeds are not finite and real, as with a negative pressure, a vacuum or an infinite coefficient")
}

func (m *mesh) describe(t float64, cell int, fault string) error {
	remedy := "try --method fv1, --flux rusanov or a lower --cfl, unless the solution itself blows up"
	switch {
	case t == m.time.Lo && m.Limiter == "none" && m.Method != "fv1":
		remedy = "use a limiter, or check the initial values"
	case t == m.time.Lo:
		remedy = "check the initial values and the coefficients there, and put a small density in place of a vacuum"
	case m.Limiter == "none" && m.Method != "fv1":
		remedy = "use a limiter, or " + remedy
	}
	x := m.space.Lo + (float64(cell)+0.5)*m.dx
	return unsound{fmt.Errorf("%s fails by %s = %.4g near %s = %.4g: %s; %s", m.Method, m.time.Name, t, m.space.Name, x, fault, remedy)}
}
