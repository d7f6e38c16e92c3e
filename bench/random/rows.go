package main

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/bench/internal/harness"
)

// honestFactor is how far above the tolerance the error of a converged run may be.
const honestFactor = 3

type outcome string

const (
	converged   outcome = "converged"
	unconverged outcome = "unconverged"
	falsely     outcome = "falsely converged"
	refused     outcome = "refused"
	crashed     outcome = "crashed"
)

type row struct {
	Seed     uint64   `json:"seed"`
	Operator string   `json:"operator"`
	Title    string   `json:"title"`
	Flags    []string `json:"flags,omitempty"`
	Outcome  outcome  `json:"outcome"`
	// Error is that of the worst unknown, or nil where there is no finite one.
	Error *float64 `json:"error"`
	harness.Run
}

// worst returns the largest figure, or NaN if there is none or one is NaN.
func worst(figures map[string]float64) float64 {
	if len(figures) == 0 {
		return math.NaN()
	}
	return slices.Max(slices.Collect(maps.Values(figures)))
}

func (r *row) judge(errors map[string]float64, tolerance float64) {
	e := worst(errors)
	if e < math.Inf(1) {
		r.Error = &e
	}
	switch {
	case r.Status != gridless.Converged:
		r.Outcome = unconverged
	case e <= honestFactor*tolerance:
		r.Outcome = converged
	default:
		r.Outcome = falsely
	}
}

func (r row) isFault() bool { return r.Outcome != converged && r.Outcome != unconverged }

func (r row) cells() []string {
	e := math.NaN()
	if r.Error != nil {
		e = *r.Error
	}
	return []string{
		fmt.Sprint(r.Seed), r.Title, string(r.Outcome), fmt.Sprintf("%.1f", r.Wall), fmt.Sprint(r.Steps), fmt.Sprint(r.Weights),
		harness.Figure("%.1e", worst(r.EstimatedError)), harness.Figure("%.1e", e),
	}
}

// summarize counts the outcomes of each operator and of all, and lists the faults.
func summarize(w io.Writer, rows []row) {
	groups := map[string][]row{}
	for _, r := range rows {
		groups[r.Operator] = append(groups[r.Operator], r)
	}
	line := func(name string, rows []row) {
		counts := map[outcome]int{}
		for _, r := range rows {
			counts[r.Outcome]++
		}
		share := fmt.Sprintf("%d (%.0f%%)", counts[converged], 100*float64(counts[converged])/float64(max(len(rows), 1)))
		harness.Row(w, name, fmt.Sprint(len(rows)), share, fmt.Sprint(counts[falsely]), fmt.Sprint(counts[refused]), fmt.Sprint(counts[crashed]))
	}
	fmt.Fprintln(w)
	harness.Header(w, "Operator", "Problems", "Converged", "Falsely converged", "Refused", "Crashed")
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		line(name, groups[name])
	}
	line("All", rows)
	for _, r := range rows {
		if r.isFault() {
			fmt.Fprintf(w, "\nSeed %d, %s: %s\n", r.Seed, r.Outcome, r.Reason)
		}
	}
}
