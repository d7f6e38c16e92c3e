package train

import (
	"math"

	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/optimize"
)

// A draw of adaptive or Sobol points lasts for this many steps.
const (
	firstOrderLifetime  = 100
	quasiNewtonLifetime = 300
	newtonLifetime      = 3
)

// descend takes a step of Adam, SOAP or SGD, or on a GPU a run of steps.
func (t *trainer) descend(optimizer string, rate float64) ending {
	t.refresh(t.Step - t.StageStart)
	if system, ok := t.system.(engine.Resident); ok && optimizer != "soap" {
		return t.descendOn(system, optimizer, rate)
	}
	loss := t.system.Gradient(t.Weights, t.gradient)
	if t.consider(loss); !num.Finite(loss) {
		return diverged
	}
	switch optimizer {
	case "adam":
		t.Memory.Moments.Adam(t.fast, t.Weights, t.gradient, rate)
	case "soap":
		t.soap().Step(t.fast, t.Weights, t.gradient, rate)
	default:
		t.sgd.Step(t.fast, t.Weights, t.gradient, rate)
	}
	t.Work += t.gradientWork()
	t.stepped(optimizer, loss)
	return running
}

func (t *trainer) soap() *optimize.SOAP {
	soap := &t.Memory.SOAP
	if soap.Blocks == nil {
		for _, b := range t.formulation.Ansatz.Blocks() {
			soap.Blocks = append(soap.Blocks, optimize.Block{Offset: b.Offset, Rows: b.Rows, Columns: b.Columns})
		}
	}
	return soap
}

// search takes a step of a method that only ever lowers the loss, and draws new
// points if it cannot. Changed says that the loss is another function than at
// the last step. The ending is stalled, and no step is counted, if new points do not help.
func (t *trainer) search(optimizer string, changed bool) ending {
	lifetime := quasiNewtonLifetime
	if optimizer == "gauss-newton" {
		lifetime = newtonLifetime
	}
	for fresh := t.isDrawDue(t.Step-t.StageStart, lifetime); ; fresh = true {
		if fresh {
			t.redraw()
		}
		if loss := t.beginSearch(optimizer, fresh || changed); fresh {
			if t.consider(loss); !num.Finite(loss) {
				return diverged
			}
		}
		if loss, moved := t.finishSearch(optimizer); moved {
			t.stepped(optimizer, loss)
			return running
		}
		if fresh {
			return stalled
		}
	}
}

// beginSearch prepares a step. It returns the loss, unless that has not changed and is known already.
func (t *trainer) beginSearch(optimizer string, changed bool) float64 {
	switch {
	case optimizer == "gauss-newton":
		t.Work += t.normalWork(t.system.Len())
		return t.gaussNewton().Linearize(t.Weights)
	case changed:
		return t.quasiNewton(optimizer).Begin(t.Weights)
	}
	return math.NaN()
}

func (t *trainer) finishSearch(optimizer string) (loss float64, moved bool) {
	if optimizer == "gauss-newton" {
		return t.gaussNewton().Step(t.Weights, &t.Damping)
	}
	t.Work += t.gradientWork()
	return t.quasiNewton(optimizer).Step(t.Weights)
}

func (t *trainer) quasiNewton(optimizer string) optimize.QuasiNewton {
	if optimizer == "broyden" {
		return t.Memory.Broyden.On(t.fast, t.system, len(t.Weights))
	}
	return t.Memory.LBFGS.On(t.system)
}

func (t *trainer) gradientWork() float64 {
	return 3 * float64(t.programs[0].Work*t.formulation.Terms[0].Points)
}
