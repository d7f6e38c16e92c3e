package main

import (
	"context"
	"fmt"
	"io"
	"math"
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

// enrichment is a figure with maps of some measured fields, then of the enriched model's field, and of a source and its slope.
func (s *study) enrichment(caption string, columns int, fields []string, field, source string) figure {
	return figure{[]string{enriched}, func(w io.Writer) error {
		var maps []report.Map
		for _, name := range fields {
			m, err := s.mapOf("measured "+name, s.experiment.Columns, name, 0)
			if err != nil {
				return err
			}
			maps = append(maps, m)
		}
		model := s.results[enriched].Model
		if field != "" {
			const start = 0.005 // the sources are singular where the jump begins
			solved, err := model.Columns(field, source, source+"_x")
			for i := 0; err == nil && i < len(solved.Labels()); i++ {
				var m report.Map
				m, err = s.mapOf("enriched "+solved.Labels()[i], solved, solved.Labels()[i], start*float64(min(i, 1)))
				maps = append(maps, m)
			}
			if err != nil {
				return err
			}
		}
		return report.WriteMapsPNG(w, model, caption, maps, columns)
	}}
}

// mapOf returns the map of one column on the experiment's grid, which is empty before a time.
func (s *study) mapOf(title string, columns *gridless.Columns, label string, start float64) (report.Map, error) {
	grid, labels := s.experiment.Points, columns.Labels()
	points, values := grid.Append(nil, 0, grid.Len()), make([]float64, grid.Len()*len(labels))
	m := report.Map{Expression: title, Across: "x", Up: "t", Through: []float64{0, 0}, Values: make([][]float64, s.times)}
	err := columns.Eval(values, points)
	for i := range grid.Len() {
		value := values[i*len(labels)+slices.Index(labels, label)]
		if points[2*i+1] < start {
			value = math.NaN()
		}
		m.Values[i%s.times] = append(m.Values[i%s.times], value)
	}
	return m, err
}
