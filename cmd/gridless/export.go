package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/export"
)

type exportFlags struct {
	pointFlags
	output, name string
}

func exportCommand() *cobra.Command {
	var f exportFlags
	command := &cobra.Command{
		Use:   "export RUN [EXPR...] -o FILE",
		Short: "Write a solution for other programs: values at points, or code that evaluates it",
		Long: "Write each expression (default: the unknowns) in the format that the file's extension names.\n" +
			"  .csv .npz .nc .vtu   values at points; without points, the grid is that of solution.csv\n" +
			"  .onnx .py .c .go     one file that evaluates the expressions anywhere",
		Example: "  gridless export sod.out -o sod.nc --grid x=1001,t=201\n  gridless export sod.out u u_x -o sod.c",
		RunE:    action(f.run),
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.output, "output", "o", "", "write this `FILE`")
	flags.StringVar(&f.name, "name", "", "use this `identifier` as the prefix in C or the package in Go (default: the file's name)")
	f.declare(command)
	return command
}

func (f *exportFlags) run(command *cobra.Command, args []string) error {
	if err := f.checkArguments(command, args, "model", "a run folder or a model file, as in: gridless export sod.out -o sod.npz"); err != nil {
		return err
	}
	if f.output == "" {
		return misuse("name the file to write with -o; it ends in one of %s", strings.Join(export.Formats(), " "))
	}
	model, err := openModel(args[0])
	if err != nil {
		return err
	}
	ctx, stop := untilSignal(command)
	defer stop()
	return f.withSelection(func(s gridless.Selection) error {
		summary, err := export.File(ctx, f.output, model, export.Options{Expressions: args[1:], Points: s, Name: f.name})
		if errors.Is(err, context.Canceled) {
			return exitError{exitInterrupted, errors.New("interrupted; nothing was written")}
		}
		if err != nil {
			return err
		}
		warn(summary.Warnings...)
		warnOutside(summary.Outside, summary.Points)
		if f.json {
			return writeJSON(os.Stdout, summary)
		}
		_, err = fmt.Println("wrote", f.output)
		return err
	})
}
