package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/bench/internal/harness"
)

func main() {
	log.SetFlags(0)
	program := flag.String("gridless", "", "the `program` to run (default: build this checkout)")
	tolerance := flag.String("tolerance", "1e-3", "the estimated `error` to reach")
	steps := flag.String("steps", "300", "the most steps of a run")
	seeds := flag.Int("seeds", 3, "how many runs each median is of")
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("usage: conditions [flags] FILE...")
	}
	command, err := harness.NewCommand(*program)
	if err != nil {
		log.Fatal(err)
	}
	defer command.Close()

	harness.Header(os.Stdout, "Problem", "Conditions", "Converged", "Steps", "Seconds", "True error")
	for _, file := range flag.Args() {
		for _, conditions := range []string{"penalty", "exact", "learned"} {
			cells, err := measure(command, *seeds, file, "--set", "train.conditions="+conditions, "--tolerance", *tolerance, "--steps", *steps, "--threads", "1")
			if err != nil {
				log.Print(err)
				cells = []string{"no result", "", "", ""}
			}
			harness.Row(os.Stdout, append([]string{strings.TrimSuffix(filepath.Base(file), ".yaml"), conditions}, cells...)...)
		}
	}
}

func measure(command *harness.Command, seeds int, args ...string) (cells []string, err error) {
	var steps, seconds, errors []float64
	converged := 0
	for seed := range seeds {
		run, err := command.Solve(nil, nil, append(args, "--seed", fmt.Sprint(seed))...)
		if err != nil {
			return nil, err
		}
		if run.Status == gridless.Converged {
			converged++
		}
		steps, seconds, errors = append(steps, float64(run.Steps)), append(seconds, run.Seconds), append(errors, run.TrueError())
	}
	return []string{
		fmt.Sprintf("%d of %d", converged, seeds), harness.Figure("%.0f", harness.Median(steps)),
		harness.Figure("%.2f", harness.Median(seconds)), harness.Figure("%.1e", harness.Median(errors)),
	}, nil
}
