package classic

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

// fan is the Riemann problem at a face: the states beside it, and bounds on the speeds of its waves.
type fan struct {
	*mesh
	left, right      state
	slowest, fastest *expr.Node
}

var fluxes = map[string]func(fan) []*expr.Node{"rusanov": fan.rusanov, "hll": fan.hll, "hllc": fan.hllc}

// newFan takes the speeds of both states (Davis, 1988).
func (m *mesh) newFan(left, right state) fan {
	g, states := m.g, []state{left, right}
	// A scalar flux that is not convex, such as Buckley and Leverett's, is fastest between the states.
	if len(m.w) == 1 {
		if _, _, convex := m.expand(m.fastest).linear(m.w[0]); !convex {
			for _, share := range []float64{0.2, 0.4, 0.6, 0.8} {
				states = append(states, state{x: left.x, w: []*expr.Node{g.Add(g.Scale(share, left.w[0]), g.Scale(1-share, right.w[0]))}})
			}
		}
	}
	over := func(name string, speed *expr.Node) *expr.Node {
		return m.extreme(name, each(len(states), func(i int) *expr.Node { return m.at(states[i], speed)[0] })...)
	}
	return fan{m, left, right, over("min", m.slowest), over("max", m.fastest)}
}

// speed bounds the waves in both directions.
func (f fan) speed() *expr.Node { return f.g.Call("max", f.fastest, f.g.Neg(f.slowest)) }

// outward returns the bounds widened to include the face, and never equal.
func (f fan) outward() (slowest, fastest *expr.Node) {
	const tiny = 1e-100
	return f.g.Call("min", f.slowest, f.g.Const(-tiny)), f.g.Call("max", f.fastest, f.g.Const(tiny))
}

// blend returns a*F(left) + b*F(right) + c*(U(right) - U(left)).
func (f fan) blend(a, b, c *expr.Node) []*expr.Node {
	g := f.g
	left, right := f.at(f.left, f.flux...), f.at(f.right, f.flux...)
	before, after := f.at(f.left, f.conserved...), f.at(f.right, f.conserved...)
	return each(len(f.w), func(i int) *expr.Node {
		return g.Add(g.Add(g.Mul(a, left[i]), g.Mul(b, right[i])), g.Mul(c, g.Sub(after[i], before[i])))
	})
}

func (f fan) rusanov() []*expr.Node {
	return f.blend(f.g.Const(0.5), f.g.Const(0.5), f.g.Scale(-0.5, f.speed()))
}

// hll is the flux of Harten, Lax and van Leer (1983).
func (f fan) hll() []*expr.Node {
	g := f.g
	slowest, fastest := f.outward()
	share := g.Div(fastest, g.Sub(fastest, slowest))
	return f.blend(share, g.Sub(g.Const(1), share), g.Mul(share, slowest))
}

// hllc restores the contact wave (Toro, Spruce and Speares, 1994). It computes the star state upwind of that wave only.
func (f fan) hllc() []*expr.Node {
	g, gas := f.g, f.gas
	parts := func(s state) (density, velocity, pressure *expr.Node) {
		values := f.at(s, gas.density, gas.velocity, gas.pressure)
		return values[0], values[1], values[2]
	}
	rhoL, uL, pL := parts(f.left)
	rhoR, uR, pR := parts(f.right)
	// The mass that each outer wave sweeps up in unit time.
	massL, massR := g.Mul(rhoL, g.Sub(f.slowest, uL)), g.Mul(rhoR, g.Sub(f.fastest, uR))
	contact := g.Div(g.Add(g.Sub(pR, pL), g.Sub(g.Mul(massL, uL), g.Mul(massR, uR))), g.Sub(massL, massR))

	fromRight := g.Less(contact, g.Const(0))
	upwind := state{x: f.left.x, w: each(len(f.w), func(j int) *expr.Node { return g.If(fromRight, f.right.w[j], f.left.w[j]) })}
	slowest, fastest := f.outward()
	wave := g.If(fromRight, fastest, slowest)
	_, u, p := parts(upwind)
	// Where the wave has passed the face its speed is about 0, and these give the upwind flux.
	relative, inverse := g.Sub(wave, u), g.Div(g.Const(1), g.Sub(wave, contact))
	starPressure := g.Add(pL, g.Mul(massL, g.Sub(contact, uL)))
	carrier := g.Mul(contact, inverse)
	transport := g.Mul(carrier, relative)

	flux := slices.Clone(f.at(upwind, f.conserved...))
	for i := range flux {
		flux[i] = g.Mul(transport, flux[i])
	}
	push := g.Mul(wave, starPressure)
	flux[gas.momentum] = g.Add(flux[gas.momentum], g.Sub(g.Mul(push, inverse), g.Mul(carrier, p)))
	if gas.energy >= 0 {
		flux[gas.energy] = g.Add(flux[gas.energy], g.Mul(carrier, g.Sub(push, g.Mul(p, u))))
	}
	return flux
}
