package cuda

import (
	"math"

	"github.com/gridless-pde/gridless/internal/cusource"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/nvidia"
)

// panelBytes bounds the part of J that is held at once, but for a single tile.
var panelBytes = 1 << 30

func (s *system) panelRows() int { return panelBytes / 8 / max(1, s.size) }

// jacobians is what a system keeps for its normal matrices. J is float64 in either precision.
type jacobians struct {
	byFormula            division
	bucketStarts, bucket nvidia.Array[int32]
	factors              nvidia.Array[float64]
	dual                 *matrix
}

func (s *system) Normal(weights []float64, into engine.Matrix) {
	m := into.(*matrix)
	s.check(checkJacobian, weights)
	m.zero(s.size)
	s.eachPanel(weights, s.panelRows(), func(panel nvidia.Matrix) { s.device.AddColumnGram(m.view(&m.elements), panel) })
}

func (s *system) SketchedNormal(weights []float64, by *engine.Sketch, into engine.Matrix) {
	m := into.(*matrix)
	s.check(checkJacobian, weights)
	starts, members := grouped(by.Size, func(add func(int, int32)) {
		for weight, bucket := range by.Buckets {
			add(int(bucket), int32(weight))
		}
	})
	s.bucketStarts.Set(s.device, starts)
	s.bucket.Set(s.device, members)
	s.factors.Set(s.device, by.Factors)
	m.zero(by.Size)
	s.eachPanel(weights, s.panelRows(), func(panel nvidia.Matrix) {
		s.sketched.Reserve(s.device, by.Size*panel.Pitch)
		s.fold.Argument = foldJob{
			Jacobian: panel.Address, Sketched: s.sketched.At(0), Rows: panel.Rows, Pitch: panel.Pitch,
			Starts: s.bucketStarts.At(0), Weights: s.bucket.At(0), Factors: s.factors.At(0),
		}
		s.fold.Launch(by.Size, cusource.VectorThreads, 0)
		panel.Address, panel.Columns = s.sketched.At(0), by.Size
		s.device.AddColumnGram(m.view(&m.elements), panel)
	})
}

func (s *system) DualNormal(weights []float64) engine.Matrix {
	s.check(checkJacobian, weights)
	if s.dual == nil {
		s.dual = &matrix{Engine: s.Engine}
	}
	s.dual.zero(s.Len())
	s.eachPanel(weights, math.MaxInt, func(whole nvidia.Matrix) { s.device.AddRowGram(s.dual.view(&s.dual.elements), whole) })
	return s.dual
}

// eachPanel queues the rows of J, up to mostRows at a time, and lets use queue work on them.
func (s *system) eachPanel(weights []float64, mostRows int, use func(nvidia.Matrix)) {
	s.setWeights(weights)
	busy := num.CeilDiv(groupsOf(min(mostRows, s.Len())), s.device.Multiprocessors) // larger tiles would leave some idle
	due := make([]int, len(s.batches))
	for i, b := range s.batches {
		due[i] = max(1, min(busy, b.MostGroups))
	}
	s.divide(&s.byFormula, true, due)
	tasks := s.byFormula.tasks
	for first, row := 0, 0; first < len(tasks) && !s.stopped(); {
		end, rows := first+1, tasks[first].Count
		for ; end < len(tasks) && rows+tasks[end].Count <= mostRows; end++ {
			rows += tasks[end].Count
		}
		s.jacobian.Zero(s.device, aligned(rows)*s.size)
		s.launch(&s.byFormula, first, end, sweepJob{Mode: jacobianMode, Jacobian: s.jacobian.At(0), JacobianRow: row, JacobianPitch: aligned(rows)})
		use(nvidia.Matrix{Address: s.jacobian.At(0), Rows: rows, Columns: s.size, Pitch: aligned(rows)})
		first, row = end, row+rows
	}
}
