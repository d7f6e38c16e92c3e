package cpu

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/kernel"
	"github.com/gridless-pde/gridless/internal/num"
)

// sharedSums are integrals that are the same at every point. A system of their own forms them and
// their gradients before a sweep, with the nodes in the lanes; each then adds a matrix of rank one to J.
type sharedSums[T kernel.Float] struct {
	*compile.Integral
	values []float64
	// differentiated is set if reverse steps need the gradients, or under a sketch the folded ones.
	differentiated    bool
	gradients, folded [][]T

	system         engine.System
	rows, gradient []float64
	// The values, and the gradients too if hasGradients, are those at these weights and changes of the slots.
	weights      []float64
	slotChanges  int
	hasGradients bool
}

// shareSums brings the shared sums of all programs up to date.
func (s *system[T]) shareSums(weights []float64, gradients bool, by *sketch[T]) {
	for _, b := range s.batches {
		for _, sums := range b.shared {
			sums.update(s.Engine, weights)
			if gradients && sums.differentiated {
				sums.differentiate(s.Engine)
				sums.fold(by)
			}
			if s.interrupted.Load() {
				sums.weights = sums.weights[:0]
			}
		}
	}
}

func (s *sharedSums[T]) update(e *Engine[T], weights []float64) {
	if s.system == nil {
		s.system = e.NewSystem(len(weights), s.Body)
		points, stride := s.Points()
		s.system.Bind(0, points, stride)
		s.rows = make([]float64, s.system.Len())
	} else if s.slotChanges == e.slotChanges && slices.Equal(weights, s.weights) {
		return
	}
	s.weights, s.slotChanges, s.hasGradients = append(s.weights[:0], weights...), e.slotChanges, false
	s.system.Residuals(weights, s.rows)
	for i := range s.values {
		s.values[i] = floats.Sum(s.rowsOf(i))
	}
}

func (s *sharedSums[T]) rowsOf(sum int) []float64 {
	count := len(s.rows) / len(s.values)
	return s.rows[sum*count:][:count]
}

func (s *sharedSums[T]) differentiate(e *Engine[T]) {
	if s.gradient == nil {
		s.gradient = make([]float64, len(s.weights))
		for range s.values {
			s.gradients, s.folded = append(s.gradients, make([]T, len(s.weights))), append(s.folded, make([]T, len(s.weights)))
		}
	}
	for i := 0; i < len(s.values) && !s.hasGradients; i++ {
		clear(s.rows)
		fill(s.rowsOf(i), 1)
		s.system.Pullback(s.weights, s.rows, s.gradient)
		e.kernels.Narrow(s.gradients[i], s.gradient)
	}
	s.hasGradients = true
}

func (s *sharedSums[T]) fold(by *sketch[T]) {
	if by == nil {
		return
	}
	size := int(slices.Max(by.buckets)) + 1
	for i, gradient := range s.gradients {
		s.folded[i] = num.Resized(s.folded[i], size)
		clear(s.folded[i])
		for w, slope := range gradient {
			s.folded[i][by.buckets[w]] += by.factors[w] * slope
		}
	}
}

// pull adds one sum's gradient, times its adjoint, to what the tile is forming.
func (s *sharedSums[T]) pull(t *tile[T], sum int, adjoint []float64, kernels *kernel.Set[T]) {
	gradient := s.gradients[sum]
	if t.gradient != nil {
		total := T(floats.Sum(adjoint))
		for w, slope := range gradient {
			t.gradient[w] += total * slope
		}
		return
	}
	if t.sketch != nil {
		gradient = s.folded[sum]
	}
	kernels.Narrow(t.unfolded, adjoint)
	kernels.Product(t.jacobian, gradient, 1, 0, t.unfolded, len(gradient), 1, nil, true)
}

// evaluateShared forms the sums once and for all, for an Evaluator.
func evaluateShared(s *sharedSums[float64], weights []float64, isa kernel.ISA) {
	points, stride := s.Points()
	rows := make([]float64, len(points)/stride*len(s.values))
	NewEvaluator(s.Body, weights, isa).Eval(rows, points, stride)
	for node := range slices.Chunk(rows, len(s.values)) {
		floats.Add(s.values, node)
	}
}
