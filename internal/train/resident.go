package train

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/num"
)

// descendOn takes as many steps of Adam or SGD as need nothing from the host but
// new uniform points. It leaves the state that single steps would.
func (t *trainer) descendOn(system engine.Resident, optimizer string, rate float64) ending {
	d := &t.descent
	d.Losses, d.Best = num.Resized(d.Losses, t.steadySteps()), num.Resized(d.Best, len(t.Weights))
	prepare := func(step int) {
		if step > 0 {
			t.refresh(t.Step + step - t.StageStart)
		}
	}
	if optimizer == "adam" {
		t.Memory.Moments.AdamOn(system, d, t.Weights, rate, prepare)
	} else {
		t.sgd.On(system, d, t.Weights, rate, prepare)
	}

	losses, end := d.Losses, running
	if broken := slices.IndexFunc(losses, num.NotFinite); broken >= 0 {
		losses, end = losses[:broken], diverged
	}
	if len(losses) > 0 {
		t.Weights, d.Best = d.Best, t.Weights
		t.consider(floats.Min(losses))
		t.Weights, d.Best = d.Best, t.Weights
	}
	t.Loss = d.Losses[min(len(losses), len(d.Losses)-1)]
	// The steps are reported together, so the pace is that of all of them.
	before := t.lastSeconds
	for _, loss := range losses {
		t.Work += t.gradientWork()
		t.stepped(optimizer, loss)
	}
	t.pace = t.lastSeconds - before
	return end
}

// steadySteps returns for how many steps the rate, the constants and any adaptive points stay as they are, up to a fraction of a second's work.
func (t *trainer) steadySteps() int {
	const mostWork = 2e12
	steps := min(firstOrderLifetime-(t.Step-t.StageStart)%firstOrderLifetime, 1+int(mostWork/max(1, t.gradientWork())))
	if budget := t.plan.Problem.Train.Steps; budget > 0 {
		steps = min(steps, budget-t.Step)
	}
	if !t.plan.Automatic() {
		steps = min(steps, t.steadyStagedSteps())
	}
	return steps
}
