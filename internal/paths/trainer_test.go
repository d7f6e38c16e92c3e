package paths

import (
	"fmt"
	"testing"

	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/train"
)

func hjbTrainer(tb testing.TB, dimension int, method string) *trainer {
	const text = "domain: {x: {range: [-inf, inf], dim: %d, around: 0}, t: [0, 1]}\nunknowns: [u]\ntrain: {method: %s}\n" +
		"equations: [u_t + lap(u) = sum(grad(u)^2)]\nconditions: {t = 1: u = log((1 + sum(x^2))/2)}"
	return trainerFor(tb, fmt.Sprintf(text, dimension, method))
}

func trainerFor(tb testing.TB, text string) *trainer {
	p, err := problem.Read("test", []byte(text), ".", nil)
	if err != nil {
		tb.Fatal(err)
	}
	pl, err := New(p)
	if err != nil {
		tb.Fatal(err)
	}
	t := newTrainer(tb.Context(), pl, train.Options{Threads: 1}, nil)
	tb.Cleanup(t.team.Close)
	return t
}

func TestTilesAllocateNothing(t *testing.T) {
	for _, method := range []string{"bsde", "galerkin"} {
		run := hjbTrainer(t, 20, method)
		run.advance(1)
		run.update = 0
		tile := func() {
			if !run.galerkin {
				run.simulateTile(0, 0)
			}
			run.learnTile(0, 0)
		}
		if count := testing.AllocsPerRun(5, tile); count > 0 {
			t.Errorf("%s: a tile allocates %g times", method, count)
		}
	}
}

func TestMemoryIsLinearInTheDimension(t *testing.T) {
	if small, large := hjbTrainer(t, 40, "bsde").bytes(), hjbTrainer(t, 400, "bsde").bytes(); large > 11*small {
		t.Errorf("ten times the axes take %d bytes, not about ten times %d", large, small)
	}
}

func BenchmarkStep(b *testing.B) {
	run := hjbTrainer(b, 100, "bsde")
	for b.Loop() {
		run.advance(1)
	}
}
