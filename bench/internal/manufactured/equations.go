package manufactured

import (
	"fmt"
	"math"
	"math/cmplx"
	"strings"
)

// d is the scaled derivative of an unknown along some axes.
func (m *maker) d(f *field, axes ...int) *formula {
	text, value, scale := f.name+"_", f.value, 1/f.amplitude
	for _, i := range axes {
		text, value, scale = text+m.axes[i].name, value.slope(i), scale*m.axes[i].unit
	}
	return times(scale, named(text, value))
}

// outerDerivative is the scaled derivative of a formula of the unknowns, which the file leaves unexpanded.
func (m *maker) outerDerivative(f *formula, axis int) *formula {
	factor, a := num(1), m.axes[axis]
	if f.op == opProduct {
		factor, f = literal(f.number), mul(f.args...)
	}
	return times(a.unit, factor, named(fmt.Sprintf("d%s(%s)", a.name, f), f.slope(axis)))
}

// laplacian is the scaled Laplacian of an unknown, taken so many times.
func (m *maker) laplacian(f *field, repeats int) *formula {
	if len(m.space) == 1 {
		return m.d(f, make([]int, 2*repeats)...)
	}
	text, value := f.name, f.value
	for range repeats {
		sum := num(0)
		for _, i := range m.space {
			sum = add(sum, value.slope(i).slope(i))
		}
		text, value = "lap("+text+")", sum
	}
	return times(math.Pow(m.axes[0].unit, float64(2*repeats))/f.amplitude, named(text, value))
}

// diffusion is div(k grad f).
func (m *maker) diffusion(f *field, k *formula) *formula {
	if k.op == opNumber {
		return mul(k, m.laplacian(f, 1))
	}
	return m.divergence(m.gradient(f, k))
}

// gradient is k grad f.
func (m *maker) gradient(f *field, k *formula) (components []*formula) {
	for _, i := range m.space {
		components = append(components, mul(k, m.d(f, i)))
	}
	return components
}

func (m *maker) divergence(flux []*formula) *formula {
	sum := num(0)
	for i, component := range flux {
		sum = add(sum, m.outerDerivative(component, i))
	}
	return sum
}

func dot(a, b []*formula) *formula {
	sum := num(0)
	for i := range a {
		sum = add(sum, mul(a[i], b[i]))
	}
	return sum
}

// distributed multiplies each term of a sum, and of the sums that are multiplied by numbers alone within it.
func distributed(factor complex128, f *formula) *formula {
	switch {
	case f.op == opSum:
		sum := literal(factor * f.number)
		for _, term := range f.args {
			sum = add(sum, distributed(factor, term))
		}
		return sum
	case f.op == opProduct && len(f.args) == 1:
		return distributed(factor*f.number, f.args[0])
	}
	return mul(literal(factor), f)
}

// withUnits gives a scaled sum's first term a factor of some size, and moves a constant term to the other side.
func withUnits(size float64, scaled *formula) *formula {
	sum := distributed(1, scaled)
	first := sum
	if sum.op == opSum {
		first, sum = sum.args[0], add(sum.args...)
	}
	if first.op == opProduct {
		size /= cmplx.Abs(first.number)
	}
	return distributed(complex(size, 0), sum)
}

func (m *maker) leftSide(terms []*formula) *formula {
	size := 1.0
	if m.hasUnits && m.chance(0.5) {
		size = m.unit()
	}
	return withUnits(size, add(terms...))
}

// equation adds one whose source is what the terms give at the solution.
func (m *maker) equation(terms ...*formula) {
	left := m.leftSide(terms)
	m.equations = append(m.equations, fmt.Sprintf("- %s = %s", left, m.printer.text(left.resolved(nil))))
}

// unforcedEquation adds one that the solution meets with no source.
func (m *maker) unforcedEquation(terms ...*formula) {
	left := m.leftSide(terms)
	m.equations, m.unforced = append(m.equations, fmt.Sprintf("- %s = 0", left)), append(m.unforced, left)
}

func vectorText(components []*formula) string {
	var texts []string
	for _, c := range components {
		texts = append(texts, c.String())
	}
	return "vec(" + strings.Join(texts, ", ") + ")"
}
