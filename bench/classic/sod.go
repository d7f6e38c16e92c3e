package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"os"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/bench/internal/harness"
)

//go:embed peer.py
var peerScript string

// timing is the median time of a solve, and what it found.
type timing struct {
	// Seconds leaves out compiling, and Setup is what Gridless spends on that.
	Seconds, Setup float64
	Variant        string
	// Values holds rho, u and p, cell after cell.
	Values []float64
}

func timeSod(python string, sizes []int, threads int) error {
	problem, err := harness.Example("sod", "constants.tau=0")
	if err != nil {
		return err
	}
	if sizes == nil {
		sizes = []int{350, 2000, 10000}
	}
	harness.Header(os.Stdout, "Cells", "Steps", "Gridless, ms", "JAX, ms", "Ratio", "Gridless's setup, ms", "Ratio with it", "JAX's best variant", "Largest difference")
	for _, cells := range sizes {
		// As many steps as cells make a CFL number of about 0.23.
		own, err := timeGridless(problem, gridless.ClassicOptions{Scheme: gridless.Scheme{Method: "fv2", Cells: cells, Steps: cells}, Threads: threads})
		if err != nil {
			return err
		}
		peer, difference := timing{Seconds: math.NaN()}, math.NaN()
		if python != "" {
			if peer, err = timePeer(python, cells); err != nil {
				return err
			}
			difference = floats.Distance(own.Values, peer.Values, math.Inf(1))
		}
		harness.Row(os.Stdout, fmt.Sprint(cells), fmt.Sprint(cells), harness.Figure("%.4g", 1e3*own.Seconds), harness.Figure("%.4g", 1e3*peer.Seconds),
			harness.Figure("%.2f", peer.Seconds/own.Seconds), harness.Figure("%.2g", 1e3*own.Setup), harness.Figure("%.2f", peer.Seconds/(own.Seconds+own.Setup)),
			peer.Variant, harness.Figure("%.0e", difference))
	}
	return nil
}

// timeGridless repeats a solve at least three times, and for a second, as the peer does.
func timeGridless(problem *gridless.Problem, o gridless.ClassicOptions) (timing, error) {
	var seconds, setups []float64
	for {
		r, err := gridless.Classic(context.Background(), problem, o)
		if err != nil {
			return timing{}, err
		}
		seconds, setups = append(seconds, r.Seconds-r.SetupSeconds), append(setups, r.SetupSeconds)
		if len(seconds) >= 3 && floats.Sum(seconds) >= 1 {
			found, err := harness.Values(r.Columns, r.Points)
			return timing{Seconds: harness.Median(seconds), Setup: harness.Median(setups), Values: found}, err
		}
	}
}

// timePeer returns the better time of two ways of compiling: a call for each fused operation, or one for the whole loop.
func timePeer(python string, cells int) (timing, error) {
	best := timing{Seconds: math.Inf(1)}
	for name, flag := range map[string]string{"": "", ", one function": " --xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=1000000000"} {
		process := harness.Python(python, "-c", peerScript, fmt.Sprint(cells), fmt.Sprint(cells))
		process.Env = append(process.Env, "XLA_FLAGS=--xla_cpu_prefer_vector_width=512"+flag)
		output, err := process.Output()
		if err != nil {
			return best, fmt.Errorf("the peer: %w", err)
		}
		var found timing
		if json.Unmarshal(output, &found) != nil || len(found.Values) != 3*cells {
			return best, fmt.Errorf("the peer gave no solution on %d cells", cells)
		}
		if found.Variant += name; found.Seconds < best.Seconds {
			best = found
		}
	}
	return best, nil
}
