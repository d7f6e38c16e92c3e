package cpu

import (
	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
)

// tangent is the system whose rows are Jv. It is compiled when first needed.
type tangent struct {
	system engine.System
	// bound says that it has the points of the system that it derives from.
	bound   bool
	weights []float64 // and then the direction
}

func (s *system[T]) Pushforward(weights, direction, rows []float64) {
	t := &s.tangent
	if t.system == nil {
		var programs []*compile.Program
		for _, b := range s.batches {
			programs = append(programs, compile.Tangent(b.program, len(weights)))
		}
		t.system = s.NewSystem(2*len(weights), programs...)
	}
	if !t.bound {
		for i, b := range s.batches {
			t.system.Bind(i, b.points, max(1, b.stride))
		}
		t.bound = true
	}
	t.weights = append(append(t.weights[:0], weights...), direction...)
	t.system.Residuals(t.weights, rows)
}
