package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/bench/internal/harness"
)

// folder holds the problems, relative to the root of the repository.
const folder = "bench/many"

// problem is a file with its limits on time and error.
type problem struct {
	name, file     string
	seconds, error float64
	flags          []string
}

func problems() []problem {
	list := []problem{
		{name: "hjb", seconds: 120, error: 0.085e-2}, {name: "allen-cahn", seconds: 300, error: 0.15e-2}, {name: "default-risk", seconds: 300, error: 0.25e-2},
		{name: "basket", seconds: 120, error: 0.2e-2}, {name: "regulator", seconds: 120, error: 0.2e-2}, {name: "reverting", seconds: 120, error: 0.2e-2},
		{name: "poisson", seconds: 600, error: 1e-2},
	}
	for _, d := range []string{"3", "20", "100", "200"} {
		list = append(list, problem{"american-" + d, "american", 600, 0.1e-2, []string{"--set", "constants.d=" + d}})
	}
	return list
}

// row is one run.
type row struct {
	Problem string `json:"problem"`
	Seed    string `json:"seed"`
	harness.Run
}

func main() {
	log.SetFlags(0)
	program := flag.String("gridless", "", "the `program` to run (default: build this checkout)")
	out := flag.String("out", "many.jsonl", "append each row to this `file`")
	seeds := flag.String("seeds", "0", "a `list` of seeds")
	step := flag.Bool("step", false, "time a step, and solve nothing")
	python := flag.String("python", "", "a Python `program` that has JAX, for -step")
	flag.Parse()
	var err error
	if *step {
		err = timeSteps(*python, *out)
	} else {
		err = solveAll(*program, *out, strings.Split(*seeds, ","), flag.Args())
	}
	if err != nil {
		log.Fatal(err)
	}
}

func solveAll(program, out string, seeds, names []string) error {
	chosen := slices.DeleteFunc(problems(), func(p problem) bool { return len(names) > 0 && !slices.Contains(names, p.name) })
	if len(chosen) < len(names) {
		return fmt.Errorf("some of %v are no problems of this benchmark", names)
	}
	command, err := harness.NewCommand(program)
	if err != nil {
		return err
	}
	defer command.Close()
	harness.Header(os.Stdout, "Problem", "Seed", "Status", "Seconds", "Allowed", "Estimate", "Error", "Allowed", "Estimate/error", "Peak MB")
	for _, p := range chosen {
		for _, seed := range seeds {
			r := row{Problem: p.name, Seed: seed}
			args := []string{filepath.Join(folder, cmp.Or(p.file, p.name)+".yaml"), "--seed", seed, "--seconds", fmt.Sprint(p.seconds)}
			if r.Run, err = command.Solve(nil, nil, append(args, p.flags...)...); err != nil {
				return err
			}
			if err := harness.Save(out, r); err != nil {
				return err
			}
			score, estimate := r.Reference["u"], r.EstimatedError["u"]
			found := cmp.Or(score.RelativeToVariation, score.RelativeL2)
			if found == nil {
				return fmt.Errorf("%s has no score: %s", p.name, r.Reason)
			}
			harness.Row(os.Stdout, p.name, seed, string(r.Status), fmt.Sprintf("%.1f", r.Wall), fmt.Sprint(p.seconds), fmt.Sprintf("%.1e", estimate),
				fmt.Sprintf("%.1e", *found), fmt.Sprintf("%.1e", p.error), fmt.Sprintf("%.1f", estimate / *found), fmt.Sprintf("%.0f", r.PeakMB))
		}
	}
	return nil
}
