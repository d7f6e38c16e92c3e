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
	"github.com/gridless-pde/gridless/internal/nvidia"
	"github.com/gridless-pde/gridless/internal/optimize"
	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/sample"
	"github.com/gridless-pde/gridless/internal/team"
)

// Options say where and how a run is done.
type Options struct {
	// Threads is the number of workers; 0 uses all cores.
	Threads int
	// GPU trains on the first NVIDIA GPU, which rounds differently.
	GPU bool
	// World, unless it is nil, shares the points among processes that all call Solve alike. It rules out the GPU.
	World ranks.World
	// Start is when the time budget began to run; the zero value is now.
	Start time.Time
	// Progress, if not nil, is called after every step. It must not keep the slice in its argument.
	Progress func(Progress)
	// Keep, if not nil, is given the encoded Checkpoint every KeepEvery seconds and when training ends. It must not keep the slice.
	Keep      func([]byte)
	KeepEvery float64
	// Resume is a checkpoint that fits the plan, to go on from. Without one, the run starts from Warm, unless that is nil too.
	Resume *Checkpoint
	Warm   *Warm
}

// Solve trains a network for the plan. Cancelling the context ends the run with the best
// model so far. If the GPU fails after some steps, that model comes with the error.
func Solve(ctx context.Context, pl *plan.Plan, options Options) (*Outcome, error) {
	t, err := newTrainer(ctx, pl, options)
	if err != nil {
		return nil, err
	}
	defer t.close()
	release := t.haltWhenDue()
	advance := t.advanceStages
	if pl.Automatic() {
		advance = t.advanceAutomatically
	}
	end := running
	for end == running {
		end = t.spent()
		if t.keep(end != running); end == running {
			end = advance()
		}
	}
	t.handOver()
	if t.isHalted() && end != metTolerance || t.failure() != nil {
		end = t.spent() // whatever else the broken step seemed to show
	}
	end = t.settle(end)
	release()
	outcome := t.conclude(end)
	if t.confirmMinimum(outcome); pl.Modes != nil {
		t.restoreModes(outcome)
	}
	if t.failure() != nil && t.Step == 0 {
		outcome = nil
	}
	return outcome, t.failure()
}

// haltWhenDue breaks off even a long step when the user interrupts, or the budget
// of time is well past. It returns a function that lets the engines work again.
func (t *trainer) haltWhenDue() (release func()) {
	const leastGrace, graceShare, never = 1, 0.1, 1e9
	seconds := min(t.plan.Seconds+max(leastGrace, graceShare*t.plan.Seconds), never)
	due, cancel := context.WithDeadline(t.ctx, t.options.Start.Add(time.Duration(seconds*float64(time.Second))))
	done := make(chan struct{})
	interrupt := func(on bool) {
		t.halted.Store(on)
		t.fast.Interrupt(on)
		t.exact.Interrupt(on)
	}
	stop := context.AfterFunc(due, func() {
		interrupt(true)
		close(done)
	})
	return func() {
		if !stop() {
			<-done
			interrupt(false)
		}
		if t.group != nil {
			t.group.Disband()
		}
		cancel()
	}
}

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
	if t.final = plan.FinalValues(f.Annealed); len(t.Annealed) != len(t.final) {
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
	if loss < t.Best.Loss || loss < math.Inf(1) && !slices.Equal(t.Annealed, t.Best.Annealed) {
		t.Best.set(&t.Snapshot)
	}
}

// spent reports whether a budget or the user ends the run.
func (t *trainer) spent() ending {
	late, cancelled := t.seconds()+t.reserve() >= t.plan.Seconds, t.ctx.Err() != nil
	if t.group != nil {
		late, cancelled = t.group.Confer(late, t.Weights)
	}
	switch steps := t.plan.Problem.Train.Steps; {
	case cancelled || t.failure() != nil:
		return interrupted
	case steps > 0 && t.Step >= steps:
		return outOfSteps
	case late:
		return outOfTime
	}
	return running
}

func (t *trainer) seconds() float64 { return time.Since(t.options.Start).Seconds() }

// stepped counts a step, and reports it.
func (t *trainer) stepped(optimizer string, loss float64) {
	if t.isBrokenOff() {
		return
	}
	t.Step++
	p := Progress{
		Step: t.Step, Seconds: t.seconds(), Optimizer: optimizer, Weights: len(t.Weights), Loss: loss,
		Estimate: t.Estimate.worst(), Annealed: t.Annealed[:len(t.plan.Problem.Annealed)],
	}
	t.pace += (p.Seconds - t.lastSeconds - t.pace) / 4
	t.lastSeconds, p.Done = p.Seconds, t.done(p)
	t.history.record(p)
	if t.options.Progress != nil {
		t.options.Progress(p)
	}
}

// done guesses how much of the run is over, from whichever end is nearest.
func (t *trainer) done(p Progress) float64 {
	done := p.Seconds / t.plan.Seconds
	for _, steps := range [...]int{t.plan.Problem.Train.Steps, t.stagedSteps()} {
		if steps > 0 {
			done = max(done, float64(p.Step)/float64(steps))
		}
	}
	if t.plan.Automatic() {
		digits := 0.0
		if p.Estimate < 1 {
			digits = min(1, math.Log(p.Estimate)/math.Log(min(t.plan.Tolerance, 0.5)))
		}
		if len(t.Annealed) > 0 {
			digits = t.Walk.Position * (3 + digits) / 4
		}
		if w := t.Setting.Window; t.isMarching() {
			digits = math.Abs(w.Start-t.plan.Horizon.Start)/t.plan.Horizon.Length() + digits*t.windowShare()
		}
		done = max(done, digits)
	}
	return min(done, 1)
}
