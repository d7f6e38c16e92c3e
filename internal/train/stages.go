package train

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/optimize"
	"github.com/gridless-pde/gridless/internal/problem"
)

const defaultRate = 1e-3

func (t *trainer) stagedSteps() int {
	steps := 0
	for _, stage := range t.plan.Problem.Train.Stages {
		steps += stage.Steps
	}
	return steps
}

// advanceStages takes a step of the file's own recipe. A stage in which nothing
// can move ends early, so the stages may be done in fewer steps than they list.
func (t *trainer) advanceStages() ending {
	stages := t.plan.Problem.Train.Stages
	for t.Step-t.StageStart == stages[t.Stage].Steps {
		if end := t.endStage(); end != running {
			return end
		}
	}
	stage := stages[t.Stage]
	changed, walking := t.setStagedConstants()
	if t.isEstimateDue() {
		if t.judge(); t.Estimate.worst() < t.trustedTolerance() {
			return metTolerance
		}
		changed = true
	}
	if stage.HasRate() {
		rate := cmp.Or(stage.Rate, defaultRate)
		if stage.DecayEvery > 0 {
			rate *= math.Pow(stage.DecayFactor, float64((t.Step-t.StageStart)/stage.DecayEvery))
		}
		return t.descend(stage.Optimizer, rate)
	}
	if end := t.search(stage.Optimizer, changed); end != stalled {
		return end
	}
	if walking { // a later step brings a new problem
		t.stepped(stage.Optimizer, t.Loss)
		return running
	}
	return t.endStage()
}

func (t *trainer) endStage() ending {
	stages := t.plan.Problem.Train.Stages
	if t.Stage == len(stages)-1 {
		return stagesDone
	}
	t.Stage, t.StageStart = t.Stage+1, t.Step
	if stages[t.Stage].Optimizer != stages[t.Stage-1].Optimizer {
		t.Damping, t.Memory = 0, optimize.Memory{}
	}
	return running
}

// stagedPosition returns how far the constants that no stage sets have walked at a step.
func (t *trainer) stagedPosition(step int) float64 {
	const strides = 20
	return min(1, float64(2*strides*(step+1)/t.stagedSteps())/strides)
}

// steadyStagedSteps returns the steps until the stage, its rate or a constant changes, or a few if that is far off.
func (t *trainer) steadyStagedSteps() int {
	stage, done := t.plan.Problem.Train.Stages[t.Stage], t.Step-t.StageStart
	steps := min(stage.Steps-done, firstOrderLifetime)
	if stage.DecayEvery > 0 {
		steps = min(steps, stage.DecayEvery-done%stage.DecayEvery)
	}
	for len(t.Annealed) > 0 && t.stagedPosition(t.Step+steps-1) != t.stagedPosition(t.Step) {
		steps--
	}
	return steps
}

// setStagedConstants gives each annealed constant the value that the latest
// stage set. One that no stage sets walks to its value over the first half of
// the steps, since the file's recipe has no room for waiting on progress. It
// reports whether a constant has changed, and whether one has further to walk.
func (t *trainer) setStagedConstants() (changed, walking bool) {
	if len(t.Annealed) == 0 {
		return false, false
	}
	stages := t.plan.Problem.Train.Stages
	position := t.stagedPosition(t.Step)
	for i, a := range t.formulation.Annealed {
		before := t.Annealed[i]
		if !slices.ContainsFunc(stages, func(s problem.Stage) bool { _, ok := s.Set[i]; return ok }) {
			t.Annealed[i], walking = valueAt(a, position), position < 1
		}
		for _, stage := range stages[:t.Stage+1] {
			if value, ok := stage.Set[i]; ok {
				t.Annealed[i] = value
			}
		}
		changed = changed || t.Annealed[i] != before
	}
	t.setSlots()
	return changed, walking
}
