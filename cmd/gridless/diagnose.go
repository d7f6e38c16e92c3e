package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/gridless-pde/gridless"
)

func diagnoseCommand(start time.Time) *cobra.Command {
	var flags problemFlags
	var progress string
	command := &cobra.Command{
		Use:   "diagnose FILE",
		Short: "Test whether the equations explain the data, and find the terms that they lack",
		Long: "Fit a network to the data alone, test each equation on it, and print the corrected equations.\n" +
			"The budgets are those of that fit, with a default of 50 seconds. The exit code is 0 whatever the verdict.",
		Args: oneProblem,
		RunE: action(func(command *cobra.Command, args []string) error {
			display, err := newDisplay(progress)
			if err != nil {
				return err
			}
			problem, err := flags.load(command, args[0])
			if err != nil {
				return err
			}
			o := flags.options
			o.Start, o.Progress, display.annealed = start, display.step, problem.Annealed()
			diagnosis, err := gridless.Diagnose(command.Context(), problem, o)
			display.close()
			if err != nil {
				return err
			}
			warn(diagnosis.Warnings...)
			return show(diagnosis, flags.json)
		}),
	}
	flags.declare(command)
	command.Flags().Lookup("seconds").Usage = "stop fitting after this `time` (default: the file's, or 50)"
	command.Flags().StringVar(&progress, "progress", "auto", "show progress on standard error: `auto|json|off`")
	offer(command, "progress", "auto", "json", "off")
	return command
}
