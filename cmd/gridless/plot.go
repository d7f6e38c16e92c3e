package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/report"
)

type plotFlags struct {
	pointFlags
	output string
	dpi    int
}

func plotCommand() *cobra.Command {
	var f plotFlags
	command := &cobra.Command{
		Use:   "plot RUN [EXPR...] -o FILE",
		Short: "Draw a solution, or expressions of it, as PNG, SVG, PDF or an animated GIF",
		Long: "Draw each expression (default: the first six unknowns). --at fixes axes, and --grid names those to draw:\n" +
			"one for lines, two for maps, three for a row of maps. A GIF runs along time, or else along the last axis.",
		Example: "  gridless plot sod.out -o sod.pdf --at t=0.2\n  gridless plot sod.out rho_x -o fronts.png --grid x=801,t=401\n  gridless plot sod.out -o sod.gif",
		RunE:    action(f.run),
	}
	command.Flags().SortFlags = false
	command.Flags().StringVarP(&f.output, "output", "o", "", "write this `FILE`")
	command.Flags().IntVar(&f.dpi, "dpi", 0, "give a PNG or GIF so many `dots` an inch (default 192 and 96)")
	f.declare(command)
	return command
}

func (f *plotFlags) run(command *cobra.Command, args []string) error {
	if err := f.checkArguments(command, args, "model", "a run folder or a model file, as in: gridless plot sod.out -o sod.png"); err != nil {
		return err
	}
	if f.output == "" {
		return misuse("name the file to write with -o; it ends in one of %s", strings.Join(report.PlotFormats(), " "))
	}
	model, err := openModel(args[0])
	if err != nil {
		return err
	}
	return f.withSelection(func(s gridless.Selection) error {
		plot, err := report.NewPlot(model, f.output, report.PlotOptions{Expressions: args[1:], Points: s, DPI: f.dpi})
		if err != nil {
			return err
		}
		warn(plot.Warnings()...)
		if err := plot.Save(f.output); err != nil {
			return err
		}
		if f.json {
			return writeJSON(os.Stdout, map[string]any{"file": f.output})
		}
		_, err = fmt.Println("wrote", f.output)
		return err
	})
}
