package train

import (
	"context"
	"math"
	"reflect"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/engine/ranks"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/nvidia"
	"github.com/gridless-pde/gridless/internal/optimize"
	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
	"github.com/gridless-pde/gridless/internal/team"
)

// trainer is a State with what has been compiled from it.
type trainer struct {
	State
	ctx     context.Context
	plan    *plan.Plan
	options Options
	workers *team.Team
	gpu     *nvidia.Device // nil on the CPU
	group   *ranks.Group   // nil for one process
	// fast has the plan's precision. Exact is float64, and judges the result.
	fast, exact engine.Engine
	final       []float64 // the annealed constants' values in the problem

	formulation   *plan.Formulation
	programs      []*compile.Program
	system        engine.System
	sampler       *sampler
	newton        *optimize.GaussNewton
	estimator     *estimator
	fitter        *fitter // nil without data
	sgd           optimize.SGD
	descent       engine.Descent
	gradient      []float64
	slots         []float64
	recollections map[recalled]*recollection

	// halted is set once the engines have been told to drop their work.
	halted  atomic.Bool
	history history
	keeper  keeper
	// pace is how long a step has taken lately, as of lastSeconds. It only ever stops a run.
	pace, lastSeconds float64
}

// Streams of random numbers.
const (
	weightStream = iota
	pointStream
	sketchStream
	meanStream
	probeStream
)

func newTrainer(ctx context.Context, pl *plan.Plan, options Options) (*trainer, error) {
	if options.Start.IsZero() {
		options.Start = time.Now()
	}
	t := &trainer{ctx: ctx, plan: pl, options: options}
	if err := t.openEngines(); err != nil {
		return nil, err
	}
	t.history = newHistory(len(pl.Problem.Annealed))
	t.start()
	return t, nil
}

// begin starts to train a network for a setting, from the given weights or else random ones.
func (t *trainer) begin(setting plan.Setting, weights []float64) {
	t.Setting, t.Loss, t.Points = setting, math.Inf(1), nil
	t.Damping, t.Memory, t.Trend = 0, optimize.Memory{}, Trend{Start: t.Step}
	t.Estimate.reset()
	t.Fitting = Fitting{}
	t.compile()
	if t.Weights = slices.Clone(weights); len(weights) != t.formulation.Ansatz.Weights {
		if t.Weights = t.initialWeights(); t.plan.Modes != nil {
			t.imitateModes()
		}
	}
	t.Walk = newWalk(t.formulation.Annealed)
	t.moveTo(t.Walk.Position)
	t.Best.set(&t.Snapshot)
}

func (t *trainer) initialWeights() []float64 {
	return t.keepFrozen(t.formulation.InitialWeights(t.key(weightStream).Child(t.Draws)))
}

func (t *trainer) key(stream int) sample.Key {
	return sample.Key(t.plan.Problem.Train.Seed).Child(stream)
}

const largeMatrixWeights = 2000

// compile prepares all that depends on the setting.
func (t *trainer) compile() {
	f, hadLargeMatrix := t.formulate(t.Setting), t.newton != nil && len(t.gradient) > largeMatrixWeights
	t.formulation, t.programs, t.newton, t.estimator = f, nil, nil, nil
	if hadLargeMatrix {
		debug.FreeOSMemory() // or else the old matrix and the new one would both count against the machine
	}
	for _, term := range f.Terms {
		t.programs = append(t.programs, compile.Differentiable(f.Ansatz, term.Rows))
	}
	t.compileData()
	t.system = t.withDecay(t.withoutFrozen(t.fast.NewSystem(f.Ansatz.Weights, t.programs...)))
	t.gradient = make([]float64, f.Ansatz.Weights)
	if t.final = problem.FinalValues(f.Annealed); len(t.Annealed) != len(t.final) {
		t.Annealed = slices.Clone(t.final)
	}
	if t.Points == nil {
		t.Points, t.Cells = make([][]float64, len(f.Terms)), make([]sample.Cells, len(f.Terms))
	}
	t.sampler = t.newSampler()
	t.setSlots()
}

func (t *trainer) setSlots() { t.useSlots(t.formulation.Slots(t.slots, t.Annealed)) }

func (t *trainer) useSlots(slots []float64) {
	t.slots = slots
	t.fast.SetSlots(slots)
	t.exact.SetSlots(slots)
}

// restore goes back to a snapshot of the present window.
func (t *trainer) restore(s *Snapshot) {
	same := reflect.DeepEqual(s.Setting, t.Setting)
	t.Snapshot.set(s)
	t.Damping, t.Memory, t.Trend.Mark = 0, optimize.Memory{}, 0
	if !same {
		t.compile()
	}
	t.setSlots()
}

// consider notes the loss of the present weights, and keeps them if they are the
// best. Losses at other values of the annealed constants do not compare.
func (t *trainer) consider(loss float64) {
	t.Loss = loss
	if t.Restarts > 0 && t.Walk.Position < 1 && slices.Equal(t.Best.Annealed, t.final) {
		return // an earlier start got further
	}
	if loss < t.Best.Loss || num.Finite(loss) && !slices.Equal(t.Annealed, t.Best.Annealed) {
		t.Best.set(&t.Snapshot)
	}
}
