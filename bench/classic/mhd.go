package main

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/bench/internal/harness"
	"github.com/gridless-pde/gridless/internal/table"
)

func matchExperiment(path string, sizes []int, threads int) error {
	fields := []string{"rho", "rho1", "rho2", "u", "v", "w", "p", "T", "E", "By", "Bz"}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	wanted := append([]string{"x", "t"}, fields...)
	measured, err := table.Read(path, bytes.NewReader(text), wanted)
	if err != nil {
		return err
	}
	for _, name := range wanted {
		if measured.Columns[name] == nil {
			return fmt.Errorf("%s has no column %s", path, name)
		}
	}
	problem, err := harness.Example("mhd")
	if err != nil {
		return err
	}
	if sizes == nil {
		sizes = []int{1000, 2000, 4000}
	}
	harness.Header(os.Stdout, slices.Concat([]string{"Cells", "Seconds"}, fields)...)
	for _, cells := range sizes {
		r, err := gridless.Classic(context.Background(), problem, gridless.ClassicOptions{
			Scheme: gridless.Scheme{Method: "fv2", Cells: cells}, Expressions: fields, Points: gridless.Selection{Table: bytes.NewReader(text)}, Threads: threads,
		})
		if err != nil {
			return err
		}
		found, err := harness.Values(r.Columns, r.Points)
		if err != nil {
			return err
		}
		row := []string{fmt.Sprint(cells), fmt.Sprintf("%.3g", r.Seconds)}
		for j, name := range fields {
			squares := 0.0
			for k, value := range measured.Columns[name] {
				squares += math.Pow(found[k*len(fields)+j]-value, 2)
			}
			row = append(row, fmt.Sprintf("%.1e", math.Sqrt(squares/float64(measured.Rows))))
		}
		harness.Row(os.Stdout, row...)
	}
	return nil
}
