package train

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/plan"
)

// Checkpoint is a run between two steps. It is stored as a gob, so a new field of State needs no further code.
type Checkpoint struct {
	State State
	// History and Spacing are those of the run's history, and Seconds is how long the run has taken.
	History []Progress
	Spacing int
	Seconds float64
	// Final holds the values at which the annealed constants were to end.
	Final []float64
}

// DecodeCheckpoint reads what Options.Keep was given.
func DecodeCheckpoint(encoded []byte) (*Checkpoint, error) {
	c := new(Checkpoint)
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(c); err != nil {
		return nil, fmt.Errorf("its content is not that of this version of Gridless (%w)", err)
	}
	return c, nil
}

// Fit checks that a plan for the checkpoint's own problem lays the run out as before. Another tolerance can change that.
func (c *Checkpoint) Fit(pl *plan.Plan) error {
	s := &c.State
	f := s.Warm.plan(pl).Formulate(s.Setting)
	fits := f.Ansatz.Weights == len(s.Weights) && len(f.Annealed) == len(s.Annealed) && len(f.Terms) == len(s.Points)
	for i, term := range f.Terms {
		fits = fits && len(s.Points[i])%f.Stride(term) == 0
	}
	if !fits {
		return errors.New("this tolerance, or this version of Gridless, calls for another network or loss than it has")
	}
	return nil
}

// keeper holds the latest moment of a run from which it can go on. An interruption breaks
// a step off and spoils the state, so the run then goes on from there, and repeats a few steps.
type keeper struct {
	encoded bytes.Buffer
	// nextStep is when to note the state again, and nextSeconds when to hand it over.
	nextStep    int
	nextSeconds float64
}

// keep is called between steps. Last says that no further one will begin.
func (t *trainer) keep(last bool) {
	k := &t.keeper
	if t.options.Keep == nil || t.isBrokenOff() {
		return
	}
	stepDue, timeDue := t.Step >= k.nextStep, !last && t.seconds() >= k.nextSeconds
	if stepDue || timeDue || last {
		t.encode()
	}
	if stepDue {
		k.nextStep = t.Step + t.stepsBetweenNotes()
	}
	if timeDue {
		t.handOver()
	}
}

func (t *trainer) encode() {
	h := &t.history
	t.keeper.encoded.Reset()
	if err := gob.NewEncoder(&t.keeper.encoded).Encode(&Checkpoint{t.State, h.entries, h.spacing, h.earlier + t.seconds(), t.final}); err != nil {
		panic(err) // State is plain data, and a buffer takes all
	}
}

// stepsBetweenNotes spends about a hundredth of the work on noting the state.
func (t *trainer) stepsBetweenNotes() int {
	const gpuSpeedup, mostSteps = 200, 1e6
	workPerByte := 1e4
	if t.gpu != nil {
		workPerByte *= gpuSpeedup
	}
	work := t.gradientWork()
	if t.plan.Automatic() || t.newton != nil {
		work = t.normalWork(t.formulation.Rows())
	}
	return 1 + int(min(workPerByte*float64(t.keeper.encoded.Len())/max(work, 1), mostSteps))
}

func (t *trainer) handOver() {
	if t.keeper.encoded.Len() > 0 {
		t.options.Keep(t.keeper.encoded.Bytes())
		t.keeper.nextSeconds = t.seconds() + t.options.KeepEvery
	}
}

// start takes up a checkpoint, or else begins from another run's weights or from random ones.
func (t *trainer) start() {
	switch o := t.options; {
	case o.Resume != nil:
		t.resumeFrom(o.Resume)
	case o.Warm != nil:
		t.beginWarm(o.Warm)
	default:
		t.begin(t.plan.Start, nil)
	}
	t.keeper.nextSeconds = t.options.KeepEvery
	t.keep(false)
}

func (t *trainer) resumeFrom(c *Checkpoint) {
	t.State, t.plan = c.State, c.State.Warm.plan(t.plan)
	t.history.spacing, t.history.earlier = c.Spacing, c.Seconds
	for _, p := range c.History {
		t.history.add(p)
	}
	t.compile()
	if t.Draws > 0 {
		t.bindAll(t.system)
	}
	// Another tolerance moves the end of a walk, such as that of a vanishing viscosity.
	if t.plan.Automatic() && !slices.Equal(c.Final, t.final) {
		t.Walk = newWalk(t.formulation.Annealed)
		t.moveTo(positionOf(t.formulation.Annealed, t.Annealed))
	}
}
