package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/kernel"
	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/team"
	"github.com/gridless-pde/gridless/internal/train"
)

const (
	mostRanks = 1000
	// A rank's own work is timed with fewPoints for its share, and the model also covers largeFactor times the points.
	fewPoints, largeFactor = 256, 64
)

// tally is rank 0 of a world whose other ranks add nothing. It counts what they would be sent.
type tally struct{ size, sums, numbers int }

func (t *tally) Rank() int             { return 0 }
func (t *tally) Size() int             { return t.size }
func (t *tally) Sum(numbers []float64) { t.sums, t.numbers = t.sums+1, t.numbers+len(numbers) }
func (t *tally) Max(numbers []float64) { t.Sum(numbers) }

// step is the mean of a cycle of steps on one rank, without the time of its sums.
type step struct {
	seconds, sums, numbers float64
	weights                int
}

func measure(w workload, points, ranks int) (s step, err error) {
	p, err := problem.Read("burgers.yaml", burgers, ".", w.overrides(points, w.cycle+1))
	if err != nil {
		return s, err
	}
	planned, err := plan.New(p)
	if err != nil {
		return s, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	world, start, cycle := &tally{size: ranks}, 0.0, float64(w.cycle)
	_, err = train.Solve(ctx, planned, train.Options{Threads: 1, World: world, Progress: func(p train.Progress) {
		switch p.Step {
		case 1:
			start, *world = p.Seconds, tally{size: ranks}
		case w.cycle + 1:
			s = step{(p.Seconds - start) / cycle, float64(world.sums) / cycle, float64(world.numbers) / cycle, p.Weights}
			cancel() // which spares the last estimate
		}
	}})
	if err == nil && s.weights == 0 {
		err = fmt.Errorf("%s stopped within %d steps", w.name, w.cycle)
	}
	return s, err
}

// cost is the model of a workload's step. Its seconds are those that every rank repeats.
type cost struct {
	step
	name     string
	points   int
	perPoint float64
}

func (c cost) speedup(ranks int, n network) float64 {
	tile := kernel.Lanes[float64]()
	share := (c.points + ranks*tile - 1) / (ranks * tile) * tile
	return (c.seconds + c.perPoint*float64(c.points)) / (c.seconds + c.perPoint*float64(share) + n.seconds(c.sums, c.numbers, ranks))
}

// mostThatPay returns the most ranks that are at least half as efficient as one.
func (c cost) mostThatPay(n network) int {
	ranks := mostRanks
	for ranks > 1 && c.speedup(ranks, n) < float64(ranks)/2 {
		ranks--
	}
	return ranks
}

func fit(w workload, points int) (costs []cost, err error) {
	alone, err := measure(w, points, 1)
	if err != nil {
		return nil, err
	}
	var perPoint float64
	for _, count := range []int{points, largeFactor * points} {
		s, err := measure(w, count, max(1, count/fewPoints))
		if err != nil {
			return nil, err
		}
		if count == points {
			perPoint = (alone.seconds - s.seconds) / float64(points-fewPoints)
		}
		s.seconds = max(0, s.seconds-fewPoints*perPoint)
		costs = append(costs, cost{s, fmt.Sprintf("%s, %d points", w.name, count), count, perPoint})
	}
	return costs, nil
}

func factorSeconds(size int) float64 {
	matrix, shift := kernel.NewSymmetric(size, kernel.Supported()[0], team.New(1)), slices.Repeat([]float64{1}, size)
	return shortest(5, func() { matrix.Factor(shift) })
}

func printModel(points int, n network) error {
	var costs []cost
	header("A step of", "Weights", "w, µs a row", "s, ms", "of which a factorization, ms", "m, sums", "v, numbers")
	for _, w := range workloads {
		fitted, err := fit(w, points)
		if err != nil {
			return err
		}
		for _, c := range fitted {
			factor := ""
			if w.optimizer == "gauss-newton" {
				factor = fmt.Sprintf("%.3g", 1e3*factorSeconds(c.weights))
			}
			row(c.name, fmt.Sprint(c.weights), fmt.Sprintf("%.3g", 1e6*c.perPoint), fmt.Sprintf("%.3g", 1e3*c.seconds), factor, fmt.Sprintf("%.1f", c.sums), fmt.Sprintf("%.0f", c.numbers))
		}
		costs = append(costs, fitted...)
	}
	across := func(first string, cell func(cost) string) []string {
		cells := []string{first}
		for _, c := range costs {
			cells = append(cells, cell(c))
		}
		return cells
	}
	header(across("Predicted speed-up on ranks", func(c cost) string { return c.name })...)
	for _, ranks := range []int{2, 4, 8, 16, 32, 64, 128, 256, 512, mostRanks} {
		row(across(fmt.Sprint(ranks), func(c cost) string { return fmt.Sprintf("%.1f", c.speedup(ranks, n)) })...)
	}
	row(across("Most ranks at half efficiency", func(c cost) string { return fmt.Sprint(c.mostThatPay(n)) })...)
	return nil
}
