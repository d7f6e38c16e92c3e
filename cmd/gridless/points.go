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
