package engine

import "github.com/gridless-pde/gridless/internal/compile"

// Tangent gives a System its Pushforward, by a second system whose rows are Jv. That is compiled when first needed.
type Tangent struct {
	engine   Engine
	programs []*compile.Program
	bindings []binding
	system   System
	weights  []float64 // and then the direction
}

type binding struct {
	points []float64
	stride int
	stale  bool
}

// NewTangent prepares for a system of the engine.
func NewTangent(e Engine, programs []*compile.Program) Tangent {
	return Tangent{engine: e, programs: programs, bindings: make([]binding, len(programs))}
}

// Bind must follow each Bind of the system.
func (t *Tangent) Bind(program int, points []float64, stride int) {
	t.bindings[program] = binding{points, stride, true}
}

// Pushforward implements that of System.
func (t *Tangent) Pushforward(weights, direction, rows []float64) {
	if t.system == nil {
		var programs []*compile.Program
		for _, p := range t.programs {
			programs = append(programs, compile.Tangent(p, len(weights)))
		}
		t.system = t.engine.NewSystem(2*len(weights), programs...)
	}
	for i, b := range t.bindings {
		if b.stale {
			t.system.Bind(i, b.points, b.stride)
			t.bindings[i].stale = false
		}
	}
	t.weights = append(append(t.weights[:0], weights...), direction...)
	t.system.Residuals(t.weights, rows)
}
