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
	problem, err := example("sod", "constants.tau=0")
	if err != nil {
		return err
	}
	if sizes == nil {
		sizes = []int{350, 2000, 16000}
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
			output, err := harness.Python(python, "-c", peerScript, fmt.Sprint(cells), fmt.Sprint(cells)).Output()
			if err != nil {
				return fmt.Errorf("the peer: %w", err)
			} else if json.Unmarshal(output, &peer) != nil || len(peer.Values) != len(own.Values) {
				return fmt.Errorf("the peer gave no solution on %d cells", cells)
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
			found, err := values(r)
			return timing{Seconds: harness.Median(seconds), Setup: harness.Median(setups), Values: found}, err
		}
	}
}
