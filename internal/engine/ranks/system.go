package ranks

import (
	"math"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/num"
)

type sharedEngine struct {
	engine.Engine
	group *Group
	tile  int
}

// Share returns an engine whose systems deal out tiles of so many points. The local
// engine's matrices must show their elements, as those of the CPU do.
func (g *Group) Share(local engine.Engine, tile int) engine.Engine {
	g.engines = append(g.engines, local)
	return &sharedEngine{local, g, tile}
}

func (e *sharedEngine) Interrupt(on bool) {
	e.group.interrupted.Store(on)
	e.Engine.Interrupt(on)
}

func (e *sharedEngine) NewSystem(weights int, programs ...*compile.Program) engine.System {
	return &system{
		sharedEngine: e, weights: weights, programs: programs,
		part: e.Engine.NewSystem(weights, programs...), batches: make([]batch, len(programs)),
	}
}

type system struct {
	*sharedEngine
	weights  int
	programs []*compile.Program
	batches  []batch
	// part has this rank's points. Whole has all, for what cannot be shared, and is made when first needed.
	part, whole engine.System
	partRows    []float64
}

// batch is the points of a program, of which those from first up to end are this rank's.
type batch struct {
	points                    []float64
	stride, count, first, end int
	// changed says that the whole system has yet to be bound to them.
	changed bool
}

func (s *system) Bind(program int, points []float64, stride int) {
	count, size := len(points)/stride, s.group.world.Size()
	// The turn moves on with the program, so that those with few tiles do not all fall to one rank.
	tiles, turn := num.CeilDiv(count, s.tile), (s.group.world.Rank()+program)%size
	first, end := min(count, tiles*turn/size*s.tile), min(count, tiles*(turn+1)/size*s.tile)
	s.batches[program] = batch{points, stride, count, first, end, true}
	s.part.Bind(program, points[first*stride:end*stride], stride)
}

func (s *system) unshared() engine.System {
	if s.whole == nil {
		s.whole = s.Engine.NewSystem(s.weights, s.programs...)
	}
	for i, b := range s.batches {
		if b.changed {
			s.whole.Bind(i, b.points, b.stride)
			s.batches[i].changed = false
		}
	}
	return s.whole
}

func (s *system) Len() (rows int) {
	for i, b := range s.batches {
		rows += b.count * len(s.programs[i].Rows)
	}
	return rows
}

// ownRows returns room for the rows of this rank's points.
func (s *system) ownRows() []float64 {
	s.partRows = num.Resized(s.partRows, s.part.Len())
	return s.partRows
}

// eachRun pairs each run of this rank's rows with its place among all rows.
func (s *system) eachRun(all []float64, visit func(own, place []float64)) {
	own := s.ownRows()
	for i, b := range s.batches {
		for range s.programs[i].Rows {
			visit(own[:b.end-b.first], all[b.first:b.end])
			own, all = own[b.end-b.first:], all[b.count:]
		}
	}
}

// total sums a vector and some squares over the ranks, in one message.
func (s *system) total(vector []float64, squares float64) float64 {
	message := s.group.compose(len(vector) + 1)
	message[copy(message, vector)] = squares
	if !s.group.exchange(World.Sum) {
		return math.NaN()
	}
	return message[copy(vector, message)]
}

// gather is total for the rows that each rank has left in its own room.
func (s *system) gather(rows []float64, squares float64) float64 {
	rows = rows[:s.Len()]
	clear(rows)
	s.eachRun(rows, func(own, place []float64) { copy(place, own) })
	return s.total(rows, squares)
}

func (s *system) Residuals(weights, rows []float64) float64 {
	switch {
	case s.group.alone:
		return s.unshared().Residuals(weights, rows)
	case rows == nil:
		return s.total(nil, s.part.Residuals(weights, nil))
	}
	return s.gather(rows, s.part.Residuals(weights, s.ownRows()))
}

func (s *system) Gradient(weights, gradient []float64) float64 {
	if s.group.alone {
		return s.unshared().Gradient(weights, gradient)
	}
	return s.total(gradient, s.part.Gradient(weights, gradient))
}

func (s *system) Pullback(weights, seeds, result []float64) {
	if s.group.alone {
		s.unshared().Pullback(weights, seeds, result)
		return
	}
	s.eachRun(seeds, func(own, place []float64) { copy(own, place) })
	s.part.Pullback(weights, s.ownRows(), result)
	s.total(result, 0)
}

func (s *system) Pushforward(weights, direction, rows []float64) {
	if s.group.alone {
		s.unshared().Pushforward(weights, direction, rows)
		return
	}
	s.part.Pushforward(weights, direction, s.ownRows())
	s.gather(rows, 0)
}

func (s *system) Normal(weights []float64, into engine.Matrix) {
	s.addUp(into, func(local engine.System) { local.Normal(weights, into) })
}

func (s *system) SketchedNormal(weights []float64, by *engine.Sketch, into engine.Matrix) {
	s.addUp(into, func(local engine.System) { local.SketchedNormal(weights, by, into) })
}

// addUp has each rank form a matrix from its own rows, and sums those.
func (s *system) addUp(matrix engine.Matrix, form func(local engine.System)) {
	if s.group.alone {
		form(s.unshared())
	} else if form(s.part); s.group.isSound() {
		s.group.world.Sum(matrix.(interface{ Elements() []float64 }).Elements())
	}
}

// DualNormal pairs each row with every other, so every rank forms all of it.
func (s *system) DualNormal(weights []float64) engine.Matrix {
	matrix := s.unshared().DualNormal(weights)
	if !s.group.alone {
		s.group.isSound()
	}
	return matrix
}
