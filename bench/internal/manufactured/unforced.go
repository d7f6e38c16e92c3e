package manufactured

import "math"

// The operators here have no source, as most that people type have none. Their solutions are classical ones.

// distance is measured in units along a direction, from the middle of the domain.
func (m *maker) distance(direction []float64) *formula {
	sum := num(0)
	for _, i := range m.space {
		sum = add(sum, times(direction[i], plus(-rounded(m.axes[i].extent()/2, 3), m.axes[i].along())))
	}
	return sum
}

// frame returns two perpendicular directions. In one dimension only the first has any meaning.
func (m *maker) frame() (first, second []float64) {
	if len(m.space) == 1 {
		return []float64{m.sign()}, nil
	}
	pair := oneOf(m, [2]float64{1, 0}, [2]float64{0.6, 0.8}, [2]float64{-0.8, 0.6}, [2]float64{0.28, -0.96})
	return []float64{pair[0], pair[1], 0}, []float64{-pair[1], pair[0], 0}
}

// squaredDistance is measured in units from a point, which is given as shares of the axes.
func (m *maker) squaredDistance(shares []float64) *formula {
	sum := num(0)
	for _, i := range m.space {
		sum = add(sum, pow(plus(-rounded(shares[i]*m.axes[i].extent(), 3), m.axes[i].along()), 2))
	}
	return sum
}

func (m *maker) harmonic() {
	m.anyDomain(oneOf(m, 2, 2, 2, 3), 0)
	first, second := m.frame()
	a, b, k := m.distance(first), m.distance(second), m.spread(1, 10)
	pole := m.squaredDistance([]float64{1 + m.spread(0.03, 0.5), m.between(0, 1), m.between(0, 1)})
	source := call("log", pole)
	if len(m.space) == 3 {
		source = pow(pole, -0.5)
	}
	mode := mul(call("exp", times(k, a)), call("sin", plus(m.between(0, 6), times(k, b))))
	u := m.declare("u", m.normalized(oneOf(m, source, mode, add(source, sub(pow(a, 3), times(3, a, pow(b, 2)))))))
	m.unforcedEquation(m.laplacian(u, 1))
	m.enclose(u, walls{floats: true})
}

// freeDiffusion is a spreading blob or some fading modes.
func (m *maker) freeDiffusion() {
	m.anyDomain(oneOf(m, 1, 1, 1, 2, 2, 3), 0)
	m.addTime()
	t, diffusivity, solution := m.axes[m.time].along(), m.spread(0.003, 0.5), num(0)
	if m.chance(0.5) {
		m.note("bump")
		age := plus(math.Pow(m.spread(2*m.fineness(), 0.4), 2), times(4*diffusivity, t))
		center := []float64{m.between(0.3, 0.7), m.between(0.3, 0.7), m.between(0.3, 0.7)}
		solution = mul(pow(age, -float64(len(m.space))/2), call("exp", times(-1, m.squaredDistance(center), pow(age, -1))))
	} else {
		m.note("wave")
		for range 1 + m.IntN(3) {
			direction, _ := m.frame()
			k := m.spread(2, 2*math.Pi*m.mostCycles())
			solution = add(solution, times(m.between(0.2, 1), call("exp", times(-diffusivity*k*k, t)), call("sin", plus(m.between(0, 6), times(k, m.distance(direction))))))
		}
	}
	u := m.declare("u", m.normalized(solution))
	m.unforcedEquation(m.d(u, m.time), times(-diffusivity, m.laplacian(u, 1)))
	m.initially(u.value)
	m.enclose(u, walls{})
}

// travelling is the distance from a plane that passes the middle of the domain at some time.
func (m *maker) travelling(direction []float64, speed float64) *formula {
	return sub(m.distance(direction), times(speed, plus(-m.between(0.1, 0.7), m.axes[m.time].along())))
}

func (m *maker) pulse(distance *formula) *formula {
	z := times(m.spread(3, 0.6/m.fineness()), distance)
	return oneOf(m, call("sin", z), call("exp", times(-1, pow(z, 2))), call("tanh", z))
}

// freeWave is carried along, or runs two ways.
func (m *maker) freeWave() {
	m.box(oneOf(m, 1, 1, 1, 2), 0)
	m.addTime()
	speed := m.spread(0.3, 3)
	first, _ := m.frame()
	solution := m.pulse(m.travelling(first, speed))
	if m.chance(0.4) {
		var velocity []*formula
		for _, i := range m.space {
			velocity = append(velocity, num(speed*first[i]))
		}
		u := m.declare("u", solution)
		m.unforcedEquation(m.d(u, m.time), dot(velocity, m.gradient(u, num(1))))
		m.initially(u.value)
		m.feed(u, velocity)
		return
	}
	second, _ := m.frame()
	u := m.declare("u", add(solution, times(m.between(0, 1), m.pulse(m.travelling(second, -speed)))))
	m.unforcedEquation(m.d(u, m.time, m.time), times(-speed*speed, m.laplacian(u, 1)))
	m.initially(u.value, m.d(u, m.time))
	m.enclose(u, walls{})
}

// travellingWave is a front of Burgers or Nagumo, or a soliton of Korteweg and de Vries.
func (m *maker) travellingWave() {
	m.box(1, 0)
	m.addTime()
	speed, steepness := m.between(0.1, 0.6), m.spread(4, 60)
	step := call("tanh", times(steepness, m.travelling([]float64{1}, speed)))
	u := &field{name: "u", amplitude: m.unit()}
	switch m.IntN(3) {
	case 0:
		m.note("Burgers")
		m.adopt(u, plus(speed, times(-0.5, step)))
		m.unforcedEquation(m.d(u, m.time), mul(u.scaled(), m.d(u, 0)), times(-0.25/steepness, m.d(u, 0, 0)))
		m.dirichlet(u)
	case 1:
		m.note("Nagumo")
		w, threshold := m.adopt(u, plus(0.5, times(-0.5, step))).scaled(), m.between(0.1, 0.4)
		diffusivity := speed / (2 * steepness * (1 - 2*threshold))
		growth := times(8*diffusivity*steepness*steepness, w, sub(num(1), w), plus(-threshold, w))
		m.unforcedEquation(m.d(u, m.time), times(-diffusivity, m.d(u, 0, 0)), times(-1, growth))
		m.enclose(u, walls{})
	default:
		m.note("soliton")
		m.adopt(u, sub(num(1), pow(step, 2)))
		m.unforcedEquation(m.d(u, m.time), times(3*speed, u.scaled(), m.d(u, 0)), times(speed/(4*steepness*steepness), m.d(u, 0, 0, 0)))
		m.thirdOrderEnds(u)
	}
	m.initially(u.value)
}
