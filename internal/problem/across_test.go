package problem

import (
	"strings"
	"testing"
)

func TestTooFewConditionsAcrossAnAxisGetAWarning(t *testing.T) {
	const square, rod = "{x: [0, 1], y: [0, 1]}", "{x: [0, 1], t: [0, 1]}"
	for _, c := range []struct{ domain, equation, conditions, warning string }{
		{square, "lap(lap(u)) = 1", "{boundary: u = 0}", "order 4 in x but 2 conditions"},
		{square, "lap(lap(u)) = 1", "{boundary: [u = 0, dn(u) = 0]}", ""},
		{square, "lap(lap(u)) = 1", "{boundary: u = 0, x = 0 or x = 1: u_xx = 0}", "order 4 in y but 2 conditions"},
		{"{x: {range: [0, 1], dim: 3}}", "lap(lap(u)) = 1", "{boundary: u = 0}", "order 4 in x1 but 2 conditions"},
		{"{x: {range: [0, 1], dim: 3}}", "lap(lap(u)) = 1", "{boundary: [u = 0, dn(u) = 0]}", ""},
		{rod, "u_t + u_xxx = 1", "{t = 0: u = 0, boundary: u = 0}", "order 3 in x but 2 conditions"},
		{rod, "u_t + u_xxx = 1", "{t = 0: u = 0, boundary: u = 0, x = 1: u_x = 0}", ""},
		{"{x: {range: [0, 1], periodic: true}, t: [0, 1]}", "u_t + u_xxx = 1", "{t = 0: u = 0}", ""},
	} {
		text := "domain: " + c.domain + "\nunknowns: [u]\nequations: [" + c.equation + "]\nconditions: " + c.conditions + "\n"
		p, err := Read("across.yaml", []byte(text), ".", nil)
		if err != nil {
			t.Fatal(err)
		}
		var causes string
		for _, warning := range p.Warnings {
			causes += warning.Cause
		}
		if !strings.Contains(causes, c.warning) || c.warning == "" && causes != "" {
			t.Errorf("%swarns %q, want %q", text, causes, c.warning)
		}
	}
}
