package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/bench/internal/harness"
)

// pair is a problem file, and the change that makes its neighbour.
type pair struct {
	file, change string
	tolerance    float64
}

var pairs = []pair{
	{"examples/burgers.yaml", "constants.nu=0.009/pi", 1e-3},
	{"examples/burgers.yaml", "constants.nu=0.009/pi", 1e-5},
	{"examples/heat.yaml", "constants.k=0.11", 1e-5},
	{"examples/brusselator.yaml", "constants.A2=2.05", 1e-3},
	{"examples/sod.yaml", "constants.gamma=1.6", 1e-2},
	{"bench/suite/systems-kovasznay.yaml", "constants.Re=44", 1e-4},
}

func main() {
	seeds := flag.Int("seeds", 3, "take the median over this many seeds")
	threads := flag.Int("threads", 0, "use this many threads; 0 is all cores")
	only := flag.String("only", "", "run the files whose path holds this text")
	flag.Parse()
	harness.Header(os.Stdout, "Problem", "Change", "Tolerance", "Steps, cold", "Steps, warm", "Seconds, cold", "Seconds, warm", "Times sooner")
	for _, p := range pairs {
		if !strings.Contains(p.file, *only) {
			continue
		}
		var figures [4][]float64
		for seed := range *seeds {
			cold, warm, err := p.solve(gridless.Options{Tolerance: p.tolerance, Seed: uint64(seed), Threads: *threads})
			if err != nil {
				log.Fatalf("%s, seed %d: %v", p.file, seed, err)
			}
			for i, figure := range []float64{float64(cold.Steps), float64(warm.Steps), cold.Seconds, warm.Seconds} {
				figures[i] = append(figures[i], figure)
			}
		}
		cells := []string{p.file, p.change, fmt.Sprint(p.tolerance)}
		for _, all := range figures {
			cells = append(cells, harness.Figure("%.3g", harness.Median(all)))
		}
		harness.Row(os.Stdout, append(cells, harness.Figure("%.1f", harness.Median(figures[2])/harness.Median(figures[3])))...)
	}
}

// solve solves the neighbour from random weights, and from the solution of the file as it is.
func (p pair) solve(o gridless.Options) (cold, warm *gridless.Result, err error) {
	source, err := converge(o, p.file)
	if err != nil {
		return nil, nil, err
	}
	if cold, err = converge(o, p.file, p.change); err != nil {
		return nil, nil, err
	}
	o.From = source.Model
	warm, err = converge(o, p.file, p.change)
	return cold, warm, err
}

func converge(o gridless.Options, file string, overrides ...string) (*gridless.Result, error) {
	problem, err := gridless.Load(file, overrides...)
	if err != nil {
		return nil, err
	}
	result, err := gridless.Solve(context.Background(), problem, o)
	if err == nil && result.Status != gridless.Converged {
		err = fmt.Errorf("%s: %s", result.Status, result.Reason)
	}
	return result, err
}
