package train

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/optimize"
	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/sample"
	"github.com/gridless-pde/gridless/internal/team"
)

// Options are the choices of a run that do not change its result.
type Options struct {
	// Threads is the number of workers; 0 uses all cores.
	Threads int
	// Start is when the time budget began to run; the zero value is now.
	Start time.Time
	// Progress, if not nil, is called after every step. It must not keep the slice in its argument.
	Progress func(Progress)
}

// Solve trains a network for the plan. Cancelling the context ends the run with the best model so far.
func Solve(ctx context.Context, pl *plan.Plan, options Options) (*Outcome, error) {
	t, err := newTrainer(ctx, pl, options)
	if err != nil {
		return nil, err
	}
	defer t.workers.Close()
	advance := t.advanceStages
	if pl.Automatic() {
		advance = t.advanceAutomatically
	}
	end := running
	for end == running {
		if end = t.spent(); end == running {
			end = advance()
		}
	}
	return t.conclude(end), nil
}

// trainer is a State with what has been compiled from it.
type trainer struct {
	State
	ctx     context.Context
	plan    *plan.Plan
	options Options
	workers *team.Team
	// fast has the plan's precision. Exact is float64, and judges the result.
	fast, exact engine.Engine
	final       []float64 // the annealed constants' values in the problem

	formulation *plan.Formulation
	programs    []*compile.Program
	system      engine.System
	sampler     *sampler
	newton      *optimize.GaussNewton
	estimator   *estimator
	gradient    []float64
	slots       []float64

	estimate estimate // the latest
	history  history
}

// Streams of random numbers.
const (
	weightStream = iota
	pointStream
)

func newTrainer(ctx context.Context, pl *plan.Plan, options Options) (*trainer, error) {
	isa, err := cpu.ChooseISA()
	if err != nil {
		return nil, err
	}
	if options.Start.IsZero() {
		options.Start = time.Now()
	}
	t := &trainer{ctx: ctx, plan: pl, options: options, workers: team.New(options.Threads)}
	t.exact = cpu.New[float64](t.workers, isa)
	if t.fast = t.exact; pl.Single {
		t.fast = cpu.New[float32](t.workers, isa)
	}
	for _, a := range pl.Annealed {
		t.Annealed, t.final = append(t.Annealed, a.From), append(t.final, a.Value)
	}
	t.Setting, t.Loss, t.Walk = pl.Start, math.Inf(1), newWalk(pl)
	t.history = newHistory(len(pl.Problem.Annealed))
	t.compile()
	t.Weights = t.formulation.InitialWeights(t.key(weightStream))
	t.Best.set(&t.Snapshot)
	return t, nil
}

func (t *trainer) key(stream int) sample.Key {
	return sample.Key(t.plan.Problem.Train.Seed).Child(stream)
}

// compile prepares all that depends on the setting.
func (t *trainer) compile() {
	f := t.plan.Formulate(t.Setting)
	t.formulation, t.programs, t.newton, t.estimator = f, nil, nil, nil
	for _, term := range f.Terms {
		t.programs = append(t.programs, compile.Differentiable(f.Ansatz, term.Rows))
	}
	t.system = t.fast.NewSystem(f.Ansatz.Weights, t.programs...)
	t.sampler = newSampler(f, t.final)
	t.gradient = make([]float64, f.Ansatz.Weights)
	if t.Points == nil {
		t.Points, t.Cells = make([][]float64, len(f.Terms)), make([]sample.Cells, len(f.Terms))
	}
	t.setSlots(t.Annealed)
}

func (t *trainer) setSlots(annealed []float64) {
	t.slots = t.formulation.Slots(t.slots, annealed)
	t.fast.SetSlots(t.slots)
	t.exact.SetSlots(t.slots)
}

// restore goes back to a snapshot.
func (t *trainer) restore(s *Snapshot) {
	resized := len(s.Weights) != len(t.Weights)
	t.Snapshot.set(s)
	t.Damping, t.Memory, t.Trend = 0, optimize.Memory{}, Trend{}
	if resized {
		t.compile()
	}
	t.setSlots(t.Annealed)
}

func (t *trainer) nextDraw() sample.Key {
	t.Draws++
	return t.key(pointStream).Child(t.Draws)
}

// redraw replaces the points as the problem asks. It returns the loss on an adaptive draw's candidates, or else NaN.
func (t *trainer) redraw() float64 {
	loss := math.NaN()
	if sampling := t.plan.Problem.Train.Sampling; sampling == "uniform" || sampling == "sobol" {
		t.sampler.drawEvenly(t.Points, t.nextDraw(), sampling == "sobol")
	} else {
		loss = t.sampler.drawAdaptively(t, 1, t.nextDraw())
	}
	t.bind(t.system)
	return loss
}

// isDrawDue reports whether the step after the given number needs new points, if they last for some steps.
func (t *trainer) isDrawDue(steps, lifetime int) bool {
	return steps%lifetime == 0 || t.plan.Problem.Train.Sampling == "uniform"
}

func (t *trainer) bind(system engine.System) {
	for i, points := range t.Points {
		system.Bind(i, points, t.sampler.stride)
	}
}

func (t *trainer) gaussNewton() *optimize.GaussNewton {
	if t.newton == nil {
		t.newton = optimize.NewGaussNewton(t.system, optimize.NewPrimal(t.fast, t.system, len(t.Weights)), len(t.Weights))
	}
	return t.newton
}

// consider notes the loss of the present weights, and keeps them if they are the
// best. Losses at other values of the annealed constants do not compare.
func (t *trainer) consider(loss float64) {
	t.Loss = loss
	if loss < t.Best.Loss || loss < math.Inf(1) && !slices.Equal(t.Annealed, t.Best.Annealed) {
		t.Best.set(&t.Snapshot)
	}
}

// spent reports whether a budget or the user ends the run.
func (t *trainer) spent() ending {
	switch steps := t.plan.Problem.Train.Steps; {
	case t.ctx.Err() != nil:
		return interrupted
	case steps > 0 && t.Step >= steps:
		return outOfSteps
	case t.seconds() >= t.plan.Seconds:
		return outOfTime
	}
	return running
}

func (t *trainer) seconds() float64 { return time.Since(t.options.Start).Seconds() }

// stepped counts a step, and reports it.
func (t *trainer) stepped(optimizer string, loss float64) {
	t.Step++
	p := Progress{
		Step: t.Step, Seconds: t.seconds(), Optimizer: optimizer, Weights: len(t.Weights), Loss: loss,
		Estimate: t.estimate.worst(), Annealed: t.Annealed[:len(t.plan.Problem.Annealed)],
	}
	p.Done = t.done(p)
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
		done = max(done, digits)
	}
	return min(done, 1)
}

func (t *trainer) model() *model.Model {
	p := t.plan.Problem
	piece := model.Piece{Ansatz: t.formulation.Resolved(t.Annealed), Weights: slices.Clone(t.Weights)}
	return &model.Model{Title: p.Title, Names: p.Names, Pieces: []model.Piece{piece}}
}
