package manufactured

// reaction may feed the unknown, but by no more than about e³ over the whole time.
func (m *maker) reaction(u *field) *formula {
	w, rate := u.scaled(), m.between(0.5, 3)
	switch m.IntN(6) {
	case 0:
		m.note("nonlinear")
		return times(rate, sub(pow(w, 3), w))
	case 1:
		m.note("nonlinear")
		return times(-rate/3, w, sub(num(1), w))
	case 2, 3:
		return m.absorption(u, 20, 0.4)
	}
	return num(0)
}

// history makes the domain of ordinary equations.
func (m *maker) history() {
	m.addTime()
	m.maybeParameter()
}

// evolution makes a box or a shape, and time.
func (m *maker) evolution(dimensions int, periodic float64) {
	m.anyDomain(dimensions, periodic)
	m.history()
}

func (m *maker) relaxation() {
	m.history()
	u := m.unknown("u")
	m.equation(m.d(u, m.time), oneOf(m, m.absorption(u, 20, 0.5), m.absorption(u, 1e4, 0.5), m.reaction(u)))
	m.initially(u.value)
}

func (m *maker) oscillator() {
	m.history()
	u, frequency := m.unknown("u"), m.spread(2, 50)
	w := u.scaled()
	// A nonlinear spring that is driven for many periods can be unstable, so it stays mild or slow.
	spring := oneOf(m, w, w, add(w, times(rounded(min(1, 5/frequency), 2), pow(w, 3))), add(w, times(rounded(min(0.5, 5/frequency), 2), call("sin", w))))
	m.equation(m.d(u, m.time, m.time), times(oneOf(m, 0, m.spread(0.1, 2*frequency)), m.coefficient(), m.d(u, m.time)), times(frequency*frequency, spring))
	m.initially(u.value, m.d(u, m.time))
}

func (m *maker) ordinarySystem() {
	m.history()
	fields, reactions := m.species(2+m.IntN(4), oneOf(m, 5.0, 30, 300))
	for i, f := range fields {
		m.equation(m.d(f, m.time), reactions[i])
		m.initially(f.value)
	}
}

func (m *maker) parabolic() {
	m.evolution(oneOf(m, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3), 0.2)
	m.maybeGate(1)
	u, diffusivity := m.unknown("u"), m.spread(0.003, 3)
	conduction, w := m.conduction(u)
	carried := num(0)
	switch m.IntN(5) {
	case 0:
		m.note("carried")
		velocity := m.direction(0.2, 2)
		carried, w.needsValue = dot(velocity, m.gradient(u, num(1))), inflow(velocity)
	case 1:
		m.note("Burgers")
		carried, w.needsValue = times(m.between(0.2, 1), u.scaled(), m.d(u, 0)), func(face) bool { return true }
		diffusivity = max(diffusivity, 0.02)
	}
	m.equation(m.d(u, m.time), carried, times(-diffusivity, conduction), m.reaction(u))
	m.initially(u.value)
	m.enclose(u, w)
}

func (m *maker) parabolicSystem() {
	m.evolution(oneOf(m, 1, 1, 1, 2), 0.25)
	m.maybeGate(1)
	fields, reactions := m.species(oneOf(m, 2, 2, 3), 5)
	for i, f := range fields {
		predation := times(oneOf(m, 0, m.between(-1.5, 1.5)), f.scaled(), fields[(i+1)%len(fields)].scaled())
		m.equation(m.d(f, m.time), times(-m.spread(0.005, 1), m.laplacian(f, 1)), reactions[i], predation)
		m.initially(f.value)
		m.enclose(f, walls{})
	}
}

// fourthOrderEvolution is a vibrating beam, or a film that smooths itself.
func (m *maker) fourthOrderEvolution() {
	m.evolution(1, 0.3)
	m.maybeGate(2)
	u := m.unknown("u")
	bending := times(m.spread(1e-4, 0.3), m.laplacian(u, 2))
	if m.initially(u.value); m.chance(0.5) {
		m.equation(m.d(u, m.time, m.time), bending)
		m.initially(m.d(u, m.time))
	} else {
		m.equation(m.d(u, m.time), bending, m.reaction(u))
	}
	m.clamp(u)
}

func (m *maker) wave() {
	m.evolution(oneOf(m, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3), 0.2)
	m.maybeGate(1)
	u, speed := m.unknown("u"), m.spread(0.3, 3)
	damping := times(oneOf(m, 0, 0, m.spread(0.2, 10)), m.d(u, m.time))
	restoring := oneOf(m, num(0), num(0), m.absorption(u, 30, 0.5), times(m.between(1, 8), call("sin", u.scaled())))
	m.equation(m.d(u, m.time, m.time), damping, times(-speed*speed, m.diffusion(u, m.coefficient())), restoring)
	m.initially(u.value, m.d(u, m.time))
	m.enclose(u, walls{})
}

// acoustics sets the pressure or the normal velocity on each side.
func (m *maker) acoustics() {
	m.box(oneOf(m, 1, 1, 1, 2), 0.3)
	m.history()
	p, speed := m.unknown("p"), m.spread(0.3, 2)
	var velocity []*field
	expansion := num(0)
	for _, i := range m.space {
		f := m.unknown("uv"[i : i+1])
		m.equation(m.d(f, m.time), times(speed, m.d(p, i)))
		m.initially(f.value)
		velocity, expansion = append(velocity, f), add(expansion, m.d(f, i))
	}
	m.equation(m.d(p, m.time), times(speed, m.coefficient(), expansion))
	m.initially(p.value)
	for _, f := range m.faces {
		for axis := range f.pins {
			m.require(f, oneOf(m, p, velocity[axis]).value)
		}
	}
}

// dispersive is of the kind of Korteweg and de Vries, or of Benjamin, Bona and Mahony.
func (m *maker) dispersive() {
	m.box(1, 0.5)
	m.history()
	u, dispersion := m.unknown("u"), m.spread(1e-3, 0.05)
	carried := oneOf(m, num(0), times(m.between(0.2, 1), m.d(u, 0)), times(m.between(0.1, 0.5), u.scaled(), m.d(u, 0)))
	m.initially(u.value)
	if m.chance(0.7) {
		m.thirdOrderEnds(u)
		m.equation(m.d(u, m.time), carried, times(dispersion, m.d(u, 0, 0, 0)))
		return
	}
	m.dirichlet(u)
	m.equation(m.d(u, m.time), carried, times(-dispersion, m.d(u, 0, 0, m.time)))
}

// thirdOrderEnds suits u_t + u_xxx.
func (m *maker) thirdOrderEnds(u *field) {
	if m.dirichlet(u); len(m.faces) > 0 {
		m.require(m.faces[1], m.d(u, 0))
	}
}

func (m *maker) schrodinger() {
	m.box(oneOf(m, 1, 1, 1, 2), 0.4)
	m.history()
	m.maybeGate(1)
	u := m.complexUnknown("u")
	w := u.scaled()
	potential := oneOf(m, num(0), times(-m.spread(1, 10), m.coefficient(), w), times(m.between(-2, 2), w, call("conj", w), w))
	m.equation(mul(literal(1i), m.d(u, m.time)), times(m.spread(0.005, 0.3), m.laplacian(u, 1)), potential)
	m.initially(u.value)
	m.enclose(u, walls{})
}

// transport takes values where the flow enters. A speed that depends on the unknown keeps its sign.
func (m *maker) transport() {
	isSteady := m.chance(0.2)
	if isSteady {
		m.box(2, 0)
	} else {
		m.box(oneOf(m, 1, 1, 1, 2, 2, 3), 0.35)
		m.history()
	}
	u, velocity, speed := m.unknown("u"), m.direction(0.2, 3), m.coefficient()
	if m.chance(0.2) {
		m.note("nonlinear")
		speed = plus(1, times(0.2, u.scaled()))
	}
	rate := num(0)
	if !isSteady {
		rate = m.d(u, m.time)
		m.initially(u.value)
	}
	m.equation(rate, dot(velocity, m.gradient(u, speed)), oneOf(m, num(0), m.absorption(u, 5, 0.3)))
	m.feed(u, velocity)
}

func (m *maker) feed(u *field, velocity []*formula) {
	for _, f := range m.faces {
		if inflow(velocity)(f) {
			m.require(f, u.value)
		}
	}
}
