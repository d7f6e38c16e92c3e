package plan

import (
	"fmt"
	"slices"
	"testing"
)

func TestSourceInASmallMaterialActsByItsTotal(t *testing.T) {
	for _, radius := range []float64{0.1, 0.02, 0.003} {
		pl := planFor(t, fmt.Sprintf("domain: {x: [0, 1], y: [0, 1]}\nconditions: {boundary: u = 0}\nequations: ['lap(u) + if((x - 0.31)^2 + (y - 0.47)^2 < %v^2, 1/(pi*%[1]v^2), 0) = 0']", radius))
		// The solution peaks at about log(0.5/radius)/(2*pi), which is from 0.3 to 0.9.
		if size := pl.Start.Scales.Sizes[0]; size < 0.05 || size > 5 {
			t.Errorf("a unit source of radius %g gives the size %g", radius, size)
		}
	}
}

func TestFluxThroughASmallHoleActsByItsTotal(t *testing.T) {
	pl := planFor(t, "domain: {'x, y': b - w}\nshapes: {b: 'disk([0, 0], 1)', w: 'disk([0, 0], 1e-4)'}\nequations: [lap(u) = 0]\nconditions: {w: dn(u) = 1e4, b: u = 0}")
	// The solution is -log(r), which peaks at 9.
	if size := pl.Start.Scales.Sizes[0]; size < 0.5 || size > 30 {
		t.Errorf("the size is %g", size)
	}
}

func TestForcedUnknownIsKnownToVary(t *testing.T) {
	for text, want := range map[string]bool{
		"equations: [u_xx = 1]\nconditions: {boundary: u = 0}":                      true,
		"equations: [u_xx = 0]\nconditions: {x = 0: u = 0, x = 1: u_x = 2}":         true,
		"equations: [u_xx - u = 1]\nconditions: {boundary: u = -1}":                 false,
		"equations: [u_xx = 0]\nconditions: {x = 0: u = 1, x = 1: u_x = sin(pi*x)}": false,
	} {
		if got := slices.Contains(planFor(t, "domain: {x: [0, 1]}\n"+text).Varying, 0); got != want {
			t.Errorf("%s\nis taken to vary: %v", text, got)
		}
	}
}
