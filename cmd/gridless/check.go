package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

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
			if mistakes, ok := errors.AsType[gridless.Mistakes](err); ok && flags.json {
				return cmp.Or(writeMistakes(mistakes), err)
			} else if err != nil {
				return err
			}
			warn(description.Warnings...)
			if flags.json {
				return writeJSON(os.Stdout, description)
			}
			_, err = fmt.Print(description)
			return err
		}),
	}
	flags.declare(command)
	return command
}

func writeMistakes(mistakes gridless.Mistakes) error {
	var list []map[string]any
	for _, m := range mistakes {
		list = append(list, map[string]any{"file": m.File, "line": m.Line, "column": m.Column, "cause": m.Cause, "remedy": m.Remedy})
	}
	return writeJSON(os.Stdout, map[string]any{"mistakes": list})
}
