package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/export"
	"github.com/gridless-pde/gridless/report"
)

// The functions here do the jobs from Go, in the folder of the inputs.

var ctx = context.Background()

func withProblem(name string, size int, use func(*gridless.Problem) error, overrides ...string) error {
	p, err := gridless.Load(fmt.Sprintf("%s-%d.yaml", name, size), overrides...)
	if err != nil {
		return err
	}
	return use(p)
}

func withModel(name string, size int, use func(*gridless.Model) error) error {
	m, err := gridless.Open(fmt.Sprintf("%s-%d.out", name, size))
	if err != nil {
		return err
	}
	return use(m)
}

func withColumns(fields int, use func(*gridless.Columns) error) error {
	return withModel("chain", fields, func(m *gridless.Model) error {
		c, err := m.Columns()
		if err != nil {
			return err
		}
		return use(c)
	})
}

func errorOf[T any](_ T, err error) error { return err }

func grid(columns, rows int) gridless.Selection {
	return gridless.Selection{Grid: fmt.Sprintf("x=%d,t=%d", columns, rows)}
}

func printExample(int) error { return errorOf(gridless.FindExample("sod")) }
func printSchema(int) error  { return errorOf(io.Discard.Write(gridless.Schema())) }

func check(name string) func(int) error {
	return func(size int) error {
		return withProblem(name, size, func(p *gridless.Problem) error { return errorOf(p.Check(gridless.Options{})) })
	}
}

func converge(o gridless.Options) func(*gridless.Problem) error {
	return func(p *gridless.Problem) error {
		result, err := gridless.Solve(ctx, p, o)
		if err == nil && result.Status != gridless.Converged {
			err = fmt.Errorf("%s: %s", result.Status, result.Reason)
		}
		return err
	}
}

// solve writes no run folder, which is the library's default.
func solve(name string) func(int) error {
	return func(size int) error { return withProblem(name, size, converge(gridless.Options{})) }
}

func resume(fields int) error {
	return withProblem("chain", fields, converge(gridless.Options{Output: "out", Resume: true}))
}

func solveFrom(fields int) error {
	return withModel("chain", fields, func(m *gridless.Model) error {
		return withProblem("chain", fields, converge(gridless.Options{From: m}), "constants.D=0.0735")
	})
}

func evalPoint(fields int) error {
	return withColumns(fields, func(c *gridless.Columns) error { return c.Eval(make([]float64, fields), []float64{0.3, 0.6}) })
}

func evalArrays(count int) error {
	points := make([]float64, 2*count)
	for i := range points {
		points[i] = float64(i) / float64(len(points))
	}
	return withColumns(2, func(c *gridless.Columns) error { return c.Eval(make([]float64, 2*count), points) })
}

func printPoints(c *gridless.Columns, s gridless.Selection) error {
	points, err := c.Points(s)
	if err != nil {
		return err
	}
	return errorOf(c.WriteCSV(io.Discard, points))
}

func evalGrid(columns int) error {
	return withColumns(2, func(c *gridless.Columns) error { return printPoints(c, grid(columns, 500)) })
}

func evalTable(rows int) error {
	file, err := os.Open(fmt.Sprintf("cooling-%d.csv", rows))
	if err != nil {
		return err
	}
	defer file.Close()
	return withColumns(2, func(c *gridless.Columns) error { return printPoints(c, gridless.Selection{Table: file}) })
}

func draw(path string, s gridless.Selection) error {
	return withModel("chain", 2, func(m *gridless.Model) error {
		p, err := report.NewPlot(m, path, report.PlotOptions{Points: s})
		if err != nil {
			return err
		}
		return p.Save(path)
	})
}

func plot(format string) func(int) error {
	return func(columns int) error { return draw("out."+format, grid(columns, 500)) }
}

func animate(frames int) error { return draw("out.gif", grid(200, frames)) }

func write(format string, fields int, s gridless.Selection) error {
	return withModel("chain", fields, func(m *gridless.Model) error {
		return errorOf(export.File(ctx, "out."+format, m, export.Options{Points: s}))
	})
}

func exportGrid(format string) func(int) error {
	return func(columns int) error { return write(format, 2, grid(columns, 500)) }
}

func exportCode(format string) func(int) error {
	return func(fields int) error { return write(format, fields, gridless.Selection{}) }
}

func classic(cells int) error {
	return withProblem("flood", 1, func(p *gridless.Problem) error {
		return errorOf(gridless.Classic(ctx, p, gridless.ClassicOptions{Scheme: gridless.Scheme{Method: "fv2", Cells: cells}}))
	})
}

func compare(values int) error {
	return withProblem("flood", 1, func(p *gridless.Problem) error {
		compared, err := gridless.Compare(ctx, p, gridless.CompareOptions{Schemes: gridless.EqualDensity(values)})
		if err != nil {
			return err
		}
		return report.SaveComparisonPNG("out.png", compared)
	})
}

func diagnose(rows int) error {
	return withProblem("lossless", rows, func(p *gridless.Problem) error { return errorOf(gridless.Diagnose(ctx, p, gridless.Options{})) })
}

func stats(samples int) error {
	return withModel("rod", 4, func(m *gridless.Model) error {
		return errorOf(m.Stats(ctx, "u", gridless.StatsOptions{Points: gridless.Selection{At: "x=0.3"}, Samples: samples}))
	})
}

func layers(columns int) error {
	return withModel("chain", 2, func(m *gridless.Model) error {
		runs := []gridless.Run{{Name: "a", Model: m}, {Name: "b", Model: m}}
		return errorOf(gridless.CompareLayers(runs, gridless.LayerOptions{Points: grid(columns, 100)}))
	})
}
