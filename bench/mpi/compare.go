package main

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/bench/internal/harness"
)

// comparison runs the command itself, on one rank and on two.
type comparison struct {
	command         *harness.Command
	points, repeats int
}

// run has the seconds from the program's start to its last step, and those of the whole job, with the estimate and the run folder.
type run struct {
	training, whole float64
	solution        []float64
}

func (c comparison) print(launchers []string) error {
	if err := os.WriteFile(c.command.Path("burgers.yaml"), burgers, 0o666); err != nil {
		return err
	}
	header("Workload", "Launcher", "To the last step: 1 rank, s", "2 ranks, s", "times sooner", "Whole job: 1 rank, s", "2 ranks, s", "times sooner", "Largest difference in u")
	for _, w := range workloads {
		one, err := c.fastest(w)
		if err != nil {
			return err
		}
		for _, launcher := range launchers {
			two, err := c.fastest(w, launcher, "-n", "2")
			if err != nil {
				return err
			}
			cells := []string{w.name, launcher}
			for _, figure := range []float64{one.training, two.training, one.training / two.training, one.whole, two.whole, one.whole / two.whole} {
				cells = append(cells, fmt.Sprintf("%.2f", figure))
			}
			row(append(cells, fmt.Sprintf("%.1e", floats.Distance(one.solution, two.solution, math.Inf(1))))...)
		}
	}
	return nil
}

func (c comparison) fastest(w workload, launch ...string) (best run, err error) {
	folder := c.command.Path("run")
	args := append(slices.Clone(launch), c.command.Program(), "solve", c.command.Path("burgers.yaml"), "-o", folder, "--threads", "1", "--progress", "off")
	for _, override := range w.overrides(c.points, w.steps) {
		args = append(args, "--set", override)
	}
	best.training, best.whole = math.Inf(1), math.Inf(1)
	for range max(1, c.repeats) {
		start := time.Now()
		if output, err := exec.Command(args[0], args[1:]...).CombinedOutput(); err != nil {
			return best, fmt.Errorf("%s: %w: %s", args[0], err, output)
		}
		best.whole = min(best.whole, time.Since(start).Seconds())
		seconds, err := lastStep(folder)
		if err != nil {
			return best, err
		}
		best.training = min(best.training, seconds)
	}
	best.solution, err = solutionIn(folder)
	return best, err
}

// lastStep returns when a run took it.
func lastStep(folder string) (seconds float64, err error) {
	file, err := os.Open(filepath.Join(folder, "history.csv"))
	if err != nil {
		return 0, err
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(rows[len(rows)-1][slices.Index(rows[0], "seconds")], 64)
}

func solutionIn(folder string) ([]float64, error) {
	model, err := gridless.Open(folder)
	if err != nil {
		return nil, err
	}
	u, unknown := model.Func("u")
	grid, err := model.Points(gridless.Selection{Grid: "x=201,t=101"})
	if err = cmp.Or(unknown, err); err != nil {
		return nil, err
	}
	values := make([]float64, grid.Len())
	return values, u.Eval(values, grid.Append(nil, 0, grid.Len()))
}
