package cuda

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/cusource"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/nvidia"
)

// batch is a program with its points.
type batch struct {
	*compile.Program
	cusource.Layout
	points        []float64
	stride, count int
}

type system struct {
	*Engine
	engine.Tangent
	size    int // of the weights
	batches []batch
	source  *cusource.Sweep
	kernel  *nvidia.Kernel[sweepJob]
	sources nvidia.Array[int32]

	// The inputs are the slots and all points, as of sentAt changes of the slots.
	inputs nvidia.Array[float64]
	runs   [][]float64
	sentAt int
	// whole divides all points for a sweep, and is out of date unless dividedSlots is the number of slots.
	whole        division
	dividedSlots int

	gradients
	jacobians
	descent
	checked checks
}

const never = -1

// NewSystem implements engine.Engine.
func (e *Engine) NewSystem(weights int, programs ...*compile.Program) engine.System {
	source, err := e.precision.Sweep(programs, e.device.SharedBytes)
	e.device.Fail(err)
	s := &system{Engine: e, Tangent: engine.NewTangent(e, programs), size: weights, source: source, sentAt: never, dividedSlots: never}
	for i, p := range programs {
		s.batches = append(s.batches, batch{Program: p, Layout: source.Layouts[i], stride: 1})
	}
	return s
}

func (s *system) Bind(program int, points []float64, stride int) {
	b := &s.batches[program]
	if len(points) != len(b.points) || stride != b.stride {
		s.dividedSlots = never
	}
	b.points, b.stride, b.count, s.sentAt = points, stride, len(points)/stride, never
	s.Tangent.Bind(program, points, stride)
}

func (s *system) Len() int {
	rows := 0
	for _, b := range s.batches {
		rows += b.count * len(b.Rows)
	}
	return rows
}

func (s *system) Residuals(weights, rows []float64) float64 {
	s.check(checkRows, weights)
	s.setWeights(weights)
	var store nvidia.Address
	if rows != nil {
		s.rows.Reserve(s.device, s.Len())
		store = s.rows.At(0)
	}
	s.sweep(rowsMode, store)
	if rows != nil {
		s.rows.Get(s.device, rows[:s.Len()], 0)
	}
	return s.sumOfSquares()
}

func (s *system) sumOfSquares() float64 {
	s.sums = slices.Grow(s.sums[:0], len(s.whole.tasks))[:len(s.whole.tasks)]
	s.squares.Get(s.device, s.sums, 0)
	return s.orNaN(floats.Sum(s.sums))
}

func (s *system) setWeights(weights []float64) {
	s.weights.Set(s.device, weights)
	s.packFrom(s.weights.At(0))
}

func (s *system) packFrom(weights nvidia.Address) {
	if s.kernel == nil {
		s.kernel = nvidia.NewKernel[sweepJob](s.device, s.source.Source, "sweep")
		s.sources.Set(s.device, s.source.Packed)
	}
	count := len(s.source.Packed)
	s.packed.Reserve(s.device, count*int(s.precision))
	s.pack.Argument = packJob{Weights: weights, Sources: s.sources.At(0), Packed: s.packed.At(0), Count: count}
	launchOver(s.pack, count)
}

// sweep queues all points, at the weights that were packed last.
func (s *system) sweep(m mode, rows nvidia.Address) {
	if s.dividedSlots != len(s.slots) {
		s.divideEvenly()
		s.dividedSlots = len(s.slots)
	}
	if m != rowsMode {
		s.partials.Reserve(s.device, s.whole.partials*int(s.precision))
	}
	s.squares.Reserve(s.device, len(s.whole.tasks))
	s.launch(&s.whole, 0, len(s.whole.tasks), sweepJob{Mode: m, Rows: rows, Squares: s.squares.At(0), Partials: s.partials.At(0)})
}

// launch queues a division's tasks from first to end. It fills in the rest of the job.
func (s *system) launch(d *division, first, end int, job sweepJob) {
	if s.interrupted.Load() {
		return
	}
	if s.sentAt != s.slotChanges {
		s.runs = append(s.runs[:0], s.slots)
		for _, b := range s.batches {
			s.runs = append(s.runs, b.points)
		}
		s.inputs.Set(s.device, s.runs...)
		s.sentAt = s.slotChanges
	}
	blocks := min(end-first, s.device.Multiprocessors)
	s.far.Reserve(s.device, blocks*d.far*int(s.precision))
	job.Count, job.Tasks, job.Inputs = end-first, d.onDevice.At(first), s.inputs.At(0)
	job.Packed, job.Far, job.FarPitch = s.packed.At(0), s.far.At(0), d.far
	s.kernel.Argument = job
	s.kernel.Launch(blocks, s.source.Threads, d.sharedBytes)
}
