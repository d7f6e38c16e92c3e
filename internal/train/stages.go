package train

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/optimize"
	"github.com/gridless-pde/gridless/internal/problem"
)

// A draw of adaptive or Sobol points lasts for this many steps.
const (
	firstOrderLifetime = 100
	newtonLifetime     = 3
)

const defaultRate = 1e-3

func (t *trainer) stagedSteps() int {
	steps := 0
	for _, stage := range t.plan.Problem.Train.Stages {
		steps += stage.Steps
	}
	return steps
}

// advanceStages takes a step of the file's own recipe.
func (t *trainer) advanceStages() ending {
	stages := t.plan.Problem.Train.Stages
	for t.Step-t.StageStart == stages[t.Stage].Steps {
		if t.Stage == len(stages)-1 {
			return stagesDone
		}
		t.Stage, t.StageStart = t.Stage+1, t.Step
		if stages[t.Stage].Optimizer != stages[t.Stage-1].Optimizer {
			t.Damping, t.Moments = 0, optimize.Moments{}
		}
	}
	stage, steps := stages[t.Stage], t.Step-t.StageStart
	t.setStagedConstants()
	if t.isEstimateDue() {
		if t.judge(); t.estimate.worst() < t.plan.Tolerance {
			return metTolerance
		}
	}
	if stage.Optimizer != "gauss-newton" {
		rate := cmp.Or(stage.Rate, defaultRate)
		if stage.DecayEvery > 0 {
			rate *= math.Pow(stage.DecayFactor, float64(steps/stage.DecayEvery))
		}
		return t.descend(stage.Optimizer, rate)
	}

	fresh := t.isDrawDue(steps, newtonLifetime)
	if fresh {
		t.redraw()
	}
	newton := t.gaussNewton()
	if loss := newton.Linearize(t.Weights); fresh {
		if t.consider(loss); !(loss < math.Inf(1)) {
			return diverged
		}
	}
	loss, _ := newton.Step(t.Weights, &t.Damping)
	t.Work += t.normalWork(t.system.Len())
	t.stepped(stage.Optimizer, loss)
	return running
}

// descend takes a step of Adam or SGD.
func (t *trainer) descend(optimizer string, rate float64) ending {
	if t.isDrawDue(t.Step-t.StageStart, firstOrderLifetime) {
		t.redraw()
	}
	loss := t.system.Gradient(t.Weights, t.gradient)
	if t.consider(loss); !(loss < math.Inf(1)) {
		return diverged
	}
	if optimizer == "adam" {
		t.Moments.Adam(t.Weights, t.gradient, rate)
	} else {
		optimize.SGD(t.Weights, t.gradient, rate)
	}
	t.Work += 3 * float64(t.programs[0].Work*t.formulation.Terms[0].Points)
	t.stepped(optimizer, loss)
	return running
}

// setStagedConstants gives each annealed constant the value that the latest
// stage set. One that no stage sets walks to its value over the first half of
// the steps, since the file's recipe has no room for waiting on progress.
func (t *trainer) setStagedConstants() {
	if len(t.Annealed) == 0 {
		return
	}
	const strides = 20
	stages := t.plan.Problem.Train.Stages
	position := float64(2*strides*(t.Step+1)/t.stagedSteps()) / strides
	for i, a := range t.plan.Annealed {
		if !slices.ContainsFunc(stages, func(s problem.Stage) bool { _, ok := s.Set[i]; return ok }) {
			t.Annealed[i] = valueAt(a, position)
		}
		for _, stage := range stages[:t.Stage+1] {
			if value, ok := stage.Set[i]; ok {
				t.Annealed[i] = value
			}
		}
	}
	t.setSlots(t.Annealed)
}

func (t *trainer) normalWork(rows int) float64 {
	n := float64(len(t.Weights))
	return float64(rows) * n * n / 2
}

// isEstimateDue spends a small share of the work on estimates, if the file names a tolerance that could end the run.
func (t *trainer) isEstimateDue() bool {
	const share = 0.1
	return t.plan.Problem.Train.Tolerance > 0 && t.canEstimate() && slices.Equal(t.Annealed, t.final) &&
		share*t.Work > t.normalWork(max(8*len(t.Weights), t.system.Len()))
}
