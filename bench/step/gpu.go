package main

import (
	"bytes"
	"context"
	"fmt"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/bench/internal/harness"
)

// timeGPU reads the clock within one run, since a GPU's start takes longer, and varies more, than thousands of its steps.
func (b *benchmark) timeGPU(r row) (float64, error) {
	const stretch, warmUp = 100, 2
	text, err := files.ReadFile(r.Workload + ".yaml")
	if err != nil {
		return 0, err
	}
	problem, err := gridless.Read(r.Workload, bytes.NewReader(text), "train.precision="+r.Precision, "train.stages.1.steps=1e9")
	if err != nil {
		return 0, err
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	var marks, samples []float64
	progress := func(p gridless.Progress) {
		if p.Step%stretch != 0 {
			return
		}
		if marks = append(marks, p.Seconds); len(marks) > warmUp {
			samples = append(samples, (p.Seconds-marks[len(marks)-2])/stretch)
			if p.Seconds-marks[warmUp-1] > b.seconds && len(samples) >= b.repeats {
				stop()
			}
		}
	}
	result, err := gridless.Solve(ctx, problem, gridless.Options{Device: gpuName, Progress: progress})
	if err != nil {
		return 0, err
	}
	if result.Status != gridless.Interrupted {
		return 0, fmt.Errorf("the run ended early: %s", result.Reason)
	}
	return 1000 * harness.Median(samples), nil
}
