package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/bench/internal/harness"
)

func main() {
	log.SetFlags(0)
	var options gridless.Options
	flag.Float64Var(&options.Seconds, "seconds", 0, "the budget of each run, if not the file's")
	flag.Uint64Var(&options.Seed, "seed", 0, "seeds the weights and the points")
	cells, scan := flag.Int("cells", 8000, "the cells of fv2"), flag.Bool("scan", false, "solve Sod's tube over gamma")
	out := flag.String("out", "shocks.jsonl", "append each row to this `file`")
	flag.Parse()
	if *scan {
		if err := scanGamma(options); err != nil {
			log.Fatal(err)
		}
		return
	}
	harness.Header(os.Stdout, "Problem", "Status", "Seconds", "Weights", "Estimate", "Error, % of range")
	for _, file := range flag.Args() {
		row, err := measure(file, options, *cells)
		if err == nil {
			harness.Row(os.Stdout, row...)
			err = harness.Save(*out, row)
		}
		if err != nil {
			log.Fatalf("%s: %v", file, err)
		}
	}
}

func measure(file string, options gridless.Options, cells int) ([]string, error) {
	problem, err := gridless.Load(file)
	if err != nil {
		return nil, err
	}
	r, err := gridless.Solve(context.Background(), problem, options)
	if err != nil {
		return nil, err
	}
	errors, err := percentErrors(r, cells)
	if err != nil {
		return nil, err
	}
	estimate := 0.0
	for _, own := range r.EstimatedError {
		estimate = max(estimate, own)
	}
	name := strings.TrimSuffix(filepath.Base(file), ".yaml")
	return []string{name, string(r.Status), fmt.Sprintf("%.1f", r.Seconds), fmt.Sprint(r.Weights), fmt.Sprintf("%.1e", estimate), strings.Join(errors, ", ")}, nil
}

// percentErrors gives that of each unknown, against its reference or else against fv2 on so many cells.
func percentErrors(r *gridless.Result, cells int) (errors []string, err error) {
	last := lastTime(r.Model)
	classic := sync.OnceValues(func() ([]float64, error) {
		c, err := gridless.Classic(context.Background(), r.Problem, gridless.ClassicOptions{Scheme: gridless.Scheme{Method: "fv2", Cells: cells}, Points: last})
		if err != nil {
			return nil, err
		}
		return harness.Values(c.Columns, c.Points)
	})
	for k, name := range r.Model.Unknowns() {
		found, err := values(r.Model, name, last)
		if err != nil {
			return nil, err
		}
		truth, rms := found, 0.0
		if score, known := r.Reference[name]; known {
			rms = math.Sqrt(*score.MSE)
		} else if all, err := classic(); err != nil {
			return nil, err
		} else {
			truth = mat.Col(nil, k, mat.NewDense(len(found), len(all)/len(found), all))
			rms = floats.Distance(found, truth, 2) / math.Sqrt(float64(len(found)))
		}
		errors = append(errors, fmt.Sprintf("%s %.2f", name, 100*rms/(slices.Max(truth)-slices.Min(truth))))
	}
	return errors, nil
}

// lastTime selects a grid of about 20,000 points at the end of time.
func lastTime(m *gridless.Model) (s gridless.Selection) {
	var grid []string
	count := 1 + int(math.Pow(20000, 1/float64(len(m.Axes())-1)))
	for _, axis := range m.Axes() {
		if axis.Role == gridless.Time {
			s.At = fmt.Sprintf("t=%v", axis.Hi)
		} else {
			grid = append(grid, fmt.Sprintf("%s=%d", axis.Name, count))
		}
	}
	s.Grid = strings.Join(grid, ",")
	return s
}

func values(m *gridless.Model, expression string, at gridless.Selection) ([]float64, error) {
	points, err := m.Points(at)
	if err != nil {
		return nil, err
	}
	columns, err := m.Columns(expression)
	if err != nil {
		return nil, err
	}
	return harness.Values(columns, points)
}

func scanGamma(options gridless.Options) error {
	problem, err := harness.Example("sod-gamma")
	if err != nil {
		return err
	}
	r, err := gridless.Solve(context.Background(), problem, options)
	if err != nil {
		return err
	}
	fmt.Printf("%s in %.1f s with %d weights: %s\n\n", r.Status, r.Seconds, r.Weights, r.Reason)
	harness.Header(os.Stdout, "gamma", "rho", "p", "u")
	for tenths := 11; tenths <= 20; tenths++ {
		row := []string{fmt.Sprint(float64(tenths) / 10)}
		for _, name := range []string{"rho", "p", "u"} {
			square := fmt.Sprintf("(%s - riemann_%[1]s(x/t, gamma, 1, 0, 1, 0.125, 0, 0.1))^2", name)
			squares, err := values(r.Model, square, gridless.Selection{Grid: "x=20001", At: "t=0.2,gamma=" + row[0]})
			if err != nil {
				return err
			}
			row = append(row, fmt.Sprintf("%.1e", stat.Mean(squares, nil)))
		}
		harness.Row(os.Stdout, row...)
	}
	return nil
}
