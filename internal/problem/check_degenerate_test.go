package problem

import "testing"

func TestASideThatDiffusionCannotReachNeedsNoCondition(t *testing.T) {
	for equation, warnings := range map[string]int{
		"u_t = x^2*u_xx + x*u_x - u":              0,
		"u_t = 0.005*x*u_xx + 0.3*(0.05 - x)*u_x": 0,
		"0.005*x*u_xx + 0.3*(0.05 - x)*u_x = u_t": 0,
		"u_t = 0.05*x*u_xx + 0.3*(0.05 - x)*u_x":  1, // Feller's condition fails
		"u_t = (1 + x)*u_xx + 2*u_x":              1,
	} {
		p := mustRead(t, "domain: {x: [0, 1], t: [0, 1]}\nunknowns: [u]\nequations: "+equation+"\nconditions: {t = 0: u = x, x = 1: u = 1}\n")
		equal(t, equation, len(p.Warnings), warnings)
	}
}
