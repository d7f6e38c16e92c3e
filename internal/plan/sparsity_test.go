package plan

import (
	"fmt"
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
