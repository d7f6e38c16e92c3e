package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/report"
)

// enriched names the run of section 8.
const enriched = "enriched"

var measured = []string{"rho", "rho1", "rho2", "u", "T", "E", "By", "Bz"}

// enrich stands in for the experiment with finite volumes, trains the enriched model on that, and diagnoses the plain one.
func (s *study) enrich(ctx context.Context) error {
	const cells = 2000
	if _, err := os.Stat(filepath.Join(s.folder, enriched+".done")); err != nil && s.only != nil && !slices.Contains(s.only, enriched) {
		return nil
	}
	plasma, err := example("", "mhd").problem()
	if err != nil {
		return err
	}
	if s.places, s.times = 201, 101; s.size == "full" {
		s.places, s.times = 1000, 1000
	}
	s.experiment, err = gridless.Classic(ctx, plasma, gridless.ClassicOptions{
		Scheme: gridless.Scheme{Method: "fv2", Cells: cells}, Expressions: measured, Threads: s.options.Threads,
		Points: gridless.Selection{Grid: fmt.Sprintf("x=%d,t=%d", s.places, s.times)},
	})
	if err != nil {
		return err
	}
	if err := s.write("experiment.csv", func(w io.Writer) error {
		_, err := s.experiment.Columns.WriteCSV(w, s.experiment.Points)
		return err
	}); err != nil {
		return err
	}
	e := size{}.file(enriched, fmt.Sprintf("data.file=%q", filepath.Join(s.folder, "experiment.csv")))
	if err := s.obtain(ctx, e); err != nil || s.results[enriched] == nil {
		return err
	}
	return s.write("diagnosis.txt", func(w io.Writer) error {
		options := s.options
		options.Seconds = 60
		d, err := gridless.Diagnose(ctx, s.results[enriched].Problem, options)
		if err == nil {
			_, err = fmt.Fprint(w, d)
		}
		return err
	})
}

// enrichment is a figure with maps of some measured fields, and then of some expressions of the enriched model.
func (s *study) enrichment(caption string, columns int, fields []string, expressions ...string) figure {
	return figure{[]string{enriched}, func(w io.Writer) error {
		points := s.experiment.Points
		values := make([]float64, points.Len()*len(measured))
		if err := s.experiment.Columns.Eval(values, points.Append(nil, 0, points.Len())); err != nil {
			return err
		}
		var maps []report.Map
		for _, field := range fields {
			rows := make([][]float64, s.times)
			for point := range points.Len() {
				rows[point%s.times] = append(rows[point%s.times], values[point*len(measured)+slices.Index(measured, field)])
			}
			maps = append(maps, report.Map{Expression: "measured " + field, Across: "x", Up: "t", Through: []float64{0, 0}, Values: rows})
		}
		for _, expression := range expressions {
			maps = append(maps, report.Map{Expression: expression, Across: "x", Up: "t", Through: []float64{0, 0}})
		}
		return report.WriteMapsPNG(w, s.results[enriched].Model, caption, maps, columns)
	}}
}
