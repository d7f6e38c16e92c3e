package train

import (
	"testing"

	"github.com/gridless-pde/gridless/internal/engine/enginetest"
	"github.com/gridless-pde/gridless/internal/nvidia/nvidiatest"
	"github.com/gridless-pde/gridless/internal/slow"
)

// expectSolved checks that a run converges, and that its first unknown is as close to the reference as it says.
func expectSolved(t *testing.T, text string, overrides ...string) {
	t.Helper()
	pl := planFor(text, overrides...)
	outcome := solve(t, pl)
	score := must(outcome.Model.Score(pl.Problem.References, nil))[pl.Problem.Unknowns[0].Name]
	if outcome.Status != Converged || !(*score.RelativeToVariation < 2*pl.Tolerance) {
		t.Errorf("%v: the error is %.2g, and %s", overrides, *score.RelativeToVariation, outcome.Reason)
	}
}

// expectSameOnGPU checks that both engines end at the same weights.
func expectSameOnGPU(t *testing.T, text string, overrides ...string) {
	t.Helper()
	slow.Test(t)
	nvidiatest.Use(t)
	pl := planFor(text, overrides...)
	want, got := solve(t, pl), must(Solve(t.Context(), pl, Options{Threads: 1, GPU: true}))
	enginetest.ExpectClose(t, "the weights", got.Model.Pieces[0].Weights, want.Model.Pieces[0].Weights, 1e-5)
}

func TestEachKindAndActivationConverges(t *testing.T) {
	for _, network := range []string{
		"kind=gated", "kind=residual", "activation=sin", "activation=sigmoid", "activation=swish", "activation=z^2 + z",
	} {
		expectSolved(t, heat, "network."+network, "train.steps=100")
	}
}

func TestGPUTrainsEachKind(t *testing.T) {
	for _, kind := range []string{"gated", "residual"} {
		expectSameOnGPU(t, cubic, "network={layers: 3, width: 4, kind: "+kind+"}", "train.steps=2")
	}
}
