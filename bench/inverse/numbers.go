package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/bench/internal/harness"
)

// coverage counts how often the 95% interval holds the true number, over draws of a noise that the program is not told.
func (b *benchmark) coverage() error {
	const draws, truth, noise, wave = 100, 3.2e-10, 0.05, math.Pi / 2e-4
	var scores []float64
	var slowest harness.Run
	covered, converged := 0, 0
	for draw := range uint64(draws) {
		data := &harness.Table{Names: []string{"x", "t", "c"}}
		for i := range 30 {
			x, t := 2e-4*float64(i%6+1)/7, 20*float64(i/6+1)/6
			data.Add(x, t, 5*math.Sin(wave*x)*math.Exp(-truth*wave*wave*t))
		}
		data.AddNoise(noise, draw, "c")
		run, err := b.solve("diffusion", data, "--seconds", "5", "--seed", fmt.Sprint(draw))
		if err != nil {
			return err
		}
		if d := run.Fit["D"]; d.Stderr != nil {
			if scores = append(scores, (d.Value-truth) / *d.Stderr); math.Abs(scores[len(scores)-1]) < 1.96 {
				covered++
			}
		}
		if run.Status == gridless.Converged {
			converged++
		}
		if run.Wall > slowest.Wall {
			slowest = run
		}
	}
	mean, deviation := stat.MeanStdDev(scores, nil)
	report("coverage, slowest draw", slowest, "%d of %d covered, %d converged; error over stderr %.2f ± %.2f", covered, draws, converged, mean, deviation)
	return nil
}

func (b *benchmark) field() error {
	const draws, side, noise = 5, 50, 0.1
	var errors []float64
	var run harness.Run
	for draw := range uint64(draws) {
		data := &harness.Table{Names: []string{"x", "y", "u"}}
		for i := range side * side {
			x, y := float64(i%side)/(side-1), float64(i/side)/(side-1)
			data.Add(x, y, math.Sin(math.Pi*x)*math.Sin(math.Pi*y))
		}
		data.AddNoise(noise, draw, "u")
		var err error
		if run, err = b.solve("field", data); err != nil {
			return err
		}
		errors = append(errors, *run.Reference["a"].RelativeL2)
	}
	report("field, last draw", run, "median error of a %.1e, of %.1e", harness.Median(errors), errors)
	return nil
}

func (b *benchmark) kdv() error {
	const rowsPerTime = 200
	all, err := harness.ReadTable(filepath.Join(b.shared, "reference", "kdv_raissi.csv"), "x", "t", "u")
	if err != nil {
		return err
	}
	data, random := &harness.Table{Names: all.Names}, rand.New(rand.NewPCG(1, 2))
	for _, time := range []float64{0.2, 0.8} {
		rows := slices.DeleteFunc(random.Perm(len(all.Columns["t"])), func(row int) bool { return math.Abs(all.Columns["t"][row]-time) > 1e-9 })
		for _, row := range rows[:min(len(rows), rowsPerTime)] {
			data.Add(all.Columns["x"][row], time, all.Columns["u"][row])
		}
	}
	return b.coefficients("kdv", data, 1, 0.0025)
}

func (b *benchmark) wake() error {
	data, err := harness.ReadTable(filepath.Join(b.shared, "reference", "cylinder_wake_samples.csv"), "x", "y", "t", "u", "v")
	if err != nil {
		return err
	}
	return b.coefficients("wake", data, 1, 0.01)
}

func (b *benchmark) coefficients(name string, data *harness.Table, first, second float64) error {
	run, err := b.solve(name, data)
	if err == nil {
		report(name, run, "lambda1 off by %.3g%%, lambda2 by %.3g%%", 100*(run.Fit["lambda1"].Value/first-1), 100*(run.Fit["lambda2"].Value/second-1))
	}
	return err
}
