package cuda

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/cusource"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/nvidia"
)

// gradients tells the device where in the tasks' parts each weight's slope lies.
type gradients struct {
	starts                 nvidia.Array[int32]
	places                 nvidia.Array[place]
	shares                 nvidia.Array[shares]
	placesSent, sharesSent bool
}

// reductionBytes is a float64 for each thread of a block that adds up slopes.
const reductionBytes = 8 * cusource.VectorThreads

func (g gradientJob) blocks() int { return num.CeilDiv(g.Weights*g.Team, cusource.VectorThreads) }

func (s *system) Gradient(weights, gradient []float64) float64 {
	s.check(checkGradient, weights)
	s.setWeights(weights)
	s.sweep(gradientMode, 0)
	s.collect(gradient)
	return s.sumOfSquares()
}

func (s *system) Pullback(weights, seeds, result []float64) {
	s.check(checkGradient, weights)
	s.setWeights(weights)
	s.rows.Set(s.device, seeds)
	s.sweep(pullbackMode, s.rows.At(0))
	s.collect(result)
}

func (s *system) collect(gradient []float64) {
	s.result.Reserve(s.device, s.size)
	s.reduce.Argument = reduceJob{Gradient: s.gradientJob(), Result: s.result.At(0)}
	s.reduce.Launch(s.reduce.Argument.Gradient.blocks(), cusource.VectorThreads, reductionBytes)
	s.result.Get(s.device, gradient, 0)
}

// gradientJob describes what the last sweep has left.
func (s *system) gradientJob() gradientJob {
	if !s.placesSent {
		starts, places := grouped(s.size, func(add func(int, place)) {
			for program, b := range s.batches {
				for _, share := range b.Shares {
					w := share.Weights
					for i := range w.Rows {
						for j := range w.Columns {
							add(w.Offset+i*w.RowStride+j, place{int32(program), int32(share.At + i*share.Pitch + j)})
						}
					}
				}
			}
		})
		s.starts.Set(s.device, starts)
		s.places.Set(s.device, places)
		s.placesSent = true
	}
	if !s.sharesSent {
		list := make([]shares, len(s.batches))
		for _, t := range slices.Backward(s.whole.tasks) {
			list[t.Program] = shares{First: t.Partial, Pitch: s.batches[t.Program].Partial, Count: list[t.Program].Count + 1}
		}
		s.shares.Set(s.device, list)
		s.sharesSent = true
	}
	// Few weights would leave the device idle with a thread for each.
	const residentThreads = 1024
	team := cusource.VectorThreads / 32
	for team > 1 && s.size*team > 2*residentThreads*s.device.Multiprocessors {
		team /= 2
	}
	return gradientJob{Partials: s.partials.At(0), Shares: s.shares.At(0), Starts: s.starts.At(0), Places: s.places.At(0), Weights: s.size, Team: team}
}

// grouped sorts values by their keys. Those of key k run from starts[k] to starts[k+1].
func grouped[V any](keys int, each func(add func(key int, value V))) (starts []int32, values []V) {
	starts = make([]int32, keys+2)
	each(func(key int, _ V) { starts[key+2]++ })
	for key := range keys {
		starts[key+2] += starts[key+1]
	}
	values = make([]V, starts[keys+1])
	each(func(key int, value V) {
		values[starts[key+1]] = value
		starts[key+1]++
	})
	return starts[:keys+1], values
}
