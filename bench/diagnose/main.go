package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/bench/internal/harness"
)

type benchmark struct {
	noise   float64
	options gridless.Options
	folder  string
}

func main() {
	log.SetFlags(0)
	var b benchmark
	flag.Float64Var(&b.noise, "noise", 0.01, "the noise, as a `share` of each field's standard deviation")
	flag.Uint64Var(&b.options.Seed, "seed", 0, "seeds the noise and the training")
	flag.IntVar(&b.options.Threads, "threads", 0, "0 uses all cores")
	flag.Parse()
	if err := b.run(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func (b *benchmark) run(names []string) (err error) {
	if b.folder, err = os.MkdirTemp("", "gridless-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.folder)
	harness.Header(os.Stdout, "Model", "Given", "Found", "Mismatch / noise", "Left / noise", "Seconds", "Passes")
	for _, m := range models {
		if len(names) > 0 && !slices.Contains(names, m.name) {
			continue
		}
		data, err := b.measure(m)
		if err == nil {
			err = b.score(m, m.lacking(), data, map[string]float64{m.term: m.coefficient})
		}
		if err == nil {
			err = b.score(m, m.complete(), data, nil)
		}
		if err == nil && m.whole != nil {
			err = b.score(m, "u_t = 0", data, m.whole)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", m.name, err)
		}
	}
	return nil
}

// measure solves the true model, and returns the path of its noisy values.
func (b *benchmark) measure(m model) (string, error) {
	p, err := gridless.Parse(m.file(m.complete(), "conditions: {"+m.conditions+"}\ntrain: {tolerance: 3e-4}"))
	if err != nil {
		return "", err
	}
	solved, err := gridless.Solve(context.Background(), p, b.options)
	if err != nil {
		return "", err
	}
	grid := "t=400"
	if len(solved.Model.Axes()) > 1 {
		grid = "x=64,t=51"
	}
	table, err := harness.Tabulate(solved.Model, grid)
	if err != nil {
		return "", err
	}
	table.AddRelativeNoise(b.noise, b.options.Seed, solved.Model.Unknowns()...)
	path := filepath.Join(b.folder, m.name+".csv")
	return path, table.Write(path)
}

func (b *benchmark) score(m model, equations, data string, want map[string]float64) error {
	const within = 0.05
	p, err := gridless.Parse(m.file(equations, fmt.Sprintf("data: %q", data)))
	if err != nil {
		return err
	}
	d, err := gridless.Diagnose(context.Background(), p, b.options)
	if err != nil {
		return err
	}
	var found []string
	passes := d.Sufficient == (want == nil)
	for _, name := range d.Names {
		for _, t := range d.Equations[name].Terms {
			found = append(found, fmt.Sprintf("%.4g ± %.1g `%s`", t.Coefficient, t.Stderr, t.Term))
			passes = passes && name == d.Names[len(d.Names)-1] && math.Abs(t.Coefficient/want[t.Term]-1) < within
		}
	}
	last := d.Equations[d.Names[len(d.Names)-1]]
	harness.Row(os.Stdout, m.name, "`"+equations+"`", strings.Join(found, ", "), fmt.Sprintf("%.1f", last.Significance), fmt.Sprintf("%.1f", last.Remaining),
		fmt.Sprintf("%.1f", d.Seconds), map[bool]string{true: "yes", false: "no"}[passes && len(found) == len(want)])
	return nil
}
