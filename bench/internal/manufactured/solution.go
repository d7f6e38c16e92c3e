package manufactured

import (
	"math"
	"slices"
)

// field is an unknown, with its solution.
type field struct {
	name              string
	amplitude, offset float64
	isComplex         bool
	// value is written as the unknown's name.
	value *formula
}

// scaled is the unknown less its offset, over its amplitude. Its magnitude reaches about 1.
func (f *field) scaled() *formula { return times(1/f.amplitude, plus(-f.offset, f.value)) }

// declare adds an unknown whose scaled solution is given.
func (m *maker) declare(name string, scaled *formula) *field {
	f := &field{name: name, amplitude: m.unit()}
	f.offset = m.offset(f.amplitude)
	return m.adopt(f, scaled)
}

func (m *maker) adopt(f *field, scaled *formula) *field {
	f.value = named(f.name, plus(f.offset, times(f.amplitude, scaled)))
	m.fields = append(m.fields, f)
	return f
}

func (m *maker) unknown(name string) *field { return m.declare(name, m.solution()) }

// complexUnknown has two unrelated parts, or a carrier wave.
func (m *maker) complexUnknown(name string) *field {
	scaled := m.solution()
	if m.chance(0.5) {
		scaled = add(scaled, mul(literal(1i), m.solution()))
	} else {
		scaled = mul(scaled, call("exp", mul(literal(1i), m.phase(2))))
	}
	return m.adopt(&field{name: name, amplitude: m.unit(), isComplex: true}, scaled)
}

// solution draws a sum of features.
func (m *maker) solution() *formula {
	sum := num(0)
	for i := range oneOf(m, 1, 1, 2, 2, 3) {
		feature := oneOf(m, m.smooth, m.smooth, m.smooth, m.planeWave, m.standingWave, m.standingWave, m.bump, m.bump, m.layer, m.front)
		weight := 1.0
		if i > 0 {
			weight = m.sign() * m.spread(0.1, 1)
		}
		sum = add(sum, times(weight, m.normalized(mul(feature(), m.envelope()))))
	}
	if m.gate != nil {
		sum = mul(m.gate, sum)
	}
	return m.normalized(sum)
}

func (m *maker) normalized(f *formula) *formula {
	largest, _ := m.sizes(f)
	return times(rounded(1/largest, 2), f)
}

// profileAxes are those along which features have their shape.
func (m *maker) profileAxes() []int {
	if len(m.space) == 0 {
		return []int{m.time}
	}
	return m.space
}

// fineness is the smallest width of a feature, as a share of an axis. People ask for less of it in more dimensions.
func (m *maker) fineness() float64 { return []float64{0.01, 0.03, 0.08, 0.15}[min(len(m.axes), 4)-1] }

// coordinates run over about [0, 1] and are periodic where their axes are. They may drift with time and the parameter.
func (m *maker) coordinates(mayDrift bool) (coordinates []*formula) {
	drifts := mayDrift && m.chance(0.5)
	for _, i := range m.profileAxes() {
		c := m.axes[i].share()
		for _, along := range []int{m.time, m.parameter} {
			if drifts && along >= 0 && along != i {
				c = add(c, times(m.between(-0.5, 0.5), plus(-0.5, m.axes[along].share())))
			}
		}
		if m.axes[i].periodic {
			c = plus(0.5, times(0.3, call("sin", plus(m.between(0, 6), times(2*math.Pi, c)))))
		}
		coordinates = append(coordinates, c)
	}
	return coordinates
}

// envelope is how a feature's height changes with time and the parameter.
func (m *maker) envelope() *formula {
	height := num(1)
	if m.time >= 0 && len(m.space) > 0 {
		t := m.axes[m.time].share()
		height = oneOf(m,
			call("exp", times(-m.spread(0.3, 5), t)),
			call("cos", plus(oneOf(m, 0, m.between(0, 6)), times(m.spread(1, 0.5/m.fineness()), t))),
			plus(1, times(m.between(-0.8, 2), t)),
			sub(num(1), call("exp", times(-m.spread(1, 10), t))))
	}
	if m.parameter >= 0 {
		height = mul(height, pow(plus(1, m.axes[m.parameter].share()), oneOf(m, -1, 0.5, 2)))
	}
	return height
}

// across is the distance from a random plane near the middle.
func (m *maker) across(coordinates []*formula) *formula {
	direction, length := make([]float64, len(coordinates)), 0.0
	for i := range direction {
		direction[i] = m.NormFloat64()
		length = math.Hypot(length, direction[i])
	}
	distance := num(m.between(-0.2, 0.2))
	for i, c := range coordinates {
		distance = add(distance, times(rounded(direction[i]/length, 2), plus(-0.5, c)))
	}
	return distance
}

// squaredRadius is measured from a random point near the middle.
func (m *maker) squaredRadius(coordinates []*formula) *formula {
	sum := num(0)
	for _, c := range coordinates {
		sum = add(sum, pow(plus(-m.between(0.25, 0.75), c), 2))
	}
	return sum
}

func (m *maker) smooth() *formula {
	c := m.coordinates(true)
	a, b, r := m.across(c), m.across(c), m.squaredRadius(c)
	return oneOf(m,
		call("exp", times(m.between(1, 3), a)),
		add(a, times(m.between(-3, 3), a, b), times(m.between(1, 4), pow(b, 3))),
		pow(plus(1, times(m.between(1, 8), r)), -1),
		call("log", plus(m.between(0.2, 1), r)),
		mul(call("exp", a), call("sin", times(m.between(1, 4), b))))
}

// angle advances by up to so many cycles along an axis, and by whole ones if that is periodic.
func (m *maker) angle(axis int, mostCycles float64) *formula {
	cycles := m.spread(0.3, mostCycles)
	if m.axes[axis].periodic {
		cycles = max(1, math.Round(cycles))
	}
	return times(2*math.Pi*cycles*m.sign(), m.axes[axis].share())
}

func (m *maker) phase(mostCycles float64) *formula {
	phase := num(m.between(0, 6))
	for i := range m.axes {
		if i != m.parameter {
			phase = add(phase, m.angle(i, mostCycles))
		}
	}
	return phase
}

func (m *maker) mostCycles() float64 { return max(0.12/m.fineness(), 4/float64(len(m.axes))) }

func (m *maker) planeWave() *formula {
	m.note("wave")
	return call("sin", m.phase(m.mostCycles()))
}

func (m *maker) standingWave() *formula {
	m.note("wave")
	product := num(1)
	for _, i := range m.profileAxes() {
		product = mul(product, call(oneOf(m, "sin", "cos"), m.angle(i, m.mostCycles())))
	}
	return product
}

func (m *maker) bump() *formula {
	m.note("bump")
	width := m.spread(1.5*m.fineness(), 0.4) * math.Sqrt(max(1, float64(len(m.space))/3))
	return call("exp", times(-rounded(1/(width*width), 2), m.squaredRadius(m.coordinates(true))))
}

// layer lies along a side of the box. A shape or a periodic box gets a front instead.
func (m *maker) layer() *formula {
	closed := slices.DeleteFunc(slices.Clone(m.profileAxes()), func(i int) bool { return m.axes[i].periodic })
	if len(closed) == 0 || m.excludes != nil {
		return m.front()
	}
	m.note("layer")
	distance := m.axes[oneOf(m, closed...)].share()
	if m.chance(0.5) {
		distance = sub(num(1), distance)
	}
	decay := call("exp", times(-m.spread(8, 3/m.fineness()), distance))
	return mul(sub(num(1), decay), plus(1, times(0.5, m.across(m.coordinates(false)))))
}

func (m *maker) front() *formula {
	m.note("front")
	c := m.coordinates(true)
	return call("tanh", times(m.spread(4, 1/m.fineness()), oneOf(m, m.across(c), m.across(c), plus(-m.between(0.05, 0.15), m.squaredRadius(c)))))
}

// coefficient is positive and about 1. It may vary in space and with the parameter.
func (m *maker) coefficient() *formula {
	k := num(1)
	if m.chance(0.45) {
		m.note("variable")
		c := m.coordinates(false)
		k = oneOf(m,
			plus(1, times(m.between(0.2, 0.8), call("sin", times(m.between(2, 10), m.across(c))))),
			call("exp", times(m.between(0.5, 3), m.across(c))),
			plus(0.5, times(m.between(1, 4), m.squaredRadius(c))))
	}
	if m.parameter >= 0 {
		k = mul(k, plus(0.5, times(m.between(0.5, 3), m.axes[m.parameter].share())))
	}
	return k
}
