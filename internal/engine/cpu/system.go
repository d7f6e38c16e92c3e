package cpu

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/kernel"
	"github.com/gridless-pde/gridless/internal/num"
)

// Chunks are small enough to balance the workers, and few and large enough
// that clearing and adding their gradients costs little.
const (
	mostChunks        = 48
	leastChunkWork    = 4000    // multiplications for each point of a tile
	chunkGradientRoom = 6 << 20 // numbers, in all chunks together
	reductionBlock    = 4096    // weights that one task adds up
)

// batch is a program with its points.
type batch[T kernel.Float] struct {
	*routine[T]
	points                  []float64
	stride, count, firstRow int
	// drawn keeps the per-draw values of each tile, as of drawnAt changes of the slots. It is empty if they are too many.
	drawn   []float64
	drawnAt int
}

const neverDrawn = -1

// mostDrawn is the most per-draw values that a batch keeps. Beyond it, each sweep computes them again.
var mostDrawn = 12 << 20

func (b *batch[T]) tileCount() int { return num.CeilDiv(b.count, b.lanes) }

// rowsOf returns the part of a system's rows that belongs to one formula and tile.
func (b *batch[T]) rowsOf(rows []float64, formula, index int) []float64 {
	return rows[b.firstRow+formula*b.count+index*b.lanes:][:b.pointsIn(index)]
}

func (b *batch[T]) pointsIn(index int) int { return min(b.lanes, b.count-index*b.lanes) }

// site is one tile of a batch.
type site[T kernel.Float] struct {
	*batch[T]
	index int
}

// chunk is a run of tiles that one worker sums.
type chunk[T kernel.Float] struct {
	sites    []site[T]
	squares  float64
	gradient []T
}

type system[T kernel.Float] struct {
	*Engine[T]
	engine.Tangent
	batches []*batch[T]
	rows    int
	sites   []site[T]
	chunks  []chunk[T]
	divided bool
	weights []T

	// The job in hand, and its tasks as func values that are made once.
	storeRows, seeds, result []float64
	sweepTask, reduceTask    func(worker, task int)
	jacobian                 jacobian[T]

	sketch sketch[T]
	dual   dualMatrix[T]
}

// NewSystem implements engine.Engine.
func (e *Engine[T]) NewSystem(weights int, programs ...*compile.Program) engine.System {
	s := &system[T]{Engine: e, Tangent: engine.NewTangent(e, programs), weights: kernel.Aligned[T](weights)}
	for _, p := range programs {
		b := &batch[T]{routine: newRoutine[T](p, e.isa)}
		for _, t := range e.tiles {
			b.fit(t)
		}
		s.batches = append(s.batches, b)
	}
	s.sweepTask, s.reduceTask, s.jacobian.task = s.sweepChunk, s.reduceBlock, s.differentiateRow
	return s
}

func (s *system[T]) Bind(program int, points []float64, stride int) {
	b := s.batches[program]
	b.points, b.stride, b.drawnAt = points, stride, neverDrawn
	s.Tangent.Bind(program, points, stride)
	if count := len(points) / stride; count != b.count {
		b.count, s.divided = count, false
		size := b.tileCount() * b.drawnSize
		if size > mostDrawn {
			size = 0
		}
		b.drawn = num.Resized(b.drawn, size)
		s.rows = 0
		for _, b := range s.batches {
			b.firstRow = s.rows
			s.rows += b.count * len(b.rows)
		}
	}
}

func (s *system[T]) Len() int { return s.rows }

// divide groups the tiles into chunks of about equal work.
func (s *system[T]) divide() {
	s.sites, s.divided = s.sites[:0], true
	work := func(b *batch[T]) int { return b.program.Work + len(b.program.Tensors) }
	total := 0
	for _, b := range s.batches {
		for index := range b.tileCount() {
			s.sites = append(s.sites, site[T]{b, index})
			total += work(b)
		}
	}
	count := max(1, min(mostChunks, total/leastChunkWork, max(2, chunkGradientRoom/max(1, len(s.weights)))))
	s.chunks = slices.Grow(s.chunks[:0], count)
	first, done := 0, 0
	for i, site := range s.sites {
		done += work(site.batch)
		if made := len(s.chunks); done*count >= (made+1)*total {
			s.chunks = s.chunks[:made+1] // keeps the chunk's gradient
			s.chunks[made].sites, first = s.sites[first:i+1], i+1
		}
	}
}

func (s *system[T]) Residuals(weights, rows []float64) float64 {
	return s.sweep(weights, rows, nil, nil)
}

func (s *system[T]) Gradient(weights, gradient []float64) float64 {
	return s.sweep(weights, nil, nil, gradient)
}

func (s *system[T]) Pullback(weights, seeds, result []float64) {
	s.sweep(weights, nil, seeds, result)
}

func (s *system[T]) setWeights(weights []float64) {
	if !s.divided {
		s.divide()
	}
	s.kernels.Narrow(s.weights, weights)
	for _, t := range s.tiles {
		t.weights = s.weights
	}
}

// sweep runs all tiles forward and, if there is a result, in reverse from the seeds or else from their own rows.
func (s *system[T]) sweep(weights, storeRows, seeds, result []float64) float64 {
	s.shareSums(weights, result != nil, nil)
	s.setWeights(weights)
	s.storeRows, s.seeds, s.result = storeRows, seeds, result
	s.team.Run(len(s.chunks), s.sweepTask)
	if s.interrupted.Load() {
		return math.NaN()
	}
	s.markDrawn()
	if result != nil {
		s.team.Run(num.CeilDiv(len(result), reductionBlock), s.reduceTask)
	}
	squares := 0.0
	for i := range s.chunks {
		squares += s.chunks[i].squares
	}
	return squares
}

func (s *system[T]) markDrawn() {
	for _, b := range s.batches {
		b.drawnAt = s.slotChanges
	}
}

// evaluate runs a tile forward.
func (s *system[T]) evaluate(t *tile[T], at site[T]) {
	var saved []float64
	if len(at.drawn) > 0 {
		saved = at.drawn[at.index*at.drawnSize:][:at.drawnSize]
	}
	if saved != nil && at.drawnAt == s.slotChanges {
		copy(t.wide, saved)
	} else {
		at.load(t, at.points[at.index*at.lanes*at.stride:], at.stride, s.slots)
		copy(saved, t.wide)
	}
	t.run(at.forward)
}

func (s *system[T]) sweepChunk(worker, task int) {
	t, c := s.tiles[worker], &s.chunks[task]
	if s.result != nil {
		if c.gradient == nil {
			c.gradient = kernel.Aligned[T](len(s.weights))
		}
		clear(c.gradient)
		t.gradient = c.gradient
	}
	squares := 0.0
	for _, at := range c.sites {
		if s.interrupted.Load() {
			break
		}
		s.evaluate(t, at)
		for formula, offset := range at.rows {
			row := t.wide[offset:][:at.pointsIn(at.index)]
			squares += s.wide.Dot(row, row)
			if s.storeRows != nil {
				copy(at.rowsOf(s.storeRows, formula, at.index), row)
			}
			if s.seeds != nil {
				row = at.rowsOf(s.seeds, formula, at.index)
			}
			if s.result != nil {
				seed := at.wideRow(t, at.seeds[formula])
				clear(seed[copy(seed, row):])
			}
		}
		if s.result != nil {
			t.run(at.reverse)
		}
	}
	c.squares = squares
}

func (s *system[T]) reduceBlock(_, task int) {
	first, end := task*reductionBlock, min(len(s.result), (task+1)*reductionBlock)
	block := s.result[first:end]
	clear(block)
	for i := range s.chunks {
		s.kernels.AddTo(block, s.chunks[i].gradient[first:end])
	}
}
