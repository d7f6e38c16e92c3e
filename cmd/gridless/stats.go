package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridless-pde/gridless"
)

type statsFlags struct {
	pointFlags
	options gridless.StatsOptions
	csv     bool
}

func statsCommand() *cobra.Command {
	var f statsFlags
	command := &cobra.Command{
		Use:   "stats RUN EXPR",
		Short: "Describe how an expression varies with uncertain parameters",
		Long: "Print the moments, quantiles, Sobol indices and extremes of an expression when parameters are random.\n" +
			"One point gives a summary, and several give CSV. A parameter that no flag names varies evenly over its range.\n\n" +
			"Distributions:\n  " + strings.Join(gridless.Distributions(), "\n  "),
		Example: "  gridless stats sod-gamma.out p --at x=0.1,t=0.2 --vary 'gamma=normal(1.4,0.05)' --exceed 0.3\n" +
			"  gridless stats sod-gamma.out rho --grid x=201 --at t=0.2 > bands.csv",
		RunE: action(f.run),
	}
	flags, o := command.Flags(), &f.options
	flags.SortFlags = false
	flags.StringArrayVar(&o.Vary, "vary", nil, "make an axis random, as in gamma=normal(1.4,0.05) (`AXIS=DISTRIBUTION`)")
	f.declare(command)
	flags.Float64SliceVar(&o.Quantiles, "quantiles", nil, "give the quantiles of these `levels` (default: 0.05,0.25,0.5,0.75,0.95)")
	flags.Float64SliceVar(&o.Exceed, "exceed", nil, "give the chance of exceeding these `values`")
	flags.Func("samples", "draw this `count` of samples (default: 131072, or fewer for many points)",
		whole(&o.Samples, gridless.MinStatsSamples, gridless.MaxStatsNumbers))
	flags.Uint64Var(&o.Seed, "seed", 0, "seed the samples with this whole `number`")
	flags.BoolVar(&o.Truncate, "truncate", false, "accept a distribution that has over 1% of its mass outside the solved range")
	flags.BoolVar(&f.csv, "csv", false, "print CSV for one point too")
	command.MarkFlagsMutuallyExclusive("csv", "json")
	return command
}

func (f *statsFlags) run(command *cobra.Command, args []string) error {
	const wanted = "a run and one expression, as in: gridless stats sod-gamma.out p --at x=0.1,t=0.2"
	if err := f.checkArguments(command, args, "model", wanted); err != nil {
		return err
	}
	if len(args) != 2 {
		return explainOutputFlag(command, args, misuse("name %s", wanted))
	}
	model, err := openModel(args[0])
	if err != nil {
		return err
	}
	return f.withSelection(func(s gridless.Selection) error {
		f.options.Points = s
		statistics, err := model.Stats(command.Context(), args[1], f.options)
		if err != nil {
			return err
		}
		warn(statistics.Warnings...)
		if !f.json && (f.csv || len(statistics.Points) != 1) {
			return statistics.WriteCSV(os.Stdout)
		}
		return show(statistics, f.json)
	})
}
