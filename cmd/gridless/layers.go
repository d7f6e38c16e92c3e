package main

import (
	"github.com/spf13/cobra"

	"github.com/gridless-pde/gridless"
)

type layersFlags struct {
	pointFlags
	keep float64
}

func layersCommand() *cobra.Command {
	var f layersFlags
	command := &cobra.Command{
		Use:   "layers RUN RUN...",
		Short: "Compare the hidden layers of networks (SVCCA)",
		Long: "Print how alike each hidden layer is among the runs, as functions on their domain: 1 if they span the same.\n" +
			"Without points, some thousands are spread over the domain.",
		Example: "  gridless solve heat.yaml --seed 1 -o a.out\n  gridless solve heat.yaml --seed 2 -o b.out\n  gridless layers a.out b.out",
		RunE:    action(f.run),
	}
	command.Flags().Func("keep", "compare the directions that hold this `share` of a layer's variance (default 0.99)", positive(&f.keep))
	f.declare(command)
	return command
}

func (f *layersFlags) run(command *cobra.Command, args []string) error {
	if err := f.checkArguments(command, args, "model", "two or more runs, as in: gridless layers a.out b.out"); err != nil {
		return err
	}
	if readsStdinTwice(append(args, f.points)...) {
		return misuse("standard input can hold only one of the files")
	}
	runs := make([]gridless.Run, len(args))
	for i, path := range args {
		var err error
		if runs[i], err = openRun(path); err != nil {
			return err
		}
	}
	return f.withSelection(func(s gridless.Selection) error {
		comparison, err := gridless.CompareLayers(runs, gridless.LayerOptions{Keep: f.keep, Points: s})
		if err != nil {
			return err
		}
		return show(comparison, f.json)
	})
}
