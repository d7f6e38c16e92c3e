package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/bench/internal/harness"
)

// timing is the milliseconds of a step.
type timing struct {
	Dimension int     `json:"dimension"`
	Gridless  float64 `json:"gridless_ms"`
	JAX       float64 `json:"jax_ms,omitempty"`
}

func timeSteps(python, out string) error {
	harness.Header(os.Stdout, "Dimension", "Step, ms", "Per dimension, µs", "jax.jit, ms", "Speed-up")
	for _, d := range []int{10, 30, 100, 300, 1000} {
		t, peer := timing{Dimension: d}, math.NaN()
		var err error
		if t.Gridless, err = timeStep(d); err != nil {
			return err
		}
		if python != "" {
			output, err := harness.Python(python, filepath.Join(folder, "step_peer.py"), fmt.Sprint(d)).Output()
			if err != nil {
				return err
			}
			if peer, err = strconv.ParseFloat(strings.TrimSpace(string(output)), 64); err != nil {
				return err
			}
			t.JAX = peer
		}
		if err := harness.Save(out, t); err != nil {
			return err
		}
		harness.Row(os.Stdout, fmt.Sprint(d), fmt.Sprintf("%.2f", t.Gridless), fmt.Sprintf("%.1f", 1e3*t.Gridless/float64(d)),
			harness.Figure("%.2f", peer), harness.Figure("%.1f", peer/t.Gridless))
	}
	return nil
}

// timeStep returns the mean over some steps after the first few, which includes the optimizer's occasional eigenvectors.
func timeStep(dimension int) (milliseconds float64, err error) {
	const first, last = 64, 192
	p, err := gridless.Load(filepath.Join(folder, "hjb.yaml"), fmt.Sprintf("domain.x.dim=%d", dimension), "train.method=bsde")
	if err != nil {
		return 0, err
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	var began float64
	_, err = gridless.Solve(ctx, p, gridless.Options{Progress: func(step gridless.Progress) {
		switch step.Step {
		case first:
			began = step.Seconds
		case last:
			milliseconds = 1e3 * (step.Seconds - began) / (last - first)
			stop()
		}
	}})
	return milliseconds, err
}
