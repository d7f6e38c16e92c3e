package train

import (
	"context"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/engine/ranks"
	"github.com/gridless-pde/gridless/internal/engine/ranks/rankstest"
	"github.com/gridless-pde/gridless/internal/slow"
)

const volterra = "domain: {t: [0, 1]}\nequations: ['u_t + integral(u(t=s), s, 0, t) = 0']\nconditions: {t = 0: u = 1}\n"

func TestRanksTrainAsOneProcessDoes(t *testing.T) {
	slow.Test(t)
	stages := func(optimizer string) []string {
		return []string{"train.precision=float64", "train.points=200", "train.stages=[{optimizer: " + optimizer + ", steps: 6}]"}
	}
	for name, c := range map[string]struct {
		text      string
		overrides []string
	}{
		"automatic": {heat, []string{"train.steps=6"}},
		"annealed":  {steepening, []string{"train.steps=6"}},
		"integral":  {volterra, []string{"train.steps=3"}},
		"adam":      {heat, stages("adam")},
		"lbfgs":     {cubic, stages("lbfgs")},
		"dual":      {cubic, append(stages("gauss-newton"), "train.points=40")},
	} {
		want := solve(t, planFor(c.text, c.overrides...))
		rankstest.Run(3, func(w ranks.World) {
			got := must(Solve(t.Context(), planFor(c.text, c.overrides...), Options{Threads: 1, World: w}))
			distance := floats.Distance(got.Model.Pieces[0].Weights, want.Model.Pieces[0].Weights, 2)
			if got.Status != want.Status || got.Steps != want.Steps || !(distance < 1e-6) {
				t.Errorf("%s, rank %d: the weights are off by %.2g, and %s", name, w.Rank(), distance, got.Reason)
			}
		})
	}
}

func TestOneRankStopsTheRun(t *testing.T) {
	const steps = 4
	rankstest.Run(3, func(w ranks.World) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		got := must(Solve(ctx, planFor(heat), Options{Threads: 1, World: w, Progress: func(p Progress) {
			if p.Step == steps && w.Rank() == 1 {
				cancel()
			}
		}}))
		if got.Status != Interrupted || got.Steps != steps {
			t.Errorf("rank %d is %s after %d steps", w.Rank(), got.Status, got.Steps)
		}
	})
}
