package main

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"slices"

	"github.com/gridless-pde/gridless"
)

//go:embed charge.yaml
var family string

// hiddenLayers is the depth that the family's file asks for.
const hiddenLayers = 4

type study struct {
	widths []int
	// places are those of the charge. The first problem lends its layers to the others.
	places []float64
	// seeds counts the networks for each place, and steps is the budget of each.
	seeds, steps int
	tolerance    float64
	threads      int
	log          io.Writer
}

// trial is one network of the study.
type trial struct {
	width, place, seed int
	*gridless.Result
}

func (s study) conduct(ctx context.Context, w io.Writer) error {
	for _, width := range s.widths {
		var trained, barelyTrained []trial
		for place := range s.places {
			for seed := range s.seeds {
				t := trial{width: width, place: place, seed: seed}
				early, err := s.train(ctx, t, gridless.Options{Steps: 1})
				if err != nil {
					return err
				}
				if t, err = s.train(ctx, t, gridless.Options{Steps: s.steps}); err != nil {
					return err
				}
				fmt.Fprintf(s.log, "width %d, a = %g, seed %d: %s in %d steps\n", width, s.places[place], seed, t.Status, t.Steps)
				trained, barelyTrained = append(trained, t), append(barelyTrained, early)
			}
		}
		fmt.Fprintf(w, "## Width %d\n\n", width)
		if err := s.tabulateLayers(w, trained, barelyTrained); err != nil {
			return err
		}
		if err := s.tabulateTransfer(ctx, w, trained); err != nil {
			return err
		}
	}
	return nil
}

// train gives every network its own first weights, since shared ones would make layers alike by themselves.
func (s study) train(ctx context.Context, t trial, o gridless.Options) (trial, error) {
	problem, err := gridless.Parse(family, fmt.Sprint("network.width=", t.width), fmt.Sprint("constants.a=", s.places[t.place]))
	if err != nil {
		return t, err
	}
	o.Seed, o.Tolerance, o.Threads = uint64(1+t.place*s.seeds+t.seed), s.tolerance, s.threads
	if t.Result, err = gridless.Solve(ctx, problem, o); err != nil {
		return t, err
	}
	return t, ctx.Err()
}

func (s study) at(trials []trial, place int) []trial {
	return slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return t.place != place })
}

// transfer solves a problem from each network of the first one, with some of its layers frozen.
func (s study) transfer(ctx context.Context, trained []trial, place, frozen int) (trials []trial, err error) {
	for _, donor := range s.at(trained, 0) {
		t, err := s.train(ctx, trial{width: donor.width, place: place, seed: donor.seed}, gridless.Options{Steps: s.steps, From: donor.Model, Freeze: frozen})
		if err != nil {
			return nil, err
		}
		trials = append(trials, t)
	}
	fmt.Fprintf(s.log, "width %d, a = %g: taken over with %d layers frozen\n", trials[0].width, s.places[place], frozen)
	return trials, nil
}
