package cpu

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/expr"
)

// Settled returns a copy of the evaluator's program, with numbers for the integrals that are the same at every point.
func (e *Evaluator) Settled() *compile.Program { return e.settle(e.routine.program) }

func (e *Evaluator) settle(p *compile.Program) *compile.Program {
	settled := *p
	settled.Forward = slices.Clone(p.Forward)
	for i, step := range p.Forward {
		integral, ok := step.(*compile.Integral)
		if !ok {
			continue
		}
		if !integral.Shared {
			varying := *integral
			varying.Body = e.settle(integral.Body)
			settled.Forward[i] = &varying
			continue
		}
		shared, numbers := e.routine.shared, &compile.Formula{}
		for k, value := range shared[slices.IndexFunc(shared, func(s *sharedSums[float64]) bool { return s.Integral == integral })].values {
			numbers.Outputs = append(numbers.Outputs, compile.Binding{Node: expr.NewGraph().Const(value), Tensor: integral.To[k]})
		}
		settled.Forward[i] = numbers
	}
	return &settled
}
