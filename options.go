package gridless

import (
	"cmp"
	"io"
	"math"
	"time"

	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/train"
)

// MaxThreads is the most threads that a run may ask for.
const MaxThreads = 1024

// Options steers a run. The zero value solves the problem as its file says, on all cores, and writes nothing.
type Options struct {
	// Tolerance, Seconds, Steps and Seed replace the keys of train, unless they are 0.
	Tolerance, Seconds float64
	Steps              int
	Seed               uint64
	// Threads is at most MaxThreads; 0 uses all cores. It does not change the result.
	Threads int
	// Device is "cpu", which is the default, or "cuda" for the first NVIDIA GPU.
	Device string
	// Cluster, unless it is nil, shares the points among its ranks, each of which calls Solve with the same problem and options.
	// Rank 0 alone reports progress and writes, and its result is the run's. Threads then counts those of one rank.
	Cluster *Cluster
	// Start is when the budget of seconds began; by default, at the call of Solve.
	Start time.Time
	// Progress is called after every step, so it must be cheap. It must copy Annealed to keep it.
	Progress func(Progress)
	// Output names the run folder to write, if any.
	Output string
	// Plot draws the run folder's solution.png, and Report writes its report.html. Each is left
	// out if it is nil. Pass report.WritePNG and report.WriteHTML.
	Plot, Report func(io.Writer, *Result) error
	// CheckpointEvery is the seconds between the run folder's checkpoints; by default, 60.
	CheckpointEvery float64
	// Resume goes on from the checkpoint in Output, and ends with the bits of an unbroken run. Without one, the run begins anew.
	Resume bool
	// From is a model to start from, of this problem or a neighbouring one. Its first Freeze hidden layers stay as they are.
	From   *Model
	Freeze int
}

// Progress is the state of a run after a step.
type Progress struct {
	Step      int
	Seconds   float64
	Optimizer string
	Weights   int
	Loss      float64
	// Estimate is the latest estimated error of the worst unknown, or NaN.
	Estimate float64
	// Annealed holds the present value of each constant of Problem.Annealed.
	Annealed []float64
	// Done is a rough share of the run, from 0 to 1.
	Done float64
}

func (o Options) validate() error {
	usable := func(value float64) bool { return value >= 0 && !math.IsInf(value, 0) }
	switch {
	case !usable(o.Tolerance):
		return mistake("the tolerance cannot be %g; use a number above 0, such as 1e-3", o.Tolerance)
	case !usable(o.Seconds):
		return mistake("the budget cannot be %g seconds; use a number above 0", o.Seconds)
	case o.Steps < 0 || o.Steps > math.MaxInt32:
		return mistake("the budget cannot be %d steps; use a whole number from 1 to %d", o.Steps, math.MaxInt32)
	case o.Threads < 0 || o.Threads > MaxThreads:
		return mistake("cannot use %d threads; use 1 to %d, or 0 for all cores", o.Threads, MaxThreads)
	case !usable(o.CheckpointEvery):
		return mistake("checkpoints cannot be %g seconds apart; use a number above 0", o.CheckpointEvery)
	case o.Output == "" && (o.Resume || o.CheckpointEvery > 0):
		return mistake("checkpoints are kept in the run folder; name one as Output")
	case o.Freeze < 0:
		return mistake("cannot freeze %d layers; use a whole number from 0", o.Freeze)
	case o.Freeze > 0 && o.From == nil && !o.Resume:
		return mistake("--freeze keeps layers of another run; name that run with --from")
	case o.Device != "" && o.Device != "cpu" && o.Device != "cuda":
		return mistake("there is no device %q; use cpu or cuda", o.Device)
	}
	if _, err := cpu.ChooseISA(); err != nil {
		return inputError{err}
	}
	return nil
}

// training returns the part of the options that the trainer takes as it is.
func (o Options) training() train.Options {
	options := train.Options{Threads: o.Threads, GPU: o.usesGPU(), Start: o.Start}
	if o.Progress != nil {
		options.Progress = func(step train.Progress) { o.Progress(Progress(step)) }
	}
	return options
}

func (o Options) usesGPU() bool { return o.Device == "cuda" }

// plan applies the options to a copy of the problem.
func (p *Problem) plan(o Options) (method, error) {
	if err := o.validate(); err != nil {
		return nil, err
	}
	if e := p.inner.Using(expr.Mean); e != nil && o.usesGPU() {
		return nil, problem.Mistakes{p.inner.MistakeAt(e.Position,
			"the GPU engine cannot run integrals or fractional derivatives yet", "use --device cpu")}
	}
	changed := *p.inner
	// The GPU engine cannot look back on earlier windows, and so takes all of time at once.
	changed.Causal = changed.Causal && !o.usesGPU()
	t := &changed.Train
	t.Tolerance, t.Seconds = cmp.Or(o.Tolerance, t.Tolerance), cmp.Or(o.Seconds, t.Seconds)
	t.Steps, t.Seed = cmp.Or(o.Steps, t.Steps), cmp.Or(o.Seed, t.Seed)
	return chooseMethod(&changed, o)
}
