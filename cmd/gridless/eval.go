package main

import (
	"github.com/spf13/cobra"

	"github.com/gridless-pde/gridless"
)

func evalCommand() *cobra.Command {
	var f pointFlags
	command := &cobra.Command{
		Use:   "eval RUN [EXPR...]",
		Short: "Print a solution, or expressions of it, as CSV",
		Long: "Print the axes and each expression (default: the unknowns) as CSV.\n" +
			"RUN is a run folder or a model file. Without points, the grid is that of solution.csv.",
		Example: "  gridless eval sod.out --at x=0.1,t=0.2\n  gridless eval sod.out 'rho*u' u_x --grid x=201 --at t=0.2",
		RunE:    action(f.eval),
	}
	f.declare(command)
	return command
}

func (f *pointFlags) eval(command *cobra.Command, args []string) error {
	if err := f.checkArguments(command, args, "model", "a run folder or a model file, as in: gridless eval sod.out"); err != nil {
		return err
	}
	model, err := openModel(args[0])
	if err != nil {
		return err
	}
	columns, err := model.Columns(args[1:]...)
	if err != nil {
		return explainOutputFlag(command, args, err)
	}
	return f.withSelection(func(s gridless.Selection) error {
		points, err := columns.Points(s)
		if err != nil {
			return err
		}
		warn(model.Warnings(columns, points)...)
		return f.print(columns, points)
	})
}
