package manufactured

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
)

type axis struct {
	*formula
	lo, hi float64
	// unit is the length by which derivatives are scaled. All axes of space share one.
	unit     float64
	periodic bool
}

// along is the distance from the low end, in units.
func (a axis) along() *formula { return times(1/a.unit, plus(-a.lo, a.formula)) }

// share runs from 0 to 1.
func (a axis) share() *formula { return times(1/(a.hi-a.lo), plus(-a.lo, a.formula)) }

// position is the coordinate at so many units from the low end.
func (a axis) position(units float64) float64 { return rounded(a.lo+units*a.unit, 15) }

func (a axis) extent() float64 { return (a.hi - a.lo) / a.unit }

func (a axis) entry() string {
	if a.periodic {
		return fmt.Sprintf("%s: {range: [%v, %v], periodic: true}", a.name, a.lo, a.hi)
	}
	return fmt.Sprintf("%s: [%v, %v]", a.name, a.lo, a.hi)
}

// region is the domain, as the file writes it and as the maker knows it.
type region struct {
	entries, shapes []string
	faces           []face
	// excludes tells which points within the faces' bounding box are outside. It is nil for a box.
	excludes func(point []float64) bool
}

// face is a smooth part of the boundary.
type face struct {
	place string
	// level is zero on the face.
	level *formula
	// normal points outward, and has a component for each axis of space.
	normal []*formula
	// pins holds the coordinate of a face that lies across an axis.
	pins map[int]float64
}

// unit draws the size of a quantity: about 1 in a textbook's problem, and anything in one with units.
func (m *maker) unit() float64 {
	if m.hasUnits {
		m.note("units")
		return m.spread(1e-6, 1e6)
	}
	return oneOf(m, 1, 1, 1, 2, 2, 3, 5, 10, 0.5)
}

// offset draws where a quantity of some size starts.
func (m *maker) offset(size float64) float64 {
	switch {
	case m.chance(0.7):
		return 0
	case m.hasUnits:
		m.note("offset")
		return m.sign() * m.spread(size/2, max(size, min(1e6, 1e5*size)))
	}
	return size * oneOf(m, -1, -0.5, 1, 2)
}

func (m *maker) addAxis(name string, unit, extent float64) int {
	a := axis{formula: &formula{op: opAxis, name: name, axis: len(m.axes)}, lo: m.offset(unit), unit: unit}
	a.hi = a.position(extent)
	m.axes = append(m.axes, a)
	return a.axis
}

// addSpace adds axes of some extents.
func (m *maker) addSpace(extents ...float64) {
	unit := m.unit()
	for i, extent := range extents {
		m.space = append(m.space, m.addAxis("xyzw"[i:i+1], unit, extent))
	}
}

func (m *maker) addTime() {
	m.time = m.addAxis("t", m.unit(), 1)
	m.entries = append(m.entries, m.axes[m.time].entry())
}

// maybeParameter adds a last axis to some problems, on which their coefficients and solutions depend.
func (m *maker) maybeParameter() {
	if len(m.axes) < 4 && m.chance(0.12) {
		m.note("parameter")
		m.parameter = m.addAxis("a", m.unit(), 1)
	}
}

// box makes a box, each of whose axes is periodic by some chance.
func (m *maker) box(dimensions int, periodic float64) {
	m.note(fmt.Sprintf("%d-D box", dimensions))
	extents := slices.Repeat([]float64{1}, dimensions)
	for i := range extents[1:] {
		extents[i+1] = oneOf(m, 1, m.spread(0.4, 2), m.spread(0.1, 2))
	}
	m.addSpace(extents...)
	for _, i := range m.space {
		if m.axes[i].periodic = m.chance(periodic); m.axes[i].periodic {
			m.note("periodic")
		} else {
			m.addSides(i)
		}
		m.entries = append(m.entries, m.axes[i].entry())
	}
}

func (m *maker) addSides(axis int) {
	m.addSide(axis, m.axes[axis].lo, -1)
	m.addSide(axis, m.axes[axis].hi, 1)
}

func (m *maker) addSide(axis int, at, outward float64) {
	a, normal := m.axes[axis], slices.Repeat([]*formula{num(0)}, len(m.space))
	normal[axis] = num(outward)
	m.faces = append(m.faces, face{fmt.Sprintf("%s = %v", a.name, at), times(-outward/a.unit, plus(-at, a.formula)), normal, map[int]float64{axis: at}})
}

// anyDomain makes a box or a shape.
func (m *maker) anyDomain(dimensions int, periodic float64) {
	switch {
	case dimensions == 2 && m.chance(0.5):
		oneOf(m, m.disc, m.disc, m.annulus, m.ellipse, m.polygon, m.polygon, m.lShape, m.plateWithHoles, m.plateWithHoles)()
	case dimensions == 3 && m.chance(0.45):
		oneOf(m, m.ball, m.ball, m.shell, m.cylinder)()
	default:
		m.box(dimensions, periodic)
	}
}

// points returns the same evenly random points of the domain at every call.
func (m *maker) points(count int) (points [][]float64) {
	random := rand.New(rand.NewPCG(1, 2))
	for len(points) < count {
		point := make([]float64, len(m.axes))
		for i, a := range m.axes {
			point[i] = a.lo + (a.hi-a.lo)*random.Float64()
		}
		if m.excludes == nil || !m.excludes(point) {
			points = append(points, point)
		}
	}
	return points
}

// sizes returns the largest magnitude of a formula in the domain, and its root mean square.
func (m *maker) sizes(f *formula) (largest, typical float64) {
	const count = 400
	for _, point := range m.points(count) {
		size := cmplx.Abs(f.at(point))
		largest, typical = max(largest, size), math.Hypot(typical, size)
	}
	return rounded(largest, 2), rounded(typical/math.Sqrt(count), 2)
}

// levels is zero on all faces.
func (m *maker) levels() *formula {
	product := num(1)
	for _, f := range m.faces {
		product = mul(product, f.level)
	}
	return product
}
