package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/bench/internal/harness"
	"github.com/gridless-pde/gridless/bench/internal/manufactured"
)

type benchmark struct {
	first, count uint64
	tolerance    float64
	program, out string
	flags        []string
}

func main() {
	log.SetFlags(0)
	var b benchmark
	flag.Uint64Var(&b.first, "first", 0, "the first `seed`")
	flag.Uint64Var(&b.count, "count", 300, "how many problems to solve")
	flag.Float64Var(&b.tolerance, "tolerance", 1e-3, "the tolerance of each run")
	flag.StringVar(&b.program, "gridless", "", "the `program` to run (default: build this checkout)")
	flag.StringVar(&b.out, "out", "random.jsonl", "append each row to this `file`")
	prints := flag.Bool("print", false, "print the problem file of the first seed, and solve nothing")
	flag.Parse()
	if *prints {
		fmt.Print(manufactured.New(b.first).Text)
		return
	}
	b.flags = flag.Args()
	rows, err := b.run()
	if err != nil {
		log.Fatal(err)
	}
	summarize(os.Stdout, rows)
	if slices.ContainsFunc(rows, row.isFault) {
		os.Exit(1)
	}
}

func (b *benchmark) run() (rows []row, err error) {
	command, err := harness.NewCommand(b.program)
	if err != nil {
		return nil, err
	}
	defer command.Close()
	harness.Header(os.Stdout, "Seed", "Problem", "Outcome", "Seconds", "Steps", "Weights", "Estimate", "Error")
	for seed := b.first; seed < b.first+b.count; seed++ {
		r, err := b.solve(command, seed)
		if err == nil {
			err = harness.Save(b.out, r)
		}
		if err != nil {
			return nil, fmt.Errorf("seed %d: %w", seed, err)
		}
		harness.Row(os.Stdout, r.cells()...)
		rows = append(rows, r)
	}
	return rows, nil
}

func (b *benchmark) solve(command *harness.Command, seed uint64) (row, error) {
	p, folder := manufactured.New(seed), command.Path("random")
	defer os.RemoveAll(folder)
	r := row{Seed: seed, Operator: p.Operator, Title: p.Title, Flags: b.flags}
	// A later flag prevails, so the default budget gives way to the user's, and the harness's folder to one that stays.
	args := slices.Concat([]string{"-", "--seconds", "10"}, b.flags, []string{"--tolerance", fmt.Sprint(b.tolerance), "-o", folder})
	var err error
	if r.Run, err = command.Solve([]byte(p.Text), nil, args...); err != nil {
		if r.Outcome, r.Reason = refused, err.Error(); strings.Contains(r.Reason, "goroutine ") || !strings.Contains(r.Reason, "exit status 2") {
			r.Outcome = crashed
		}
		return r, nil
	}
	model, err := gridless.Open(folder)
	if err != nil {
		return r, err
	}
	errors, err := p.Errors(model)
	r.judge(errors, b.tolerance)
	return r, err
}
