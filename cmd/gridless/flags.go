package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/gridless-pde/gridless"
)

// problemFlags are what solve and check share.
type problemFlags struct {
	overrides []string
	options   gridless.Options
	json      bool
}

func (f *problemFlags) declare(command *cobra.Command) {
	flags, o := command.Flags(), &f.options
	flags.SortFlags = false
	declareOverrides(command, &f.overrides)
	flags.Func("tolerance", "stop at this estimated relative `error` (default: the file's, or 1e-3)", positive(&o.Tolerance))
	flags.Func("seconds", "stop after this `time` (default: the file's, or 600)", positive(&o.Seconds))
	flags.Func("steps", "stop after this `count` of steps", whole(&o.Steps, 1, math.MaxInt32))
	flags.Uint64Var(&o.Seed, "seed", 0, "seed the weights and the points with this whole `number` (default: the file's, or 0)")
	flags.Func("threads", "use this `count` of threads, which does not change the result (default: all cores)",
		whole(&o.Threads, 0, gridless.MaxThreads))
	flags.StringVar(&o.Device, "device", "cpu", "train on this device: `cpu|cuda`")
	offer(command, "device", "cpu", "cuda")
	flags.BoolVar(&f.json, "json", false, "print JSON")
}

// offer has the shell complete a flag with its choices, and not with the names of files.
func offer(command *cobra.Command, flag string, choices ...string) {
	_ = command.RegisterFlagCompletionFunc(flag,
		cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // it fails for an unknown flag only
}

func positive(into *float64) func(string) error {
	return func(text string) (err error) {
		if *into, err = strconv.ParseFloat(text, 64); err != nil || !(*into > 0) || math.IsInf(*into, 0) {
			return errors.New("use a finite number above 0")
		}
		return nil
	}
}

// whole also takes the form 1e5.
func whole(into *int, least, most int) func(string) error {
	return func(text string) error {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil || value != math.Trunc(value) || value < float64(least) || value > float64(most) {
			return fmt.Errorf("use a whole number from %d to %d", least, most)
		}
		*into = int(value)
		return nil
	}
}

func (f *problemFlags) load(command *cobra.Command, path string) (*gridless.Problem, error) {
	// In the options a seed of 0 would keep the file's.
	if command.Flags().Changed("seed") && f.options.Seed == 0 {
		f.overrides = append(f.overrides, "train.seed=0")
	}
	return loadProblem(path, f.overrides)
}

func declareOverrides(command *cobra.Command, overrides *[]string) {
	command.Flags().StringArrayVar(overrides, "set", nil, "set any key of the file, as in constants.nu=0.1 (`KEY=VALUE`, repeatable)")
}

func declareCells(command *cobra.Command, cells *int, initial int, usage string) {
	*cells = initial
	command.Flags().Func("cells", usage, whole(cells, gridless.MinCells, gridless.MaxCells))
}
