package tests

import (
	"strings"
	"testing"

	. "github.com/gridless-pde/gridless"
)

const twoRods = `
domain: {x: [0, 1]}
unknowns: {a: {in: x < 0.5}, b: {in: x > 0.5}}
define: {both: "integral(if(x < 0.5, a, b))", each: "integral(vec(a, b))"}
equations: [a_xx = integral(b) - 0.375, b_xx = b(x=1.5 - x) + b - 1.5]
conditions: {x = 0: a = 0, x = 1: b = 1, between x < 0.5 and x > 0.5: [a = b, a_x = b_x]}
outputs: [both, each]
reference: {a: x, b: x}
`

func TestNonlocalTermsKeepToThePartsOfTheirUnknowns(t *testing.T) {
	expectOutputs(t, solveChecked(t, twoRods), map[string]float64{"both": 0.5, "each[1]": 0.125, "each[2]": 0.375}, 1e-3)
	for override, want := range map[string]string{
		"define.both=integral(a + b)":                     "exist together nowhere",
		"define.both=integral(a, on=x = 1)":               "exist together nowhere",
		"equations=[a_xx = b(x=0.25), b_xx = 0]":          "exists only in x > 0.5",
		"equations=['a_xx = integral(a, x, 0, 1)', b_xx]": "exists only in x < 0.5",
	} {
		if _, err := Parse(twoRods, override); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", override, err, want)
		}
	}
}
