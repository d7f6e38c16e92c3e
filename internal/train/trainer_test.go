package train

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/problem"
)

const (
	cubic = "domain: {x: [0, 1]}\nequations: [u_xx = 6*x]\nconditions: {x = 0: u = 0, x = 1: u_x = 3}\nreference: {u: x^3}\n"
	heat  = `
domain: {x: [0, 1], t: [0, 1]}
equations: [u_t = 0.2*u_xx]
conditions: {t = 0: u = cos(pi*x), boundary: u_x = 0}
reference: {u: cos(pi*x)*exp(-0.2*pi^2*t)}
`
	// steepening is a Burgers wave at rest, whose viscosity is annealed.
	steepening = `
domain: {x: [-1, 1]}
constants: {nu: {value: 0.1, anneal_from: 1}}
equations: [nu*u_x = (u^2 - 1)/2]
conditions: {x = 0: u = 0}
reference: {u: -tanh(x/0.2)}
`
)

// must is for steps that a test does not examine.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// planFor plans a problem, whose unknown is u unless it says otherwise.
func planFor(text string, overrides ...string) *plan.Plan {
	if !strings.Contains(text, "unknowns:") {
		text += "\nunknowns: [u]"
	}
	return must(plan.New(must(problem.Read("p.yaml", []byte(text), ".", overrides))))
}

func solve(t *testing.T, pl *plan.Plan) *Outcome {
	return must(Solve(t.Context(), pl, Options{Threads: 1}))
}

// start returns a trainer for a test to advance.
func start(t *testing.T, pl *plan.Plan, threads int) *trainer {
	tr := must(newTrainer(t.Context(), pl, Options{Threads: threads}))
	t.Cleanup(tr.workers.Close)
	return tr
}

func (t *trainer) advanceOnce() ending {
	if t.plan.Automatic() {
		return t.advanceAutomatically()
	}
	return t.advanceStages()
}

// advanceUntil steps until the condition holds, and fails if the run ends or drags on before that.
func advanceUntil(t *testing.T, tr *trainer, reached func() bool) {
	t.Helper()
	for first := tr.Step; !reached(); {
		if end := tr.advanceOnce(); end != running || tr.Step > first+5000 {
			t.Fatalf("the run is over at step %d: %s", tr.Step, tr.conclude(end).Reason)
		}
	}
}

// finish runs a trainer to its end, within a budget of steps.
func finish(tr *trainer, steps int) *Outcome {
	for tr.Step < steps {
		if end := tr.advanceOnce(); end != running {
			return tr.conclude(end)
		}
	}
	return tr.conclude(outOfSteps)
}

// trueError returns the largest error of an unknown against the problem's reference, relative to its variation.
func trueError(pl *plan.Plan, m *model.Model) (worst float64) {
	for _, score := range must(m.Score(pl.Problem.References, nil)) {
		worst = max(worst, *score.RelativeToVariation)
	}
	return worst
}

func TestThreadsDoNotChangeABit(t *testing.T) {
	for name, pl := range map[string]*plan.Plan{
		"automatic, with annealing": planFor(heat+"constants: {k: {value: 0.2, anneal_from: 0.5}}", "equations=[u_t = k*u_xx]", "train.steps=200"),
		"Adam in float32":           planFor(heat, "train={precision: float32, points: 700, stages: [{optimizer: adam, steps: 120}]}"),
	} {
		var first *Outcome
		for _, threads := range []int{1, 2, 5} {
			o := must(Solve(t.Context(), pl, Options{Threads: threads}))
			if first == nil {
				first = o
			}
			sameLoss := func(a, b Progress) bool { return a.Loss == b.Loss && slices.Equal(a.Annealed, b.Annealed) }
			if !slices.Equal(o.Model.Pieces[0].Weights, first.Model.Pieces[0].Weights) || !slices.Equal(o.Estimate, first.Estimate) || !slices.EqualFunc(o.History, first.History, sameLoss) {
				t.Errorf("%s: %d threads give another run than one", name, threads)
			}
			if o.Status != Converged && o.Status != Finished {
				t.Errorf("%s: %s", name, o.Reason)
			}
		}
	}
}

// allocations counts those of some steps together, since a mean would round a rare one down to none.
// The count covers the whole process, whose runtime allocates now and then to park a goroutine, so it is the least of some tries.
func allocations(t *testing.T, tr *trainer, steps int) float64 {
	const tries = 3
	least := math.Inf(1)
	for try := 0; try < tries && least > 0; try++ {
		least = min(least, testing.AllocsPerRun(1, func() {
			for range steps {
				if end := tr.advanceOnce(); end != running {
					t.Fatalf("the run is over at step %d", tr.Step)
				}
			}
		}))
	}
	return least
}

func TestStagedStepsAllocateNothing(t *testing.T) {
	const settledDraws = 30 // adaptive draws vary in size, and their buffers grow to the largest
	for optimizer, lifetime := range map[string]int{"adam": firstOrderLifetime, "sgd": firstOrderLifetime, "gauss-newton": newtonLifetime} {
		for _, sampling := range []string{"uniform", "sobol", "adaptive"} {
			t.Run(optimizer+" with "+sampling, func(t *testing.T) {
				tr := start(t, planFor(heat, "network={layers: 2, width: 8}", "train={points: 256, sampling: "+sampling+", stages: [{optimizer: "+optimizer+", steps: 1e5}]}"), 2)
				advanceUntil(t, tr, func() bool { return tr.Step == settledDraws*lifetime })
				draws := tr.Draws
				if count := allocations(t, tr, 3*lifetime); count > 0 || tr.Draws < draws+6 {
					t.Errorf("%g allocations in %d steps with %d draws", count, 3*lifetime, (tr.Draws-draws)/2)
				}
			})
		}
	}
}

func TestAutomaticStepsAllocateNothing(t *testing.T) {
	tr := start(t, planFor(heat, "train.tolerance=1e-13", "network={layers: 2, width: 12}"), 2)
	advanceUntil(t, tr, func() bool { return tr.Draws == 8 })
	setting, draws := tr.Setting, tr.Draws
	if count := allocations(t, tr, 12); count > 0 || tr.Draws < draws+2 || !reflect.DeepEqual(setting, tr.Setting) {
		t.Errorf("%g allocations, %d draws, and the setting goes from %+v to %+v", count, tr.Draws-draws, setting, tr.Setting)
	}
}

func TestRatesFollowTheirSchedules(t *testing.T) {
	tr := start(t, planFor(cubic, `train={precision: float64, points: 64, stages: [
		{optimizer: sgd, steps: 5, rate: 0.008, decay: {every: 2, factor: 0.5}},
		{optimizer: sgd, steps: 4, rate: 0.01, decay: {every: 3, factor: 0.1}},
		{optimizer: sgd, steps: 2}]}`), 1)
	for step, want := range []float64{0.008, 0.008, 0.004, 0.004, 0.002, 0.01, 0.01, 0.01, 0.001, defaultRate, defaultRate} {
		// The slope of the loss along the last weight, by a central difference.
		const h = 1e-4
		before, last := slices.Clone(tr.Weights), len(tr.Weights)-1
		tr.advanceStages()
		moved := before[last] - tr.Weights[last]
		before[last] += h
		above := tr.system.Residuals(before, nil)
		before[last] -= 2 * h
		if rate := moved / ((above - tr.system.Residuals(before, nil)) / (2 * h)); !(math.Abs(rate/want-1) < 1e-5) {
			t.Errorf("step %d has the rate %g, want %g", step+1, rate, want)
		}
	}
	if end := tr.advanceStages(); end != stagesDone {
		t.Errorf("the run goes on after its stages")
	}
}

func TestHistoryKeepsEvenlySpacedStepsAndTheLast(t *testing.T) {
	for _, steps := range []int{1, historyLength, historyLength + 1, 2*historyLength + 2, 100_000} {
		h, annealed := newHistory(1), []float64{0}
		for step := 1; step <= steps; step++ {
			annealed[0] = float64(step)
			h.record(Progress{Step: step, Annealed: annealed})
		}
		n := len(h.entries)
		if n > historyLength || n < min(steps, historyLength/2) || h.entries[0].Step != 1 || h.entries[n-1].Step != steps {
			t.Fatalf("of %d steps %d are kept, from %d to %d", steps, n, h.entries[0].Step, h.entries[n-1].Step)
		}
		for i, p := range h.entries {
			if p.Annealed[0] != float64(p.Step) || 0 < i && i < n-1 && p.Step != 1+i*(h.entries[1].Step-1) {
				t.Fatalf("of %d steps, entry %d is %+v", steps, i, p)
			}
		}
	}
}
