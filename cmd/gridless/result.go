package main

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/gridless-pde/gridless"
)

// printResult prints how a run ended, and a table for each kind of figure that it has.
func printResult(r *gridless.Result, folder string) error {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	steps := "steps"
	if r.Steps == 1 {
		steps = "step"
	}
	fmt.Fprintf(w, "%s: %s\n%d %s, %d weights, %.1f s\n", r.Status, r.Reason, r.Steps, steps, r.Weights, r.Seconds)
	table := func(heading string, rows []string) {
		if len(rows) > 0 {
			fmt.Fprintf(w, "\n%s\n%s\n", heading, strings.Join(rows, "\n"))
		}
	}
	table(unknownTable(r))
	table(numberTable(r))
	table("data\tvalues\tmisfit\theld out\tnoise", misfitRows(r))
	table("source\trms\tpenalty", sourceRows(r))
	table("fitted pair\tcorrelation", correlationRows(r))
	table(outputTable(r))
	fmt.Fprintf(w, "\nwrote %s\n", folder)
	return w.Flush()
}

func unknownTable(r *gridless.Result) (heading string, rows []string) {
	heading = "unknown\testimated error"
	scored := slices.ContainsFunc(r.Model.Fields(), func(name string) bool { return r.Reference[name].Max != nil })
	if scored {
		heading += "\terror against the reference\trelative L2\tMSE\tmax"
	}
	for _, name := range r.Model.Fields() {
		var estimate *float64
		if value, ok := r.EstimatedError[name]; ok {
			estimate = &value
		}
		cells := []string{name, errorCell(estimate)}
		if score := r.Reference[name]; scored {
			cells = append(cells, errorCell(score.RelativeToVariation), errorCell(score.RelativeL2), errorCell(score.MSE), errorCell(score.Max))
		}
		rows = append(rows, strings.Join(cells, "\t"))
	}
	return heading, rows
}

func numberTable(r *gridless.Result) (heading string, rows []string) {
	heading = "number\tvalue\testimated error"
	if len(r.Data) > 0 {
		heading += "\tstandard error"
	}
	scored := slices.ContainsFunc(r.Fitted(), func(f gridless.Fitted) bool { return trueError(r, f) != errorCell(nil) })
	if scored {
		heading += "\terror against the reference"
	}
	for _, f := range r.Fitted() {
		row := fmt.Sprintf("%s\t%.7g\t%s", f.Name, f.Value, errorCell(f.Error))
		if len(r.Data) > 0 {
			row += "\t" + errorCell(f.Stderr)
		}
		if scored {
			row += "\t" + trueError(r, f)
		}
		rows = append(rows, row)
	}
	return heading, rows
}

// trueError returns a number's distance from its reference. The values of one name, as E[1] and E[2], share a score.
func trueError(r *gridless.Result, f gridless.Fitted) string {
	name, _, shared := strings.Cut(f.Name, "[")
	largest := r.Reference[name].Max
	if shared && largest != nil {
		return errorCell(largest) + ", the largest in " + name
	}
	return errorCell(largest)
}

func misfitRows(r *gridless.Result) (rows []string) {
	for _, m := range r.Data {
		row := fmt.Sprintf("%s in %s\t%d\t%s\t%s\t%s", m.Quantity, m.File, m.Values, sizeCell(m.RMS), sizeCell(m.HeldOut), sizeCell(m.Noise))
		if m.NoiseEstimated && m.Noise != nil {
			row += ", estimated"
		}
		rows = append(rows, row)
	}
	return rows
}

func sourceRows(r *gridless.Result) (rows []string) {
	for _, name := range r.Model.Unknowns() {
		if s, ok := r.Sources[name]; ok {
			rows = append(rows, fmt.Sprintf("%s\t%s\t%s", name, sizeCell(s.RMS), sizeCell(s.Penalty)))
		}
	}
	return rows
}

func correlationRows(r *gridless.Result) (rows []string) {
	const notable = 0.5
	fitted := r.Fitted()
	for i, a := range fitted {
		for _, b := range fitted[i+1:] {
			if c := a.Correlation[b.Name]; math.Abs(c) > notable {
				rows = append(rows, fmt.Sprintf("%s, %s\t%.3f", a.Name, b.Name, c))
			}
		}
	}
	return rows
}

func outputTable(r *gridless.Result) (heading string, rows []string) {
	heading = "output\tvalue\testimated error"
	if len(r.Data) > 0 {
		heading += "\tstandard error"
	}
	for _, o := range r.OutputList() {
		row := fmt.Sprintf("%s\t%.7g\t%s", o.Name, o.Value, errorCell(o.Error))
		if len(r.Data) > 0 {
			row += "\t" + errorCell(o.Stderr)
		}
		rows = append(rows, row)
	}
	return heading, rows
}

func errorCell(value *float64) string { return cell("%.1e", value) }
func sizeCell(value *float64) string  { return cell("%.3g", value) }

func cell(format string, value *float64) string {
	if value == nil {
		return "none"
	}
	return fmt.Sprintf(format, *value)
}
