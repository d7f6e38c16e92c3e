package cuda

import (
	"errors"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/cusource"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/num"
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
	size                 int // of the weights
	batches              []batch
	programs             []*compile.Program
	threads, packedCount int
	kernel               *nvidia.Kernel[sweepJob]
	sources              nvidia.Array[int32]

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
	s := &system{Engine: e, Tangent: engine.NewTangent(e, programs), programs: programs, size: weights, sentAt: never, dividedSlots: never}
	for _, p := range programs {
		if p.SpansPoints() {
			e.device.Fail(errors.New("the GPU engine cannot run integrals or delays yet; use --device cpu"))
		}
		s.batches = append(s.batches, batch{Program: p, stride: 1})
	}
	return s
}

// compile makes the kernel, for about as many points as are bound now, unless there is one.
func (s *system) compile() {
	if s.kernel != nil {
		return
	}
	source, err := s.precision.Sweep(s.programs, s.evenGroups(), s.device.SharedBytes)
	s.device.Fail(err)
	for i := range s.batches {
		s.batches[i].Layout = source.Layouts[i]
	}
	s.kernel, s.threads, s.packedCount = nvidia.NewKernel[sweepJob](s.device, source.Source, "sweep"), source.Threads, len(source.Packed)
	s.sources.Set(s.device, source.Packed)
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
	s.sums = num.Resized(s.sums, len(s.whole.tasks))
	s.squares.Get(s.device, s.sums, 0)
	return s.orNaN(floats.Sum(s.sums))
}

func (s *system) setWeights(weights []float64) {
	s.weights.Set(s.device, weights)
	s.packFrom(s.weights.At(0))
}

// packFrom makes the weights at an address, and the present points and slots, those of the next launches.
func (s *system) packFrom(weights nvidia.Address) {
	job := packJob{Weights: weights, Sources: s.sources.At(0), Count: s.packedCount}
	s.packed.Reserve(s.device, job.Count*int(s.precision))
	if s.sentAt != s.slotChanges {
		s.runs, s.sentAt = append(s.runs[:0], s.slots), s.slotChanges
		for _, b := range s.batches {
			s.runs = append(s.runs, b.points)
		}
		job.Incoming, job.InputCount = s.inputs.Offer(s.device, s.Share, s.runs...)
	}
	job.Packed, job.Inputs = s.packed.At(0), s.inputs.At(0)
	s.pack.Argument = job
	launchOver(s.pack, max(job.Count, job.InputCount))
}

// sweep queues all points, at the weights that were packed last.
func (s *system) sweep(m mode, rows nvidia.Address) {
	if s.dividedSlots != len(s.slots) {
		s.divide(&s.whole, false, s.evenGroups())
		s.dividedSlots, s.sharesSent = len(s.slots), false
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
	blocks := min(end-first, s.device.Multiprocessors)
	s.far.Reserve(s.device, blocks*d.far*int(s.precision))
	job.Count, job.Tasks, job.Inputs = end-first, d.onDevice.At(first), s.inputs.At(0)
	job.Packed, job.Far, job.FarPitch = s.packed.At(0), s.far.At(0), d.far
	s.kernel.Argument = job
	s.kernel.Launch(blocks, s.threads, d.sharedBytes)
}
