package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/bench/internal/harness"
)

// The plasma's table runs over this grid, with x fastest.
const plasmaTimes, plasmaPlaces = 101, 201

const plasmaData = "data={file: data.csv, use: [rho, rho*u, E]}"

// plasma returns the problem, all of the table, and the columns that the program is shown.
func (b *benchmark) plasma() (problem []byte, truth, shown *harness.Table, err error) {
	if truth, err = harness.ReadTable(filepath.Join(b.shared, "paper", "mhd_experiment.csv")); err != nil {
		return nil, nil, nil, err
	}
	shown = &harness.Table{Names: []string{"x", "t", "rho", "rho*u", "E", "By", "Bz"}}
	for row, rho := range truth.Columns["rho"] {
		at := func(name string) float64 { return truth.Columns[name][row] }
		shown.Add(at("x"), at("t"), rho, rho*at("u"), at("E"), at("By"), at("Bz"))
	}
	problem, err = os.ReadFile(filepath.Join(b.shared, "problems", "enrichment.yaml"))
	return problem, truth, shown, err
}

func (b *benchmark) enrichment() error {
	for _, noise := range []float64{0, 0.01} {
		problem, truth, shown, err := b.plasma()
		if err != nil {
			return err
		}
		shown.AddNoise(noise, 0, shown.Names[2:]...)
		path, err := b.enrich(fmt.Sprint("enrichment, noise ", noise), problem, shown, truth)
		if err != nil {
			return err
		}
		p, err := gridless.Load(path, plasmaData)
		if err != nil {
			return err
		}
		d, err := gridless.Diagnose(context.Background(), p, gridless.Options{})
		if err != nil {
			return err
		}
		found := "nothing"
		for _, t := range d.Equations["momentum"].Terms {
			found = fmt.Sprintf("%.4g `%s`, %.2f times -1/(8π)", t.Coefficient, t.Term, -8*math.Pi*t.Coefficient)
		}
		report(fmt.Sprint("diagnose, noise ", noise), harness.Run{Wall: d.Seconds}, "momentum lacks %s", found)
	}
	return nil
}

// large takes as many steps on the table, and on its bilinear interpolant over the paper's grid of 1000 x 1000.
func (b *benchmark) large() error {
	const side = 1000
	problem, truth, shown, err := b.plasma()
	if err != nil {
		return err
	}
	fine, values := &harness.Table{Names: shown.Names}, make([]float64, len(shown.Names))
	for i := range side * side {
		place, time := float64(i%side)*(plasmaPlaces-1)/(side-1), float64(i/side)*(plasmaTimes-1)/(side-1)
		left, before := min(int(place), plasmaPlaces-2), min(int(time), plasmaTimes-2)
		right, after := place-float64(left), time-float64(before)
		for k, name := range shown.Names {
			c := shown.Columns[name][before*plasmaPlaces+left:]
			values[k] = (1-after)*((1-right)*c[0]+right*c[1]) + after*((1-right)*c[plasmaPlaces]+right*c[plasmaPlaces+1])
		}
		fine.Add(values...)
	}
	for _, data := range []*harness.Table{shown, fine} {
		if _, err := b.enrich(fmt.Sprint(len(data.Columns["x"]), " rows, 100 steps"), problem, data, truth, "--steps", "100"); err != nil {
			return err
		}
	}
	return nil
}

// enrich reports how the sources that a run finds correlate with the true ones, and returns the problem's path.
func (b *benchmark) enrich(name string, problem []byte, data, truth *harness.Table, flags ...string) (string, error) {
	const from = 10 * plasmaPlaces // t = 0.01, before which the true sources are singular
	path, err := b.save(problem, data)
	if err != nil {
		return "", err
	}
	folder := filepath.Join(b.folder, "run")
	run, err := b.Solve(nil, nil, slices.Concat([]string{path, "--set", plasmaData, "--seconds", "180", "-o", folder}, flags, b.flags)...)
	if err != nil {
		return "", err
	}
	model, err := gridless.Open(folder)
	if err != nil {
		return "", err
	}
	var correlations []float64
	for _, source := range []string{"f1", "f2", "f3"} {
		f, err := model.Func(source)
		if err != nil {
			return "", err
		}
		var found []float64
		for row := from; row < len(truth.Columns[source]); row++ {
			found = append(found, f.At(truth.Columns["x"][row], truth.Columns["t"][row]))
		}
		correlations = append(correlations, stat.Correlation(found, truth.Columns[source][from:], nil))
	}
	report(name, run, "correlations %.3f", correlations)
	return path, nil
}
