package optimize

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/engine"
)

// NewPartial is NewSketched for the weights that are listed, in rising order. The others never move.
func NewPartial(e engine.Engine, system engine.System, weights int, free []int, size int, key func() uint64) Form {
	s := NewSketched(e, system, weights, min(size, len(free)), key).(*sketched)
	s.free = free
	return s
}

// dealFree deals the free weights alone, and leaves the others in no direction.
func (s *sketched) dealFree() {
	buckets, factors := s.sketch.Buckets, s.sketch.Factors
	s.deal(len(s.free))
	clear(factors[len(s.free):])
	for i, weight := range slices.Backward(s.free) {
		bucket, factor := buckets[i], factors[i]
		factors[i] = 0
		buckets[weight], factors[weight] = bucket, factor
	}
}

// Partial is a system whose gradient is zero but for the Free weights, so that no method which follows it moves the others.
type Partial struct {
	engine.System
	// Free is in rising order.
	Free []int
}

// Gradient is that of the system, along the free weights.
func (p Partial) Gradient(weights, gradient []float64) float64 {
	loss, next := p.System.Gradient(weights, gradient), 0
	for _, weight := range p.Free {
		clear(gradient[next:weight])
		next = weight + 1
	}
	clear(gradient[next:])
	return loss
}
