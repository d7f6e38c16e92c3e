package paths

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/internal/model"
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

// Outcome is what a run leaves. With a goal, the estimate of the unknown is that of the goal.
type Outcome struct {
	train.Outcome
	plan   *Plan
	anchor *Anchor
}

// ErrorOf returns the estimated error of an expression, or nil unless that is a function of the value which Monte Carlo has corrected.
func (o *Outcome) ErrorOf(expression string) *float64 {
	f, point := o.plan.readPointFunction(expression)
	if o.anchor == nil || f == nil || !slices.Equal(point, o.plan.origin) {
		return nil
	}
	_, slope := f.at(o.anchor.Value)
	return new(math.Abs(slope) * o.anchor.error())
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

func (t *trainer) conclude(v *Verdict, stop string) *Outcome {
	p, weights := t.Problem, t.Weights
	o := &Outcome{Outcome: train.Outcome{Status: train.Unconverged, Steps: t.Step, Weights: len(weights), History: t.History}, plan: t.Plan}
	reason := []string{stop, "there is no estimate of the error"}
	if v.exists() {
		weights, o.Estimate, o.Distances = v.Weights, []float64{v.relative()}, []float64{v.Error}
		reason[1] = fmt.Sprintf("the estimated error %.2g is above the tolerance %g", v.relative(), t.tolerance)
		if t.hasConverged(v) {
			o.Status, reason = train.Converged, []string{strings.Replace(reason[1], "above", "below", 1)}
		}
		if reason = append(reason, t.coverage()); v.Scale == t.size {
			reason = append(reason, fmt.Sprintf("that is about zero or constant, so the error is relative to the expected size %.3g", t.size))
		}
		if t.isAnchored() {
			reason, o.anchor = append(reason, t.describeOrigin(v)), &v.Origin
		}
		if t.goal != nil {
			o.Goal = max(v.relative(), math.SmallestNonzeroFloat64)
		}
		if v.Breach > t.tolerance*v.Scale {
			reason = append(reason, "the solution passes the bounds of "+p.Unknowns[0].Name+"; remove them, or state an obstacle as a condition at domain")
		} else if !t.hasConverged(v) && t.goal == nil && t.isUnbounded() {
			reason = append(reason, "if one value is all that matters, name it as train.goal")
		}
	} else {
		v = &Verdict{}
	}
	if t.ctx.Err() != nil && !t.hasConverged(v) {
		o.Status = train.Interrupted
	}
	o.Reason = strings.Join(reason, "; ")
	o.Model = &model.Model{Title: p.Title, Names: p.Names, Pieces: []model.Piece{{Ansatz: t.resolved(v.Origin.Correction), Weights: weights}}}
	return o
}

func (t *trainer) describeOrigin(v *Verdict) string {
	a, place := v.Origin, "the goal's point"
	if t.goal == nil {
		place = fmt.Sprintf("around and t = %g", t.origin[t.Time])
	}
	text := fmt.Sprintf("at %s, %d paths of %d steps give %s = %.7g ± %.2g (sampling %.2g, time step %.2g, network %.2g)",
		place, a.Paths, 2*v.Strides, t.Problem.Unknowns[0].Name, a.Value, a.error(), a.Sampling, a.Stepping, a.Network)
	if t.Obstacle != nil {
		text += fmt.Sprintf(", and the dual bound is %.5g", a.Dual)
	}
	return text
}
