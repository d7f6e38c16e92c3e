package main

import (
	"fmt"
	"io"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gridless-pde/gridless/bench/internal/harness"
)

// tabulate prints milliseconds a step, and how many times faster than the better peer each instruction set is.
func (b *benchmark) tabulate(w io.Writer, precision string, rows []row) {
	milliseconds := func(workload, solver string) float64 {
		if i := slices.IndexFunc(rows, func(r row) bool { return r.Workload == workload && r.Solver == solver }); i >= 0 {
			return rows[i].Milliseconds
		}
		return math.NaN()
	}
	header := []string{"Workload, " + precision, "JAX, ms", "PyTorch, ms"}
	for _, isa := range b.isas {
		header = append(header, isa+", ms", "times faster")
	}
	harness.Header(w, header...)
	ratios := map[string][]float64{}
	for _, workload := range b.workloads {
		jax, torch := milliseconds(workload, "jax"), milliseconds(workload, "torch")
		cells := []string{workload, harness.Figure("%.4g", jax), harness.Figure("%.4g", torch)}
		for _, isa := range b.isas {
			ours := milliseconds(workload, isa)
			ratio := min(jax, torch) / ours
			ratios[isa] = append(ratios[isa], ratio)
			cells = append(cells, harness.Figure("%.4g", ours), harness.Figure("%.2f", ratio))
		}
		harness.Row(w, cells...)
	}
	cells := []string{"geometric mean", "", ""}
	for _, isa := range b.isas {
		cells = append(cells, "", harness.Figure("%.2f", stat.GeometricMean(ratios[isa], nil)))
	}
	harness.Row(w, cells...)
	fmt.Fprintln(w)
}
