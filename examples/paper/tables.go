package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless"
)

// table is one of the paper's, with the errors that it prints.
type table struct {
	title   string
	methods []method
	runs    []string
}

type method struct {
	gridless.Scheme
	printed string
}

// The paper names no limiter for fv2; van Leer's comes nearest to both of its rows.
var (
	equalDensity = table{"Table 1: 72 values across the tube", []method{
		{gridless.Scheme{Method: "fv1", Cells: 72, Steps: 100}, "117, 139, 804"},
		{gridless.Scheme{Method: "fv2", Cells: 72, Steps: 100, Limiter: "vanleer"}, "30, 19, 164"},
		{gridless.Scheme{Method: "dg", Degree: 2, Cells: 24}, "163, 259, 1413"},
		{gridless.Scheme{Method: "dg", Degree: 5, Cells: 12}, "314, 811, 2945"},
	}, []string{"viscous", "inviscid", "automatic"}}
	equalUnknowns = table{"Table 2: the grids of about 250,000 unknowns", []method{
		{gridless.Scheme{Method: "fv1", Cells: 500, Steps: 500}, "27, 17, 136"},
		{gridless.Scheme{Method: "fv2", Cells: 350, Steps: 355, Limiter: "vanleer"}, "11, 5, 84"},
		{gridless.Scheme{Method: "dg", Degree: 2, Cells: 208}, "21, 13, 182"},
		{gridless.Scheme{Method: "dg", Degree: 5, Cells: 104}, "42, 29, 257"},
	}, []string{"viscous", "automatic"}}
	fineGrids = table{"Finer grids", []method{
		{gridless.Scheme{Method: "fv2", Cells: 1000}, "-"}, {gridless.Scheme{Method: "fv2", Cells: 4000}, "-"},
	}, nil}

	printedRuns = map[string]string{"automatic": "20, 25, 136", "viscous": "20, 25, 136", "inviscid": "199, 74, 1272"}
)

func (t table) schemes() (schemes []gridless.Scheme) {
	for _, m := range t.methods {
		schemes = append(schemes, m.Scheme)
	}
	return schemes
}

func (s *study) writeTables(ctx context.Context, w io.Writer) error {
	fmt.Fprintf(w, "# The shock study at the size %s\n\nErrors are mean squares × 1e5 of (rho, p, u) at t = 0.2, against the exact solution without viscosity.\n", s.size)
	for _, t := range []table{equalDensity, equalUnknowns, fineGrids} {
		c, err := s.compare(ctx, t.runs, t.schemes())
		if err != nil {
			return err
		}
		heading(w, t.title, "Solution", "Gridless", "Paper", "Seconds")
		networks := len(c.Contenders) - len(t.methods)
		for i, e := range c.Contenders {
			printed := printedRuns[e.Name]
			if i >= networks {
				printed = t.methods[i-networks].printed
			}
			row(w, e.Name, errorsOf(e.Errors), printed, fmt.Sprintf("%.3g", e.Seconds))
		}
	}
	s.writeRuns(w)
	if err := s.writeFloor(ctx, w); err != nil {
		return err
	}
	return s.writeScan(ctx, w)
}

func (s *study) writeRuns(w io.Writer) {
	heading(w, "Networks", "Run", "Errors", "Weights", "Steps", "Status", "Estimated relative error", "Seconds")
	for _, e := range sizes[s.size].experiments() {
		if r := s.results[e.name]; r != nil && r.Problem.HasReference("p") {
			estimate := "-"
			if len(r.EstimatedError) > 0 {
				estimate = fmt.Sprintf("%.2g", slices.Max(slices.Collect(maps.Values(r.EstimatedError))))
			}
			row(w, e.name, errorsOf(r.Reference), fmt.Sprint(r.Weights), fmt.Sprint(r.Steps), string(r.Status), estimate, fmt.Sprintf("%.1f", r.Seconds))
		}
	}
}

// writeFloor gives the error that the viscosity alone causes, which no training can remove.
func (s *study) writeFloor(ctx context.Context, w io.Writer) error {
	p, err := sizes[s.size].file("viscous").problem()
	if err != nil {
		return err
	}
	c, err := gridless.Compare(ctx, p, gridless.CompareOptions{Schemes: []gridless.Scheme{{Method: "fv2", Cells: 2000}}})
	if err != nil {
		return err
	}
	heading(w, "The equations with tau = 0.005 on a fine grid", "Solution", "Errors")
	row(w, c.Contenders[0].Name, errorsOf(c.Contenders[0].Errors))
	return nil
}

func (s *study) writeScan(ctx context.Context, w io.Writer) error {
	r := s.results["scan"]
	if r == nil {
		return nil
	}
	heading(w, "The scan", "gamma", "Errors")
	for _, gamma := range []string{"1.1", "1.4", "5/3", "2"} {
		c, err := gridless.Compare(ctx, r.Problem, gridless.CompareOptions{Runs: []gridless.Run{{Model: r.Model}}, Schemes: []gridless.Scheme{}, At: "gamma=" + gamma})
		if err != nil {
			return err
		}
		row(w, gamma, errorsOf(c.Contenders[0].Errors))
	}
	return nil
}

// errorsOf has the order and the unit of the paper's tables.
func errorsOf(scores map[string]gridless.Score) string {
	var cells []string
	for _, name := range []string{"rho", "p", "u"} {
		cell := "-"
		if mse := scores[name].MSE; mse != nil {
			const digits = 3
			value := *mse * 1e5
			cell = fmt.Sprintf("%.*f", max(0, digits-1-int(math.Floor(math.Log10(max(value, 1))))), value)
		}
		cells = append(cells, cell)
	}
	return strings.Join(cells, ", ")
}

func heading(w io.Writer, title string, columns ...string) {
	fmt.Fprintf(w, "\n## %s\n\n", title)
	row(w, columns...)
	fmt.Fprintln(w, strings.Repeat("|---", len(columns))+"|")
}

func row(w io.Writer, cells ...string) { fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | ")) }
