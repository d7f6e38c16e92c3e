package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/report"
)

type compareFlags struct {
	overrides, at []string
	cells         int
	output        string
	json          bool
}

func compareCommand() *cobra.Command {
	var f compareFlags
	command := &cobra.Command{
		Use:     "compare FILE [RUN...]",
		Short:   "Set networks beside the classical methods and the reference",
		Long:    "Print the error, unknowns and time of each run and of fv1, fv2 and dg, and plot their profiles.",
		Example: "  gridless compare sod.yaml sod.out --cells 72",
		RunE:    action(f.run),
	}
	flags := command.Flags()
	flags.SortFlags = false
	declareCells(command, &f.cells, 120, "give each classical method this `count` of values across the domain (default 120)")
	declareOverrides(command, &f.overrides)
	flags.StringArrayVar(&f.at, "at", nil, "fix parameters, and the time of the plot, as in gamma=1.4,t=0.1 (`AXIS=VALUE`)")
	flags.StringVarP(&f.output, "output", "o", "", "write the plot to this PNG `FILE` (default: sod.compare.png for sod.yaml)")
	flags.BoolVar(&f.json, "json", false, "print JSON")
	return command
}

func (f *compareFlags) run(command *cobra.Command, args []string) error {
	switch {
	case len(args) == 0:
		return misuse("name a problem file, as in: gridless compare sod.yaml sod.out")
	case readsStdinTwice(args...):
		return misuse("standard input can hold only one of the files")
	case f.output != "" && !strings.EqualFold(filepath.Ext(f.output), ".png"):
		return misuse("the plot is a PNG file; end the name after -o with .png")
	case f.output == "" && args[0] == "-":
		f.output = "stdin.compare.png"
	case f.output == "":
		f.output = strings.TrimSuffix(filepath.Base(args[0]), filepath.Ext(args[0])) + ".compare.png"
	}
	problem, err := loadProblem(args[0], f.overrides)
	if err != nil {
		return err
	}
	o := gridless.CompareOptions{Schemes: gridless.EqualDensity(f.cells), At: strings.Join(f.at, ",")}
	for _, path := range args[1:] {
		run, err := openRun(path)
		if err != nil {
			return err
		}
		o.Runs = append(o.Runs, run)
	}
	comparison, err := gridless.Compare(command.Context(), problem, o)
	if err != nil {
		return err
	}
	warn(comparison.Warnings...)
	if err := show(comparison, f.json); err != nil {
		return err
	}
	return f.plot(comparison)
}

func (f *compareFlags) plot(comparison *gridless.Comparison) error {
	if err := report.SaveComparisonPNG(f.output, comparison); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "the plot is in", f.output)
	return nil
}
