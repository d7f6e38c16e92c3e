package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridless-pde/gridless"
)

type evalFlags struct {
	at, grid []string
	points   string
	json     bool
}

func evalCommand() *cobra.Command {
	var f evalFlags
	command := &cobra.Command{
		Use:   "eval RUN [EXPR...]",
		Short: "Print a solution, or expressions of it, as CSV",
		Long: "Print the axes and each expression (default: the unknowns) as CSV.\n" +
			"RUN is a run folder or a model file. Without points, the grid is that of solution.csv.",
		Example: "  gridless eval sod.out --at x=0.1,t=0.2\n  gridless eval sod.out 'rho*u' u_x --grid x=201 --at t=0.2",
		RunE:    action(f.run),
	}
	flags := command.Flags()
	flags.StringArrayVar(&f.at, "at", nil, "fix axes, as in x=0.5,t=0.1 (`AXIS=VALUE`)")
	flags.StringArrayVar(&f.grid, "grid", nil, "spread points over axes, ends included, as in x=201,t=11 (`AXIS=COUNT`)")
	flags.StringVar(&f.points, "points", "", "read points from a CSV `FILE` with a column for each axis")
	flags.BoolVar(&f.json, "json", false, "print JSON")
	return command
}

func (f *evalFlags) run(command *cobra.Command, args []string) error {
	for i := range args {
		args[i] = strings.TrimPrefix(args[i], shield)
	}
	switch {
	case len(args) == 0:
		return misuse("name a run folder or a model file, as in: gridless eval sod.out")
	case args[0] == "-" && f.points == "-":
		return misuse("standard input cannot hold both the model and the points")
	case slices.Contains(f.at, "") || slices.Contains(f.grid, "") || f.points == "" && command.Flags().Changed("points"):
		return misuse("--at, --grid and --points cannot be empty")
	}
	model, err := openModel(args[0])
	if err != nil {
		return err
	}
	columns, err := model.Columns(args[1:]...)
	if err != nil && slices.Contains(args, "-o") {
		return misuse("eval has no flag -o; send its output to a file with >")
	} else if err != nil {
		return err
	}
	points, err := f.choosePoints(model)
	if err != nil {
		return err
	}
	write := columns.WriteCSV
	if f.json {
		write = columns.WriteJSON
	}
	outside, err := write(os.Stdout, points)
	if outside > 0 {
		warn(fmt.Sprintf("points outside the domain have no values: %d of %d", outside, points.Len()))
	}
	return err
}

func openModel(path string) (*gridless.Model, error) {
	if path == "-" {
		return gridless.ReadModel(os.Stdin)
	}
	return gridless.Open(path)
}

func (f *evalFlags) choosePoints(model *gridless.Model) (*gridless.Points, error) {
	s := gridless.Selection{At: strings.Join(f.at, ","), Grid: strings.Join(f.grid, ","), TableName: f.points}
	if f.points == "-" {
		s.Table, s.TableName = os.Stdin, "stdin"
	} else if f.points != "" {
		file, err := os.Open(f.points)
		if err != nil {
			return nil, misuse("cannot read the points: %w", err)
		}
		defer file.Close()
		s.Table = file
	}
	return model.Points(s)
}

// shield goes before an argument that is not a flag. No real argument can hold it.
const shield = "\x00"

// shieldExpressions keeps the expression -u_x from being read as flags: the only short flag of eval is -h.
func shieldExpressions(args []string) []string {
	if len(args) == 0 || args[0] != "eval" {
		return args
	}
	args = slices.Clone(args)
	for i := 1; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--at" || arg == "--grid" || arg == "--points":
			i++
		case len(arg) > 1 && arg[0] == '-' && arg[1] != '-' && arg != "-h":
			args[i] = shield + arg
		}
	}
	return args
}
