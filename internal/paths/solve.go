package paths

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/optimize"
	"github.com/gridless-pde/gridless/internal/train"
)

// State is a run between two steps. It is plain data, and a checkpoint is its gob.
type State struct {
	Weights    []float64
	Optimizer  optimize.SOAP
	Regression Regression
	// FirstLoss is that of the first weights, and Setbacks counts the rounds that went astray.
	Loss, FirstLoss float64
	Setbacks        int
	// RoundStep counts the steps of the present round, and Idle the rounds since the estimate last fell.
	Step, Round, RoundStep, Idle int
	Strides                      int
	Best                         Verdict
	History                      []train.Progress
	Seconds                      float64
}

// Decode reads a checkpoint of this plan's problem.
func (pl *Plan) Decode(encoded []byte) (*State, error) {
	s := new(State)
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(s); err != nil || len(s.Weights) != pl.ansatz.Weights || s.Strides < 1 {
		return nil, errors.New("its content is not that of this version of Gridless")
	}
	return s, nil
}

// Solve trains from a state, or from the start if that is nil. Of the options it uses neither GPU, Resume nor Warm.
func Solve(ctx context.Context, pl *Plan, options train.Options, from *State) *Outcome {
	t := newTrainer(ctx, pl, options, from)
	defer t.team.Close()
	stop := t.run()
	t.keep()
	best := t.Best
	if t.RoundStep > 0 && !t.hasConverged(&best) && !t.halted() {
		if last := t.judge(t.stream(judgingStream).Child(-1), 0); last.exists() && (!best.exists() || last.relative() < best.relative()) {
			best = last
		}
	}
	return t.conclude(&best, stop)
}

func (t *trainer) hasConverged(v *Verdict) bool { return v.exists() && v.relative() < t.tolerance }

// run trains and judges until it has to stop, and says why.
func (t *trainer) run() (stop string) {
	const patience, mostSetbacks = 3, 5
	budget := t.Problem.Train.Steps
	if budget == 0 {
		budget = math.MaxInt
	}
	for {
		switch {
		case t.ctx.Err() != nil:
			return "interrupted"
		case t.Best.exists() && t.Best.relative() < t.target():
			return ""
		case t.Setbacks > mostSetbacks:
			return "training diverged at every rate; check that the solution stays finite over this range of time"
		case t.Idle >= patience:
			return "training has stalled; try a wider network, or a larger tolerance"
		case t.elapsed() >= t.seconds:
			return fmt.Sprintf("the budget of %g seconds is spent; try a longer one", t.seconds)
		case t.RoundStep > 0 && !(t.Loss < explosion*max(1, t.FirstLoss)):
			t.retreat()
		case t.RoundStep >= t.roundSteps():
			t.endRound()
		case t.Step >= budget:
			return fmt.Sprintf("the budget of %d steps is spent; try a larger one", budget)
		default:
			t.advance(t.roundSteps() - t.RoundStep)
		}
		if t.elapsed() >= t.nextKeepSeconds {
			t.keep()
		}
	}
}

// endRound judges with about as much work as the round took, and halves the time step if that holds the error up.
func (t *trainer) endRound() {
	const gain, steppingShare, mostToCalm = 0.9, 0.3, 128
	tilesPerProbe := 4 * t.updatesPerBatch()
	if t.galerkin && t.goal == nil {
		tilesPerProbe = 16
	}
	v := t.judge(t.stream(judgingStream).Child(t.Round), t.roundSteps()*t.roundTiles()/tilesPerProbe)
	if t.halted() {
		return
	}
	if v.exists() && v.relative() > astray && t.Loss > t.FirstLoss {
		t.retreat()
		return
	}
	if t.Idle++; v.exists() && (!t.Best.exists() || v.relative() < t.Best.relative()) {
		if !t.Best.exists() || v.relative() < gain*t.Best.relative() {
			t.Idle = 0
		}
		t.Best = v
	}
	tooLong := !v.exists() || v.Stepping > steppingShare*max(t.target()*v.Scale, v.Error/2)
	if tooLong && t.Strides < mostStrides || v.Jittery && t.Strides < mostToCalm {
		t.Strides *= 2
	}
	t.Round, t.RoundStep = t.Round+1, 0
	t.report(true)
}

// A round has gone astray once its loss explodes, or if it ends with a large error and a higher loss than training began with.
const explosion, astray = 1e3, 0.1

// retreat begins the round again from the best weights, with a lower rate and shorter time steps.
func (t *trainer) retreat() {
	if t.Weights = slices.Clone(t.Best.Weights); t.Weights == nil {
		t.Weights = t.initialWeights(t.stream(weightStream))
	}
	t.Optimizer, t.Regression = t.newOptimizer(), Regression{}
	t.Setbacks, t.RoundStep, t.Strides = t.Setbacks+1, 0, min(2*t.Strides, mostStrides)
}

func (t *trainer) keep() {
	if t.nextKeepSeconds = t.elapsed() + t.options.KeepEvery; t.options.Keep == nil {
		return
	}
	t.Seconds = t.earlier + t.elapsed()
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(&t.State); err != nil {
		panic(err) // State is plain data, and a buffer takes all
	}
	t.options.Keep(encoded.Bytes())
}
