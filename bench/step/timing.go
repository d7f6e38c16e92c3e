package main

import (
	"errors"
	"math"

	"github.com/gridless-pde/gridless/bench/internal/harness"
)

// timeStep returns the seconds of one step, given the seconds of a whole run of some steps.
func timeStep(target float64, repeats int, run func(steps int) (float64, error)) (float64, error) {
	const short = 2
	base, err := run(short)
	// The pilot lengthens a run until its steps stand out from the noise of the rest.
	extra, gain := 1, 0.0
	for err == nil && gain < target/4 {
		if extra *= 2; gain < target/32 && extra > 2 {
			extra *= 4
		}
		gain, err = run(short + extra)
		gain -= base
	}
	if err != nil {
		return 0, err
	}
	extra = max(2, int(math.Round(float64(extra)*target/gain)))

	var samples []float64
	for range repeats {
		if base, err = run(short); err != nil {
			return 0, err
		}
		long, err := run(short + extra)
		if err != nil {
			return 0, err
		}
		samples = append(samples, (long-base)/float64(extra))
	}
	if seconds := harness.Median(samples); seconds > 0 {
		return seconds, nil
	}
	return 0, errors.New("the long runs were no slower than the short ones; use an idle machine, or more -seconds")
}
