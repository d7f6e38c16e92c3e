package expr

import "github.com/gridless-pde/gridless/internal/riemann"

func defineRiemann() {
	field := func(name, meaning string, pick func(riemann.State) float64) {
		define(Function{
			Name: name, Arity: 8, Jumps: true,
			Help: name + "(x/t, gamma, rho_l, u_l, p_l, rho_r, u_r, p_r): " + meaning + " in the exact Riemann solution for an ideal gas",
			Value: func(a Args) float64 {
				return pick(riemann.Sample(a[0], a[1], riemann.State{Rho: a[2], U: a[3], P: a[4]}, riemann.State{Rho: a[5], U: a[6], P: a[7]}))
			},
		})
	}
	field("riemann_rho", "density", func(s riemann.State) float64 { return s.Rho })
	field("riemann_u", "velocity", func(s riemann.State) float64 { return s.U })
	field("riemann_p", "pressure", func(s riemann.State) float64 { return s.P })
}
