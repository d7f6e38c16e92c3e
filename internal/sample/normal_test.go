package sample

import (
	"math"
	"testing"

	"github.com/gridless-pde/gridless/internal/kernel"
)

func TestNoiseHasItsMoments(t *testing.T) {
	for _, isa := range kernel.Supported() {
		n := NewNoise(2001, kernel.For[float32](isa))
		for name, c := range map[string]struct {
			draw   func()
			fourth float64
		}{"normal": {func() { n.Normal(1) }, 3}, "merged": {func() { n.Merged(2, 3) }, 3}, "signs": {func() { n.Signs(4) }, 1}} {
			c.draw()
			var mean, square, fourth float64
			count := float64(len(n.Values))
			for _, value := range n.Values {
				x := float64(value)
				mean, square, fourth = mean+x/count, square+x*x/count, fourth+x*x*x*x/count
			}
			if !(math.Abs(mean) < 0.012 && math.Abs(square-1) < 0.016 && math.Abs(fourth-c.fourth) < 0.11) {
				t.Errorf("%s, %s: the moments are %g, %g and %g", isa, name, mean, square, fourth)
			}
		}
	}
}
