package train

import (
	"context"
	"time"

	"github.com/gridless-pde/gridless/internal/engine/ranks"
	"github.com/gridless-pde/gridless/internal/plan"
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
