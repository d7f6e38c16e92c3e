package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/report"
)

// figure is drawn if all its runs are there.
type figure struct {
	runs []string
	draw func(io.Writer) error
}

func (s *study) writeFigures(ctx context.Context) error {
	solution := func(run string) figure {
		return figure{[]string{run}, func(w io.Writer) error { return report.WritePNG(w, s.results[run]) }}
	}
	comparison := func(title string, schemes []gridless.Scheme, runs ...string) figure {
		return figure{runs, func(w io.Writer) error {
			c, err := s.compare(ctx, runs, schemes)
			if err != nil {
				return err
			}
			c.Title, c.Reference = title, "the exact solution without viscosity"
			return report.WriteComparisonPNG(w, c)
		}}
	}
	scan := func(caption, up string, columns int, gammas ...float64) figure {
		var maps []report.Map
		for _, field := range []string{"rho", "u", "p", "T"} {
			for _, gamma := range gammas {
				maps = append(maps, report.Map{Expression: field, Across: "x", Up: up, Through: []float64{0, 0.2, gamma}})
			}
		}
		return figure{[]string{"scan"}, func(w io.Writer) error {
			return report.WriteMapsPNG(w, s.results["scan"].Model, caption, maps, columns)
		}}
	}
	for i, f := range []figure{
		solution("inviscid"),
		comparison(equalDensity.title, equalDensity.schemes(), "viscous", "automatic"),
		comparison(equalUnknowns.title, equalUnknowns.schemes(), "viscous", "automatic"),
		solution("annealed"),
		solution("viscous"),
		comparison("Annealed and fixed viscosity", nil, "annealed", "viscous"),
		scan("three slices of one network", "t", 3, 1.1, 1.55, 2),
		scan("the last time", "gamma", 2, 2),
		comparison("Gated and plain networks", nil, "gated", "viscous"),
		solution("reaction"),
		s.enrichment("the density, and the source of mass", 3, []string{"rho", "rho1", "rho2"}, "rho", "f1"),
		s.enrichment("the velocity, and the source of momentum", 2, []string{"u"}, "u", "f2"),
		s.enrichment("the temperature, and the source of energy", 2, []string{"T"}, "T", "f3"),
		s.enrichment("the magnetic field, which the model lacks; Bx stays 2", 2, []string{"By", "Bz"}, "", ""),
	} {
		name := fmt.Sprintf("figure%02d.png", i+1)
		if absent := slices.IndexFunc(f.runs, func(run string) bool { return s.results[run] == nil }); absent >= 0 {
			fmt.Fprintf(s.log, "%s is left out: it needs the run %s\n", name, f.runs[absent])
		} else if err := s.write(name, f.draw); err != nil {
			return err
		}
	}
	return nil
}
