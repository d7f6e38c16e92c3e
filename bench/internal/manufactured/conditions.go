package manufactured

import (
	"fmt"
	"slices"
)

func (m *maker) state(place, condition string) {
	if m.conditions[place] == nil {
		m.places = append(m.places, place)
	}
	m.conditions[place] = append(m.conditions[place], condition)
}

// require sets a scaled formula of the unknowns, on a face, to what the solution gives there.
func (m *maker) require(f face, scaled *formula) {
	left := withUnits(1, scaled)
	data := left.resolved(f.pins)
	if f.pins == nil {
		// Without this term a trial form would carry the solution itself into the domain.
		// It changes with time, or the initial values would cancel it.
		vanishing := f.level
		if m.time >= 0 {
			vanishing = mul(vanishing, call("cos", times(3, m.axes[m.time].share())))
		}
		largest, _ := m.sizes(sub(data, literal(data.at(m.points(1)[0]))))
		_, typical := m.sizes(vanishing)
		data = add(data, times(m.sign()*m.between(0.2, 0.5)*rounded(largest/typical, 2), vanishing))
	}
	m.state(f.place, fmt.Sprintf("%s = %s", left, m.printer.text(data)))
}

// initially sets some formulas at the start of time.
func (m *maker) initially(scaled ...*formula) {
	start := m.axes[m.time].lo
	for _, s := range scaled {
		m.require(face{place: fmt.Sprint("t = ", start), pins: map[int]float64{m.time: start}}, s)
	}
}

// maybeGate makes the solutions of some problems vanish on the boundary, to some order.
func (m *maker) maybeGate(order float64) {
	if len(m.faces) > 0 && m.chance(0.2) {
		m.note("zero data")
		m.gate = pow(m.levels(), order)
	}
}

// dirichlet sets an unknown on all of the boundary.
func (m *maker) dirichlet(u *field) {
	switch {
	case m.gate != nil:
		m.state("boundary", fmt.Sprintf("%s = %v", u.name, u.offset))
	case m.excludes != nil && m.chance(0.5):
		m.require(face{place: "boundary", level: m.levels()}, u.value)
	default:
		for _, f := range m.faces {
			m.require(f, u.value)
		}
	}
}

// outward is the scaled normal derivative.
func (m *maker) outward(u *field, f face) *formula {
	if len(m.space) == 1 {
		return mul(f.normal[0], m.d(u, 0))
	}
	value := num(0)
	for _, i := range m.space {
		value = add(value, mul(f.normal[i], u.value.slope(i)))
	}
	return times(m.axes[0].unit/u.amplitude, named("dn("+u.name+")", value))
}

// through is the normal component of a flux.
func through(flux []*formula, f face) *formula {
	return named("dot(normal, "+vectorText(flux)+")", dot(f.normal, flux))
}

// walls says which conditions suit a second-order operator.
type walls struct {
	// flux, unless it is nil, is what a natural condition sets in place of the normal derivative.
	flux []*formula
	// floats is set if fluxes alone would leave a constant free.
	floats bool
	// needsValue, unless it is nil, tells the faces that take no flux.
	needsValue func(face) bool
}

// enclose draws Dirichlet, Neumann and Robin conditions.
func (m *maker) enclose(u *field, w walls) {
	if len(m.faces) == 0 {
		return
	}
	choices := oneOf(m, "D", "D", "D", "N", "R", "DN", "DN", "DNR", "DNR", "DR")
	kinds := make([]byte, len(m.faces))
	for i, f := range m.faces {
		if kinds[i] = oneOf(m, []byte(choices)...); w.needsValue != nil && w.needsValue(f) {
			kinds[i] = 'D'
		}
	}
	all := func(kind byte) bool { return slices.Min(kinds) == kind && slices.Max(kinds) == kind }
	if w.floats && all('N') {
		kinds[m.IntN(len(kinds))] = 'D'
	}
	if m.gate != nil || all('D') {
		m.dirichlet(u)
		return
	}
	for i, f := range m.faces {
		natural := m.outward(u, f)
		if w.flux != nil {
			natural = through(w.flux, f)
		}
		switch kinds[i] {
		case 'D':
			m.require(f, u.value)
		case 'N':
			m.note("Neumann")
			m.require(f, natural)
		case 'R':
			m.note("Robin")
			m.require(f, add(natural, times(m.spread(0.2, 30), u.scaled())))
		}
	}
}

// clamp sets the two conditions of a plate on each face: the value, and the slope or, on a box, perhaps the moment.
func (m *maker) clamp(u *field) {
	if len(m.faces) == 0 {
		return
	}
	m.dirichlet(u)
	if m.gate != nil {
		m.state("boundary", "dn("+u.name+") = 0")
		return
	}
	for _, f := range m.faces {
		if m.excludes == nil && m.chance(0.4) {
			m.require(f, m.laplacian(u, 1))
		} else {
			m.require(f, m.outward(u, f))
		}
	}
}

// inflow tells the faces that a flow of this direction does not plainly leave by.
func inflow(direction []*formula) func(face) bool {
	return func(f face) bool { return f.pins == nil || real(dot(direction, f.normal).number) <= 0 }
}
