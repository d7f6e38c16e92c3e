package paths

import (
	"context"
	"math"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/kernel"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/optimize"
	"github.com/gridless-pde/gridless/internal/sample"
	"github.com/gridless-pde/gridless/internal/team"
	"github.com/gridless-pde/gridless/internal/train"
)

const (
	// Training runs in rounds, each of which lowers the rate to 0 and is judged. Their work doubles: first by steps, then by tiles.
	firstSteps, longerRounds = 400, 3
	firstTiles, widerRounds  = 4, 4
	firstRate, rateDecay     = 0.03, 0.7
	setbackDecay             = 0.25
)

// trainer is one run.
type trainer struct {
	*Plan
	State
	ctx     context.Context
	options train.Options
	team    *team.Team
	engine  engine.Engine
	kernels *kernel.Set[float32]
	walkers []*walker
	// single is the weights as the walkers read them.
	single   []float32
	gradient []float64
	tiles    []tileWork
	// The job in hand, and its tasks as func values that are made once.
	key                      sample.Key
	update, updates          int
	simulateTask, learnTask  func(worker, tile int)
	earlier, nextKeepSeconds float64
}

// tileWork is what one tile of points leaves for an update.
type tileWork struct {
	batch
	gradient []float32
	loss     float64
}

// The streams of random numbers.
const weightStream, trainingStream, judgingStream = 0, 1, 2

func newTrainer(ctx context.Context, pl *Plan, options train.Options, from *State) *trainer {
	if options.Start.IsZero() {
		options.Start = time.Now()
	}
	t := &trainer{
		Plan: pl, ctx: ctx, options: options, team: team.New(options.Threads), kernels: kernel.For[float32](pl.isa),
		single: kernel.Aligned[float32](pl.ansatz.Weights), gradient: make([]float64, pl.ansatz.Weights), nextKeepSeconds: options.KeepEvery,
	}
	t.engine, t.simulateTask, t.learnTask = cpu.New[float64](t.team, pl.isa), t.simulateTile, t.learnTile
	for range t.team.Size() {
		t.walkers = append(t.walkers, pl.newWalker(t.single))
	}
	if from != nil {
		t.State, t.earlier = *from, from.Seconds
		return t
	}
	t.State = State{Weights: pl.initialWeights(t.stream(weightStream)), Strides: pl.strides, Optimizer: pl.newOptimizer()}
	return t
}

// newOptimizer forgets quickly, since the targets move with the network.
func (pl *Plan) newOptimizer() optimize.SOAP {
	const widestRotated = 128 // a wider side would make a step's cost grow with the cube of the dimension
	soap := optimize.SOAP{Widest: widestRotated, Forgetting: optimize.Forgetting{Mean: 0.1, Square: 0.01}}
	for _, b := range pl.ansatz.Blocks() {
		soap.Blocks = append(soap.Blocks, optimize.Block{Offset: b.Offset, Rows: b.Rows, Columns: b.Columns})
	}
	return soap
}

func (t *trainer) stream(which int) sample.Key { return sample.Key(t.Problem.Train.Seed).Child(which) }

func (t *trainer) elapsed() float64 { return time.Since(t.options.Start).Seconds() }

// halted reports whether even an estimate must be broken off.
func (t *trainer) halted() bool {
	const leastGrace, graceShare = 1, 0.05
	return t.ctx.Err() != nil || t.elapsed() > t.seconds+max(leastGrace, graceShare*t.seconds)
}

func (t *trainer) roundTiles() int {
	return firstTiles << min(max(0, t.Round-longerRounds), widerRounds)
}

func (t *trainer) roundSteps() int {
	const mostRounds = 24
	return firstSteps * firstTiles << min(t.Round, mostRounds) / t.roundTiles()
}

// rate rises over the first twentieth of a round, and falls to 0 at its end.
func (t *trainer) rate() float64 {
	const warming = 20
	share := (float64(t.RoundStep) + 0.5) / float64(t.roundSteps())
	return firstRate * math.Pow(rateDecay, float64(t.Round)) * math.Pow(setbackDecay, float64(t.Setbacks)) * min(warming*share, 1) * max(0, 1-share)
}

// share hands the weights and the controls to the walkers.
func (t *trainer) share() {
	t.kernels.Narrow(t.single, t.Weights)
	for _, w := range t.walkers {
		w.controls = t.Regression.solve()
	}
}

// updatesPerBatch returns how many steps to take from one set of paths. Longer ones cost more, and have more nodes to fit.
func (t *trainer) updatesPerBatch() int {
	const mostUpdates, mostBytes = 16, 256 << 20
	if t.galerkin {
		return 1
	}
	return max(1, min(t.Strides/(2*keptNodes), mostUpdates, mostBytes/(t.roundTiles()*keptNodes*lanes*8*len(t.Axes))))
}

// advance takes the steps of one batch, up to a limit.
func (t *trainer) advance(limit int) {
	for len(t.tiles) < t.roundTiles() {
		t.tiles = append(t.tiles, tileWork{gradient: kernel.Aligned[float32](len(t.Weights))})
	}
	t.key, t.updates = t.stream(trainingStream).Child(t.Step), t.updatesPerBatch()
	if !t.galerkin {
		t.share()
		t.team.Run(len(t.tiles), t.simulateTask)
		t.fitControls()
	}
	for t.update = 0; t.update < min(t.updates, limit); t.update++ {
		t.share()
		t.team.Run(len(t.tiles), t.learnTask)
		t.descend()
	}
}

func (t *trainer) simulateTile(worker, tile int) {
	t.walkers[worker].simulate(&t.tiles[tile].batch, t.key.Child(tile), t.Strides, t.updates)
}

func (t *trainer) learnTile(worker, tile int) {
	w, work := t.walkers[worker], &t.tiles[tile]
	if clear(work.gradient); t.galerkin {
		work.loss = w.collocate(t.key.Child(tile), work.gradient)
	} else {
		work.loss = w.regress(&work.batch, t.update, work.gradient)
	}
}

// fitControls mixes the latest paths into the running regression. Later paths use it, so that the controls keep a mean of zero.
func (t *trainer) fitControls() {
	const forgetting = 0.02
	floats.Scale(1-forgetting, t.Regression[:])
	for i := range t.tiles {
		if sums := t.tiles[i].regression[:]; num.Finite(floats.Sum(sums)) {
			floats.Add(t.Regression[:], sums)
		}
	}
}

// descend moves the weights along the tiles' gradient. A tile in which a path was not finite is left out.
func (t *trainer) descend() {
	clear(t.gradient)
	loss, sound := 0.0, 0.0
	for i := range t.tiles {
		if work := &t.tiles[i]; num.Finite(work.loss + t.kernels.Dot(work.gradient, work.gradient)) {
			t.kernels.AddTo(t.gradient, work.gradient)
			loss, sound = loss+work.loss, sound+1
		}
	}
	if sound > 0 {
		floats.Scale(1/sound, t.gradient)
		t.Optimizer.Step(t.engine, t.Weights, t.gradient, t.rate())
	}
	t.Step, t.RoundStep, t.Loss = t.Step+1, t.RoundStep+1, loss/sound
	if t.RoundStep == 1 && t.Round == 0 {
		t.FirstLoss = t.Loss
	}
	t.report(t.RoundStep%(t.roundSteps()/historyPerRound) == 1)
}

// historyPerRound is the number of a round's steps that the history keeps.
const historyPerRound = 100

func (t *trainer) report(record bool) {
	p := train.Progress{Step: t.Step, Seconds: t.elapsed(), Optimizer: "soap", Weights: len(t.Weights), Loss: t.Loss, Estimate: math.NaN()}
	if p.Done = p.Seconds / t.seconds; t.Best.exists() {
		p.Estimate = t.Best.relative()
		p.Done = max(p.Done, math.Log(p.Estimate)/math.Log(min(t.target(), 0.5)))
	}
	if p.Done = min(p.Done, 1); t.options.Progress != nil {
		t.options.Progress(p)
	}
	if p.Seconds += t.earlier; record {
		t.History = append(t.History, p)
	}
}
