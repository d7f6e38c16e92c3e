package cpu

import (
	"cmp"
	"runtime"
	"slices"
	"sync"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/kernel"
)

// Evaluator runs a program forward in float64, with fixed weights and no slots,
// on its caller's goroutine. It is safe for concurrent use, and allocates only
// when more goroutines use it at once than ever before.
type Evaluator struct {
	routine *routine[float64]
	// single is quicker for one point. It may be nil.
	single  func() *routine[float64]
	weights []float64

	mutex sync.Mutex
	idle  []*tile[float64]
}

// NewEvaluator prepares a program. It keeps the weights.
func NewEvaluator(p *compile.Program, weights []float64, isa kernel.ISA) *Evaluator {
	r := newRoutine[float64](p, isa)
	for _, sums := range r.shared {
		evaluateShared(sums, weights, isa)
	}
	e := &Evaluator{routine: r, weights: weights, idle: make([]*tile[float64], 0, runtime.GOMAXPROCS(0))}
	e.single = sync.OnceValue(func() *routine[float64] { return newSingleRoutine(e.Settled(), weights, isa) })
	return e
}

// Eval stores the value of each formula, point after point. A point is a run of stride numbers.
func (e *Evaluator) Eval(values, points []float64, stride int) {
	r, t := e.routine, e.take()
	if len(points) == stride {
		r = cmp.Or(e.single(), r)
	}
	r.fit(t)
	for len(points) > 0 {
		count := min(r.lanes, len(points)/stride)
		r.load(t, points[:count*stride], stride, nil)
		t.run(r.forward)
		for formula, offset := range r.rows {
			for lane, value := range t.wide[offset:][:count] {
				values[lane*len(r.rows)+formula] = value
			}
		}
		values, points = values[count*len(r.rows):], points[count*stride:]
	}
	e.mutex.Lock()
	e.idle = append(e.idle, t)
	e.mutex.Unlock()
}

func (e *Evaluator) take() *tile[float64] {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if last := len(e.idle) - 1; last >= 0 {
		t := e.idle[last]
		e.idle = e.idle[:last]
		return t
	}
	t := &tile[float64]{weights: e.weights}
	if len(e.routine.bodies) > 0 {
		t.memo = make(map[memoKey]float64, memoSize)
	}
	return t
}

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

// Nodes is that of the evaluator's program.
func (e *Evaluator) Nodes(points float64) float64 { return e.routine.program.Nodes(points) }
