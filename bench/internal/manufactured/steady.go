package manufactured

import (
	"fmt"
	"math"
	"slices"
)

// absorption is a term that rises with the unknown, and so keeps the solution unique. By some chance it is nonlinear.
func (m *maker) absorption(u *field, strongest, nonlinear float64) *formula {
	w, rate := u.scaled(), m.spread(strongest/100, strongest)
	if !m.chance(nonlinear) {
		return times(rate, m.coefficient(), w)
	}
	m.note("nonlinear")
	return times(rate, oneOf(m, pow(w, 3), add(w, pow(w, 3)), call("exp", w), call("tanh", times(2, w))))
}

// conduction returns the divergence of a flux that may be variable, anisotropic or nonlinear, and the conditions that suit it.
func (m *maker) conduction(u *field) (*formula, walls) {
	k := m.coefficient()
	switch choice := m.Float64(); {
	case choice < 0.15 && len(m.space) > 1:
		m.note("anisotropic")
		flux, ratio := m.gradient(u, k), m.spread(0.01, 1)
		mixing := oneOf(m, 0, rounded(m.between(-0.8, 0.8)*math.Sqrt(ratio), 2))
		flux[0], flux[1] = add(flux[0], times(mixing, flux[1])), add(times(mixing, flux[0]), times(ratio, flux[1]))
		return m.divergence(flux), walls{flux: flux}
	case choice > 0.85:
		m.note("quasilinear")
		w := u.scaled()
		flux := m.gradient(u, oneOf(m, plus(1, times(m.between(0.5, 3), pow(w, 2))), call("exp", times(m.between(0.5, 1.5), w))))
		return m.divergence(flux), walls{flux: flux}
	}
	return m.diffusion(u, k), walls{}
}

func (m *maker) elliptic() {
	m.anyDomain(oneOf(m, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4), 0.15)
	m.maybeParameter()
	m.maybeGate(1)
	u := m.unknown("u")
	conduction, w := m.conduction(u)
	absorption := num(0)
	if w.floats = len(m.faces) > 0 && m.chance(0.5); !w.floats {
		absorption = m.absorption(u, 100, 0.5)
		if len(m.faces) == 0 || m.chance(0.3) {
			absorption = add(absorption, times(m.spread(0.5, 20), u.scaled()))
		} else {
			w.floats = true // a nonlinear absorption may have next to no slope
		}
	}
	m.equation(times(-1, conduction), absorption)
	m.enclose(u, w)
}

// direction draws a constant velocity.
func (m *maker) direction(slowest, fastest float64) (velocity []*formula) {
	for range m.space {
		velocity = append(velocity, num(m.sign()*m.spread(slowest, fastest)))
	}
	return velocity
}

func (m *maker) convection() {
	m.anyDomain(oneOf(m, 1, 1, 2, 2, 2, 3), 0)
	m.maybeParameter()
	m.maybeGate(1)
	u, velocity := m.unknown("u"), m.direction(0.2, 1)
	m.equation(times(-m.spread(0.003, 0.3), m.laplacian(u, 1)), dot(velocity, m.gradient(u, m.coefficient())), oneOf(m, num(0), m.absorption(u, 5, 0.3)))
	m.enclose(u, walls{floats: true, needsValue: inflow(velocity)})
}

// helmholtz takes a wave number in the middle of a wide gap between the box's resonances.
func (m *maker) helmholtz() {
	m.box(oneOf(m, 1, 2, 2, 2, 3), 0)
	m.maybeGate(1)
	resonances := []float64{0}
	for _, i := range m.space {
		var sums []float64
		for _, sum := range resonances {
			for n := 1.0; n <= 12; n++ {
				sums = append(sums, sum+math.Pow(n*math.Pi/m.axes[i].extent(), 2))
			}
		}
		resonances = sums
	}
	slices.Sort(resonances)
	gap := func(i int) float64 { return resonances[i+1] - resonances[i] }
	below := m.IntN(8)
	for gap(below) < 0.03*resonances[below] && below > 0 {
		below--
	}
	u := m.unknown("u")
	m.equation(m.laplacian(u, 1), times(rounded(resonances[below]+gap(below)/2, 4), u.scaled()))
	m.dirichlet(u)
}

// radiation has no resonance, since waves leave by the first face at least.
func (m *maker) radiation() {
	m.anyDomain(oneOf(m, 1, 2, 2), 0)
	u, k := m.complexUnknown("u"), m.spread(2, 20)
	m.equation(m.laplacian(u, 1), times(k*k, m.coefficient(), u.scaled()))
	for i, f := range m.faces {
		if i == 0 || m.chance(0.6) {
			m.require(f, add(m.outward(u, f), mul(literal(complex(0, -k)), u.scaled())))
		} else {
			m.require(f, u.value)
		}
	}
}

func (m *maker) biharmonic() {
	m.anyDomain(oneOf(m, 1, 2, 2), 0)
	m.maybeGate(2)
	u := m.unknown("u")
	m.equation(m.laplacian(u, 2), oneOf(m, num(0), num(0), times(-m.spread(1, 100), m.laplacian(u, 1)), m.absorption(u, 1000, 0.3)))
	m.clamp(u)
}

// species draws unknowns, and terms that couple them without feeding any difference of two solutions.
func (m *maker) species(count int, strongest float64) (fields []*field, reactions []*formula) {
	for _, name := range []string{"u", "v", "c", "q", "r"}[:count] {
		f := m.unknown(name)
		fields, reactions = append(fields, f), append(reactions, times(m.spread(strongest/30, strongest), f.scaled()))
	}
	for i, a := range fields[1:] {
		j, rate := m.IntN(i+1), m.spread(strongest/10, strongest)
		b := fields[j]
		exchange := times(rate, sub(a.scaled(), b.scaled()))
		toA, toB := exchange, times(-1, exchange)
		switch m.IntN(3) {
		case 0:
			toA, toB = times(rate, b.scaled()), times(-rate, a.scaled())
		case 1:
			m.note("nonlinear")
			toA = times(rate, pow(sub(a.scaled(), b.scaled()), 3))
			toB = times(-1, toA)
		}
		reactions[i+1], reactions[j] = add(reactions[i+1], toA), add(reactions[j], toB)
	}
	return fields, reactions
}

func (m *maker) ellipticSystem() {
	m.anyDomain(oneOf(m, 1, 2, 2), 0.15)
	m.maybeGate(1)
	fields, reactions := m.species(oneOf(m, 2, 2, 3), 30)
	for i, f := range fields {
		m.equation(times(-m.spread(0.1, 1), m.diffusion(f, m.coefficient())), reactions[i])
		m.enclose(f, walls{})
	}
}

// vector declares the components of a vector in the plane, which share their units.
func (m *maker) vector(x, y *formula) [2]*field {
	amplitude := m.unit()
	return [2]*field{m.adopt(&field{name: "u", amplitude: amplitude}, x), m.adopt(&field{name: "v", amplitude: amplitude}, y)}
}

func (m *maker) elasticity() {
	m.anyDomain(2, 0)
	m.maybeGate(1)
	shift, lame := m.vector(m.solution(), m.solution()), m.spread(0.5, 10)
	dilation, shear := times(lame, add(m.d(shift[0], 0), m.d(shift[1], 1))), add(m.d(shift[0], 1), m.d(shift[1], 0))
	stress := [2][]*formula{{add(dilation, times(2, m.d(shift[0], 0))), shear}, {shear, add(dilation, times(2, m.d(shift[1], 1)))}}
	for i, f := range shift {
		if m.equation(m.divergence(stress[i])); m.gate != nil {
			m.dirichlet(f)
		}
	}
	for k, side := range m.faces {
		isHeld := k == 0 || m.chance(0.6)
		for i, f := range shift {
			switch {
			case m.gate != nil:
			case isHeld:
				m.require(side, f.value)
			default:
				m.note("traction")
				m.require(side, through(stress[i], side))
			}
		}
	}
}

// flow is incompressible, and slow enough to be unique.
func (m *maker) flow() {
	m.anyDomain(2, 0)
	p := m.unknown("p")
	m.maybeGate(2)
	stream := m.solution()
	x, y := stream.slope(1), times(-1, stream.slope(0))
	speed, _ := m.sizes(pow(add(pow(x, 2), pow(y, 2)), 0.5))
	velocity, reynolds := m.vector(times(1/speed, x), times(1/speed, y)), oneOf(m, 0, m.spread(1, 10))
	carrier := []*formula{velocity[0].scaled(), velocity[1].scaled()}
	for i, f := range velocity {
		m.equation(times(-1, m.laplacian(f, 1)), times(reynolds, dot(carrier, m.gradient(f, num(1)))), times(10, m.d(p, i)))
		m.dirichlet(f)
	}
	m.unforcedEquation(m.d(velocity[0], 0), m.d(velocity[1], 1))
	point := m.points(1)[0]
	at := map[int]float64{0: rounded(point[0], 15), 1: rounded(point[1], 15)}
	m.require(face{place: fmt.Sprintf("x = %v and y = %v", at[0], at[1]), pins: at}, p.value)
}

// manyAxes is a steady or an evolving diffusion along a vector axis.
func (m *maker) manyAxes() {
	dimensions, unit := 6+m.IntN(5), m.unit()
	m.note(fmt.Sprintf("%d-D box", dimensions))
	for i := range dimensions {
		m.space = append(m.space, m.addAxis(fmt.Sprintf("x[%d]", i+1), unit, 1))
		m.axes[i].lo, m.axes[i].hi = m.axes[0].lo, m.axes[0].hi
	}
	for _, i := range m.space {
		m.addSides(i)
	}
	m.entries = []string{fmt.Sprintf("x: {range: [%v, %v], dim: %d}", m.axes[0].lo, m.axes[0].hi, dimensions)}
	if m.chance(0.4) {
		m.addTime()
	}
	u := m.declare("u", m.normalized(mul(oneOf(m, m.smooth, m.smooth, m.bump)(), m.envelope())))
	rate, diffusivity := num(0), 1.0
	if m.time >= 0 {
		rate, diffusivity = m.d(u, m.time), m.spread(0.02, 1)
		m.initially(u.value)
	}
	m.equation(rate, times(-diffusivity, m.laplacian(u, 1)), oneOf(m, num(0), m.absorption(u, 10, 0.6)))
	m.require(face{place: "boundary", level: m.levels()}, u.value)
}
