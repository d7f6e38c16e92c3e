package main

import "fmt"

// model is a true problem, whose last equation is left = right + coefficient*term.
type model struct {
	name, domain, unknowns, conditions string
	// others are the equations before the last, each followed by a comma.
	others, left, right, term string
	coefficient               float64
	// whole, if not nil, is what diagnose should find from u_t = 0.
	whole map[string]float64
}

const (
	bar      = "{x: [0, 1], t: [0, 1]}"
	ring     = "{x: {range: [-1, 1], periodic: true}, t: [0, 1]}"
	twoModes = "boundary: u = 0, t = 0: u = sin(pi*x) + 0.6*sin(3*pi*x)"
)

var models = []model{
	{"cooling", bar, "u", twoModes, "", "u_t", "0.03*u_xx", "u", -0.7, nil},
	{"viscosity", ring, "u", "t = 0: u = -sin(pi*x)", "", "u_t + u*u_x", "0", "u_xx", 0.05, map[string]float64{"u*u_x": -1, "u_xx": 0.05}},
	{"convection", ring, "u", "t = 0: u = 0.3 + cos(pi*x)", "", "u_t", "0.1*u_xx", "u*u_x", -1, nil},
	{"drift", ring, "u", "t = 0: u = exp(2*cos(pi*x))", "", "u_t", "0.05*u_xx", "u_x", -0.8, nil},
	{"crowding", ring, "u", "t = 0: u = 0.08*exp(2*cos(pi*x))", "", "u_t", "0.05*u_xx + 3*u", "u^2", -3, nil},
	{"dispersion", ring, "u", "t = 0: u = cos(pi*x)", "", "u_t + u*u_x", "0", "u_xxx", -0.01, map[string]float64{"u*u_x": -1, "u_xxx": -0.01}},
	{"phases", ring, "u", "t = 0: u = 0.5*sin(pi*x) + 0.3*cos(2*pi*x)", "", "u_t", "0.02*u_xx + 3*u", "u^3", -3, nil},
	{"string", bar, "u", "boundary: u = 0, t = 0: [u = sin(pi*x) + 0.4*sin(2*pi*x), u_t = 0]", "", "u_tt", "u_xx", "u_t", -0.6, nil},
	{"spring", "{t: [0, 15]}", "u", "t = 0: [u = 2, u_t = 0]", "", "u_tt + 0.2*u_t + u", "0", "u^3", -0.5, nil},
	{"predators", "{t: [0, 12]}", "u, v", "t = 0: [u = 2.5, v = 0.6]", "v_t = u*v - v, ", "u_t", "1.2*u", "u*v", -0.9, nil},
}

func (m model) complete() string {
	return fmt.Sprintf("%s%s = %s + %g*%s", m.others, m.left, m.right, m.coefficient, m.term)
}

func (m model) lacking() string { return m.others + m.left + " = " + m.right }

// file returns the problem with some equations and further keys.
func (m model) file(equations, more string) string {
	return fmt.Sprintf("domain: %s\nunknowns: [%s]\nequations: [%s]\n%s", m.domain, m.unknowns, equations, more)
}
