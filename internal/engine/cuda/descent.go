package cuda

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/cusource"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/nvidia"
)

// descent is what a system keeps for Descend.
type descent struct {
	rule          engine.Rule
	descend       *nvidia.Kernel[descendJob]
	state, losses nvidia.Array[float64]
	bestStep      nvidia.Array[int]
}

// Descend implements engine.Resident.
func (s *system) Descend(d *engine.Descent, next func(step int) engine.Numbers) {
	if !slices.Equal(s.rule, d.Rule) {
		source, err := s.precision.Descent(d.Rule)
		s.device.Fail(err)
		s.rule, s.descend = d.Rule, nvidia.NewKernel[descendJob](s.device, source, "descend")
	}
	best, before := len(d.Vectors), len(d.Vectors)+1
	s.state.Reserve(s.device, (before+1)*s.size)
	s.state.Set(s.device, d.Vectors...)
	s.losses.Reserve(s.device, 1+len(d.Losses))
	s.bestStep.Reserve(s.device, 2)
	for step := range d.Losses {
		numbers := next(step)
		s.check(checkGradient, d.Vectors[0])
		s.packFrom(s.state.At(0))
		s.sweep(gradientMode, 0)
		s.descend.Argument = descendJob{
			Gradient: s.gradientJob(), State: s.state.At(0), Losses: s.losses.At(0), BestStep: s.bestStep.At(0),
			Squares: s.squares.At(0), Tasks: len(s.whole.tasks), Step: step, Numbers: numbers,
		}
		s.descend.Launch(s.descend.Argument.Gradient.blocks()+1, cusource.VectorThreads, reductionBytes)
	}
	if s.stopped() {
		for i := range d.Losses {
			d.Losses[i] = math.NaN()
		}
		return
	}
	s.losses.Get(s.device, d.Losses, 1)
	for i, vector := range d.Vectors {
		s.state.Get(s.device, vector, i*s.size)
	}
	// The device learns of a step's loss too late to keep the weights in the same step.
	var lastIsBest [1]int
	if s.bestStep.Get(s.device, lastIsBest[:], (len(d.Losses)-1)%2); lastIsBest[0] != 0 {
		best = before
	}
	s.state.Get(s.device, d.Best, best*s.size)
}
