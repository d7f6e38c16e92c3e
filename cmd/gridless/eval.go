package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridless-pde/gridless"
)

// pointFlags are what eval and classic share.
type pointFlags struct {
	at, grid []string
	points   string
	json     bool
}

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

func (f *pointFlags) declare(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&f.at, "at", nil, "fix axes, as in x=0.5,t=0.1 (`AXIS=VALUE`)")
	flags.StringArrayVar(&f.grid, "grid", nil, "spread points over axes, ends included, as in x=201,t=11 (`AXIS=COUNT`)")
	flags.StringVar(&f.points, "points", "", "read points from a CSV `FILE` with a column for each axis")
	flags.BoolVar(&f.json, "json", false, "print JSON")
}

// checkArguments takes the shields off the expressions, which follow the input.
func (f *pointFlags) checkArguments(command *cobra.Command, args []string, input, wanted string) error {
	for i := range args {
		args[i] = strings.TrimPrefix(args[i], shield)
	}
	switch {
	case len(args) == 0:
		return misuse("name %s", wanted)
	case args[0] == "-" && f.points == "-":
		return misuse("standard input cannot hold both the %s and the points", input)
	case slices.Contains(f.at, "") || slices.Contains(f.grid, "") || f.points == "" && command.Flags().Changed("points"):
		return misuse("--at, --grid and --points cannot be empty")
	}
	return nil
}

// explainOutputFlag replaces the mistake that -o makes as an expression.
func explainOutputFlag(command *cobra.Command, args []string, err error) error {
	if slices.Contains(args, "-o") {
		return misuse("%s has no flag -o; send its output to a file with >", command.Name())
	}
	return err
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

func (f *pointFlags) print(columns *gridless.Columns, points *gridless.Points) error {
	write := columns.WriteCSV
	if f.json {
		write = columns.WriteJSON
	}
	outside, err := write(os.Stdout, points)
	warnOutside(outside, points.Len())
	return err
}

func warnOutside(outside, points int) {
	if outside > 0 {
		warn(fmt.Sprintf("points outside the domain have no values: %d of %d", outside, points))
	}
}

func openModel(path string) (*gridless.Model, error) {
	if path == "-" {
		return gridless.ReadModel(os.Stdin)
	}
	return gridless.Open(path)
}

// withSelection keeps the file of points open while it is used.
func (f *pointFlags) withSelection(use func(gridless.Selection) error) error {
	s := gridless.Selection{At: strings.Join(f.at, ","), Grid: strings.Join(f.grid, ","), TableName: f.points}
	if f.points == "-" {
		s.Table, s.TableName = os.Stdin, "stdin"
	} else if f.points != "" {
		file, err := os.Open(f.points)
		if err != nil {
			return misuse("cannot read the points: %w", err)
		}
		defer file.Close()
		s.Table = file
	}
	return use(s)
}

// shield goes before an argument that is not a flag. No real argument can hold it.
const shield = "\x00"

// shieldExpressions keeps the expression -u_x from being read as flags, in the commands that take an EXPR.
func shieldExpressions(root *cobra.Command, args []string) []string {
	command, _, err := root.Find(args)
	if err != nil || !strings.Contains(command.Use, "EXPR") {
		return args
	}
	command.InitDefaultHelpFlag()
	args = slices.Clone(args)
	for i := 1; i < len(args); i++ {
		name, dashed := strings.CutPrefix(args[i], "-")
		if !dashed || name == "" {
			continue
		}
		long, isLong := strings.CutPrefix(name, "-")
		flag := command.Flags().Lookup(long)
		if len(name) == 1 {
			flag = command.Flags().ShorthandLookup(name)
		}
		switch {
		case !isLong && (flag == nil || len(name) > 1):
			args[i] = shield + args[i]
		case flag != nil && flag.NoOptDefVal == "":
			i++ // the flag's value
		}
	}
	return args
}
