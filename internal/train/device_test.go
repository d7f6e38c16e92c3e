package train

import (
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/engine/enginetest"
	"github.com/gridless-pde/gridless/internal/nvidia/nvidiatest"
	"github.com/gridless-pde/gridless/internal/slow"
)

func TestMain(m *testing.M) {
	defer nvidiatest.Remove()
	m.Run()
}

func TestGPUTakesTheStepsOfTheCPU(t *testing.T) {
	slow.Test(t)
	const small = "network: {layers: 2, width: 5}\n"
	for name, text := range map[string]string{
		"stages that decay and anneal": steepening + small + `train: {precision: float64, points: 64, sampling: uniform, stages: [
			{optimizer: adam, steps: 130, rate: 1e-2, decay: {every: 47, factor: 0.5}}, {optimizer: sgd, steps: 7}]}`,
		"adaptive points":      heat + small + "train: {precision: float64, points: 64, steps: 110, stages: [{optimizer: adam, steps: 300}]}",
		"the automatic recipe": heat + small + "train: {steps: 7}",
	} {
		t.Run(name, func(t *testing.T) {
			slow.TestIf(t, name != "the automatic recipe")
			nvidiatest.Use(t)
			pl := planFor(strings.ReplaceAll(text, "\t", " "))
			want, got := solve(t, pl), must(Solve(t.Context(), pl, Options{Threads: 1, GPU: true}))
			figures := func(o *Outcome) (losses []float64) {
				for _, entry := range o.History {
					losses = append(losses, entry.Loss)
				}
				return losses
			}
			if got.Steps != want.Steps || got.Status != want.Status {
				t.Fatalf("%s after %d steps, want %s after %d", got.Status, got.Steps, want.Status, want.Steps)
			}
			if !floats.EqualApprox(figures(got), figures(want), 1e-6) {
				t.Errorf("the losses are\n%v, want\n%v", figures(got), figures(want))
			}
			enginetest.ExpectClose(t, "the weights", got.Model.Pieces[0].Weights, want.Model.Pieces[0].Weights, 1e-5)
			enginetest.ExpectClose(t, "the estimate", got.Estimate, want.Estimate, 1e-2)
		})
	}
}

func TestGPUNeverFallsBackInSilence(t *testing.T) {
	for fault, want := range map[string]string{"no-gpu": "no CUDA-capable device", "arithmetic": "self-check failed", "memory": "no room"} {
		t.Run(fault, func(t *testing.T) {
			nvidiatest.UseFaulty(t, fault)
			if outcome, err := Solve(t.Context(), planFor(cubic), Options{Threads: 1, GPU: true}); outcome != nil || err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("the outcome is %v, and the error %v", outcome, err)
			}
		})
	}
}

func TestGPUThatFailsLaterLeavesTheBestModel(t *testing.T) {
	slow.Test(t)
	nvidiatest.UseFaulty(t, "")
	fail := func(p Progress) {
		if p.Step == 4 {
			nvidiatest.UseFaulty(t, "lost")
		}
	}
	outcome, err := Solve(t.Context(), planFor(cubic, "network={layers: 1, width: 5}", "train.tolerance=1e-12"), Options{Threads: 1, GPU: true, Progress: fail})
	if err == nil || outcome == nil || outcome.Steps != 4 || outcome.Status == Converged || floats.HasNaN(outcome.Model.Pieces[0].Weights) {
		t.Errorf("the outcome is %+v, and the error %v", outcome, err)
	}
}
