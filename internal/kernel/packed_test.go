package kernel

import (
	"testing"

	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/team"
)

func TestPackedFollowsAFullMatrix(t *testing.T) {
	workers := team.New(3)
	defer workers.Close()
	for _, isa := range Supported() {
		for _, n := range []int{1, 32, 45, 131, 600} {
			random, p := seeded(), NewPacked(n, isa, workers)
			elements := p.Identity(guarded[float64](t, random, triangleLength(num.CeilDiv(n, side))))
			full := make([]float64, n*n)
			for i := range n {
				full[i*n+i] = 1
			}
			for _, length := range []int{2 * n, 0, 2 * n} {
				left, right := guarded[float64](t, random, length), guarded[float64](t, random, length)
				copy(right, left[length/2:])
				copy(right[length/2:], left[:length/2])
				x, got, want := guarded[float64](t, random, n), guarded[float64](t, random, n), make([]float64, n)
				for i := range n {
					for j := range n {
						if length > 0 {
							full[i*n+j] += left[i]*right[j] + left[n+i]*right[n+j]
						}
						want[i] += full[i*n+j] * x[j]
					}
				}
				p.UpdateAndMultiply(elements, left, right, x, got)
				expectSame(t, got, want, isa, n)
			}
		}
	}
}

func BenchmarkPacked(b *testing.B) {
	const n = 5000
	p := NewPacked(n, Supported()[0], team.New(1))
	elements, update, product := p.Identity(nil), randomize(seeded(), make([]float64, 2*n)), make([]float64, n)
	b.SetBytes(8 * int64(len(elements)))
	for b.Loop() {
		p.UpdateAndMultiply(elements, update, update, update[:n], product)
	}
}
