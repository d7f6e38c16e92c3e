package sample

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func TestFocusedDrawsHaveLittleNoise(t *testing.T) {
	const count = 2000
	for _, p := range []peak{{[]float64{0.37}, 1e-7}, {[]float64{0.37, 0.61}, 1e-6}, {[]float64{0.25, 0.5}, 1e-6}} {
		integrals, _ := p.integrals(p.refined(3, count, p.center), count)
		if spread := stat.StdDev(integrals, nil); !(spread < 0.1) {
			t.Errorf("%v: the integrals have the noise %.2f, and reach %.2f", p, spread, slices.Max(integrals))
		}
	}
}
