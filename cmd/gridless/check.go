package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/gridless-pde/gridless"
)

func checkCommand() *cobra.Command {
	var flags problemFlags
	command := &cobra.Command{
		Use:   "check FILE",
		Short: "Report mistakes, and print what was understood and planned",
		Args:  oneProblem,
		RunE: action(func(command *cobra.Command, args []string) error {
			var description *gridless.Description
			problem, err := flags.load(command, args[0])
			if err == nil {
				description, err = problem.Check(flags.options)
			}
			if _, positioned := errors.AsType[gridless.Mistakes](err); positioned && flags.json {
				return cmp.Or(writeMistakes(err), err)
			}
			if err != nil {
				return err
			}
			warn(description.Warnings...)
			return show(description, flags.json)
		}),
	}
	flags.declare(command)
	return command
}
