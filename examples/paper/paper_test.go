package main

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/slow"
)

// must is for steps that a test does not examine.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func find(size, name string) experiment {
	all := sizes[size].experiments()
	return all[slices.IndexFunc(all, func(e experiment) bool { return e.name == name })]
}

func TestEverySizeChecks(t *testing.T) {
	for name, size := range sizes {
		weights := map[string]int{}
		for _, e := range size.experiments() {
			d := must(must(e.problem()).Check(gridless.Options{}))
			if weights[e.name] = d.Plan.Weights; len(d.Warnings) > 0 {
				t.Errorf("%s at the size %s: %v", e.name, name, d.Warnings)
			}
		}
		plain, gated := weights["viscous"], weights["gated"]
		if ratio := float64(gated) / float64(plain); ratio < 0.95 || ratio > 1.05 || name == "full" && (plain != 248_451 || gated != 249_861) {
			t.Errorf("the networks of the size %s have %d and %d weights", name, plain, gated)
		}
	}
}

// firstSteps trains until a step, and is then cancelled, which spares the estimate.
func firstSteps(t *testing.T, p *gridless.Problem, count int) (steps []gridless.Progress) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	must(gridless.Solve(ctx, p, gridless.Options{Threads: 1, Progress: func(step gridless.Progress) {
		step.Annealed = slices.Clone(step.Annealed)
		if steps = append(steps, step); len(steps) == count {
			cancel()
		}
	}}))
	return steps[:count]
}

func TestThePapersNetworksTrain(t *testing.T) {
	slow.Test(t)
	for _, name := range []string{"viscous", "gated"} {
		steps := firstSteps(t, must(find("full", name).problem("train.points={equations: 128, t = 0 or boundary: 64}", "train.sampling=sobol")), 12)
		if first, last := steps[0].Loss, steps[len(steps)-1].Loss; !(last < 0.9*first) {
			t.Errorf("the loss of %s goes from %g to %g", name, first, last)
		}
	}
}

func TestStagesSetTheViscosity(t *testing.T) {
	for name, want := range map[string][]float64{"annealed": {0.05, 0.01, 0.009, 0.007, 0.005}, "unannealed": {0.005, 0.005, 0.005, 0.005, 0.005}} {
		for i, step := range firstSteps(t, must(find("quick", name).problem("constants.steps=25")), 15) {
			if step.Annealed[0] != want[i/3] {
				t.Errorf("%s has tau = %g at step %d", name, step.Annealed[0], step.Step)
			}
		}
	}
}

func TestStudyMakesAllAndReusesItsRuns(t *testing.T) {
	slow.Test(t)
	sizes["tiny"] = size{[]string{"network.layers=2", "network.width=4", "train.points=64", "constants.steps=100"}, 2}
	defer delete(sizes, "tiny")
	folder := t.TempDir()
	conduct := func(seed uint64, only ...string) (log string) {
		var text strings.Builder
		s := study{size: "tiny", folder: folder, only: only, options: gridless.Options{Steps: 100, Seed: seed, Tolerance: 0.5}, log: &text}
		if err := s.conduct(t.Context(), io.Discard); err != nil {
			t.Fatal(err)
		}
		return text.String()
	}
	if log := conduct(0, "reaction"); strings.Count(log, "left out") != 13 {
		t.Errorf("with one run:\n%s", log)
	}
	if log := conduct(0); strings.Count(log, "reusing") != 1 || len(must(filepath.Glob(filepath.Join(folder, "tiny", "figure*.png")))) != 14 {
		t.Errorf("with the other runs:\n%s", log)
	}
	if log := conduct(1, "reaction"); strings.Contains(log, "reusing") {
		t.Errorf("with another seed:\n%s", log)
	}
}

func TestStudyRefusesUnknownNames(t *testing.T) {
	for want, s := range map[string]study{`no size "huge"`: {size: "huge"}, `no run "gate"`: {size: "quick", only: []string{"gate"}}} {
		if err := s.conduct(t.Context(), io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
