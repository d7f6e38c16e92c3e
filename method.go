package gridless

import (
	"context"
	"fmt"
	"time"

	"github.com/gridless-pde/gridless/internal/machine"
	"github.com/gridless-pde/gridless/internal/paths"
	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/train"
)

// method is a problem that has been planned for one way of solving it.
type method interface {
	Summary() plan.Summary
	// planned returns the problem with the run's options.
	planned() *problem.Problem
	// prepare takes what the run starts from out of the options, and resume out of a checkpoint. That returns the seconds taken so far.
	prepare(o Options) error
	resume(state []byte, freeze int) (seconds float64, err error)
	// solve returns a result unless nothing was trained. A failure leaves the result usable, and an error does not.
	solve(ctx context.Context, p *Problem, options train.Options, elapsed func() time.Duration) (r *Result, failure, err error)
}

// collocation is the usual method: residuals at points that cover a bounded domain.
type collocation struct {
	*plan.Plan
	warm       *train.Warm
	checkpoint *train.Checkpoint
}

func (c *collocation) planned() *problem.Problem { return c.Problem }

func (c *collocation) prepare(o Options) (err error) {
	if len(c.Collapses) > 0 {
		return c.Collapses
	}
	c.warm, err = warmStart(c.Plan, o)
	return err
}

func (c *collocation) resume(state []byte, freeze int) (seconds float64, err error) {
	if c.checkpoint, err = decodeFor(c.Plan, freeze, state); err != nil {
		return 0, err
	}
	return c.checkpoint.Seconds, nil
}

func (c *collocation) solve(ctx context.Context, p *Problem, options train.Options, elapsed func() time.Duration) (r *Result, failure, err error) {
	options.Warm, options.Resume = c.warm, c.checkpoint
	outcome, failure := train.Solve(ctx, c.Plan, options)
	if outcome != nil {
		r, err = newResult(p, c.Floating, outcome, elapsed())
	}
	return r, failure, err
}

// alongPaths is the backward SDE method or Deep Galerkin.
type alongPaths struct {
	*paths.Plan
	state *paths.State
}

func (a *alongPaths) planned() *problem.Problem { return a.Problem }

func (a *alongPaths) prepare(o Options) error {
	if o.From != nil || o.Freeze > 0 {
		return mistake("%s cannot start from another model yet; leave out --from and --freeze", a.Method())
	}
	return nil
}

func (a *alongPaths) resume(state []byte, _ int) (seconds float64, err error) {
	if a.state, err = a.Decode(state); err != nil {
		return 0, err
	}
	return a.state.Seconds, nil
}

func (a *alongPaths) solve(ctx context.Context, _ *Problem, options train.Options, elapsed func() time.Duration) (r *Result, failure, err error) {
	outcome := paths.Solve(ctx, a.Plan, options, a.state)
	scored := *a.Problem
	scored.References = a.References()
	r, err = newResult(&Problem{&scored}, nil, &outcome.Outcome, elapsed())
	r.Problem = &Problem{a.Problem}
	for name, output := range r.Outputs {
		output.Error = outcome.ErrorOf(name)
		r.Outputs[name] = output
	}
	return r, nil, err
}

// chooseMethod plans a problem that has the run's options.
func chooseMethod(p *problem.Problem, o Options) (method, error) {
	const bytesPerAxis = 60_000
	if bytes := bytesPerAxis * int64(len(p.Axes)); bytes > machine.Memory() {
		return nil, problem.Mistakes{p.MistakeAt(p.Keys["domain"], "planning would need "+machine.Shortage(bytes), "use fewer dimensions")}
	}
	switch along, err := paths.New(p); {
	case err != nil:
		return nil, err
	case along != nil && o.Device != "cuda":
		return &alongPaths{Plan: along}, nil
	case along != nil && along.IsRequired():
		return nil, mistake("the GPU engine cannot run %s yet; use --device cpu", along.Method())
	}
	planned, err := plan.New(p)
	if err != nil {
		return nil, err
	}
	return &collocation{Plan: planned}, nil
}

// warmStart returns what the run takes from Options.From, or nil.
func warmStart(planned *plan.Plan, o Options) (*train.Warm, error) {
	if o.From == nil {
		return nil, nil
	}
	warm, err := train.NewWarm(planned, o.From.inner, o.Freeze)
	if err != nil {
		return nil, mistake("cannot start from that model: %w", err)
	}
	return warm, nil
}

func decodeFor(planned *plan.Plan, freeze int, state []byte) (*train.Checkpoint, error) {
	checkpoint, err := train.DecodeCheckpoint(state)
	if err != nil {
		return nil, err
	}
	if frozen := checkpoint.State.Warm.Frozen; freeze != 0 && freeze != frozen {
		return nil, fmt.Errorf("--freeze was %d and is now %d", frozen, freeze)
	}
	return checkpoint, checkpoint.Fit(planned)
}
