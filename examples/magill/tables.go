package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gridless-pde/gridless"
)

// keep is above the usual 0.99, which would leave of a smooth layer only the few directions that any layer has.
const keep = 0.999

func writeTable(w io.Writer, rows [][]string) {
	for i, row := range rows {
		if fmt.Fprintln(w, "|", strings.Join(row, " | "), "|"); i == 0 {
			fmt.Fprintln(w, strings.Repeat("|---", len(row))+"|")
		}
	}
	fmt.Fprintln(w)
}

func compare(trials []trial) ([]gridless.Layer, error) {
	var runs []gridless.Run
	for _, t := range trials {
		runs = append(runs, gridless.Run{Model: t.Model})
	}
	c, err := gridless.CompareLayers(runs, gridless.LayerOptions{Keep: keep})
	if err != nil {
		return nil, err
	}
	return c.Layers, nil
}

// similarity returns the mean over the pairs whose charges lie so many places apart.
func similarity(layer gridless.Layer, trials []trial, apart int) float64 {
	var all []float64
	for i, a := range trials {
		for j, b := range trials[:i] {
			if a.place-b.place == apart {
				all = append(all, layer.Similarity[i][j])
			}
		}
	}
	return stat.Mean(all, nil)
}

func (s study) tabulateLayers(w io.Writer, trained, barelyTrained []trial) error {
	var compared [3][]gridless.Layer
	for i, trials := range [...][]trial{trained, barelyTrained, s.at(trained, 0)} {
		var err error
		if compared[i], err = compare(trials); err != nil {
			return err
		}
	}
	last := len(s.places) - 1
	rows := [][]string{{
		"Layer", "Directions", "Same problem", fmt.Sprintf("Charges %g apart", s.places[1]-s.places[0]), fmt.Sprintf("Charges %g apart", s.places[last]-s.places[0]),
		"After one step", "Spread of the weights",
	}}
	for l, layer := range compared[0] {
		directions := 0.0
		for _, count := range layer.Directions {
			directions += float64(count) / float64(len(trained))
		}
		row := []string{fmt.Sprint(layer.Layer), fmt.Sprintf("%.1f", directions)}
		for _, figure := range []float64{similarity(layer, trained, 0), similarity(layer, trained, 1), similarity(layer, trained, last), compared[1][l].Mean, *compared[2][l].WeightSpread} {
			row = append(row, fmt.Sprintf("%.3f", figure))
		}
		rows = append(rows, row)
	}
	writeTable(w, rows)
	spread, err := solutionSpread(s.at(trained, 0))
	fmt.Fprintf(w, "Across the same seeds, the solution spreads by %.1e of its root mean square.\n\n", spread)
	return err
}

// solutionSpread is for the solution what Layer.WeightSpread is for weights.
func solutionSpread(trials []trial) (float64, error) {
	grid := trials[0].Model.DefaultPoints()
	points, solutions := grid.Append(nil, 0, grid.Len()), make([][]float64, len(trials))
	mean := make([]float64, grid.Len())
	for i, t := range trials {
		u, err := t.Model.Func("u")
		if solutions[i] = make([]float64, grid.Len()); err == nil {
			err = u.Eval(solutions[i], points)
		}
		if err != nil {
			return 0, err
		}
		floats.AddScaled(mean, 1/float64(len(trials)), solutions[i])
	}
	variance := 0.0
	for _, solution := range solutions {
		variance += math.Pow(floats.Distance(solution, mean, 2), 2) / float64(len(trials)-1)
	}
	return math.Sqrt(variance) / floats.Norm(mean, 2), nil
}

func (s study) tabulateTransfer(ctx context.Context, w io.Writer, trained []trial) error {
	rows := [][]string{{"Start"}, {"Random weights"}}
	for frozen := range hiddenLayers + 1 {
		rows = append(rows, []string{fmt.Sprintf("From a = %g, %d frozen", s.places[0], frozen)})
	}
	for _, place := range []int{1, len(s.places) - 1} {
		rows[0] = append(rows[0], fmt.Sprintf("a = %g: converged", s.places[place]), "Steps", "Error")
		rows[1] = append(rows[1], outcome(s.at(trained, place))...)
		for frozen := range hiddenLayers + 1 {
			trials, err := s.transfer(ctx, trained, place, frozen)
			if err != nil {
				return err
			}
			rows[2+frozen] = append(rows[2+frozen], outcome(trials)...)
		}
	}
	writeTable(w, rows)
	return nil
}

// outcome returns how many trials converged, and their median steps and estimated error.
func outcome(trials []trial) []string {
	converged := 0
	var steps, errors []float64
	for _, t := range trials {
		if t.Status == gridless.Converged {
			converged++
		}
		estimate, ok := t.EstimatedError["u"]
		if !ok {
			estimate = math.Inf(1)
		}
		steps, errors = append(steps, float64(t.Steps)), append(errors, estimate)
	}
	return []string{fmt.Sprintf("%d of %d", converged, len(trials)), fmt.Sprintf("%.0f", median(steps)), fmt.Sprintf("%.1e", median(errors))}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
