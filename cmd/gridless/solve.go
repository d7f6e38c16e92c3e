package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/report"
)

type solveFlags struct {
	problemFlags
	progress string
}

func solveCommand(start time.Time) *cobra.Command {
	var f solveFlags
	f.options.Start = start
	command := &cobra.Command{
		Use:   "solve FILE",
		Short: "Train a network on a problem file, and write the run folder",
		Long: "Train a network on a problem file, and write the run folder. Ctrl-C keeps the best model.\n" +
			"Exit codes: 0 converged or finished, 1 system error, 2 mistake in the input, 3 unconverged, 130 interrupted.",
		Args: oneProblem,
		RunE: action(f.run),
	}
	command.Flags().StringVarP(&f.options.Output, "output", "o", "", "write to this `folder` (default: the file's name with .out, in the current folder)")
	f.declare(command)
	command.Flags().StringVar(&f.progress, "progress", "auto", "show progress on standard error: `auto|json|off`")
	refuseUnbuiltFlags(command)
	return command
}

func (f *solveFlags) run(command *cobra.Command, args []string) error {
	display, err := newDisplay(f.progress)
	if err != nil {
		return err
	}
	if f.options.Output == "" && command.Flags().Changed("output") {
		return misuse("-o cannot be empty; name a folder")
	}
	problem, err := f.load(command, args[0])
	if err != nil {
		return err
	}
	known := problem.Warnings()
	warn(known...)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends the program at once.
	context.AfterFunc(ctx, stop)

	display.annealed = problem.Annealed()
	o := f.options
	o.Output, o.Progress, o.Plot = cmp.Or(o.Output, defaultFolder(args[0])), display.step, report.WritePNG
	result, err := gridless.Solve(ctx, problem, o)
	display.close()
	if gridless.IsMistake(err) {
		return err
	} else if result == nil {
		result = &gridless.Result{Status: gridless.Failed, Reason: err.Error(), Warnings: known}
	}
	warn(result.Warnings[len(known):]...)
	if f.json {
		err = cmp.Or(err, result.WriteJSON(os.Stdout))
	} else if err == nil {
		err = printResult(result, o.Output)
	}
	switch {
	case err != nil:
		return err
	case result.Status == gridless.Unconverged:
		return exitError{code: exitUnconverged}
	case result.Status == gridless.Interrupted:
		return exitError{code: exitInterrupted}
	}
	return nil
}

func defaultFolder(path string) string {
	name := filepath.Base(path)
	if path == "-" {
		name = "stdin"
	} else if extension := filepath.Ext(name); strings.EqualFold(extension, ".yaml") || strings.EqualFold(extension, ".yml") {
		name = strings.TrimSuffix(name, extension)
	}
	return name + ".out"
}

func printResult(r *gridless.Result, folder string) error {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintf(w, "%s: %s\n%d steps, %d weights, %.1f s\n\nunknown\testimated error", r.Status, r.Reason, r.Steps, r.Weights, r.Seconds)
	if len(r.Reference) > 0 {
		fmt.Fprint(w, "\terror against the reference\trelative L2\tMSE\tmax")
	}
	for _, name := range r.Model.Unknowns() {
		var estimate *float64
		if r.EstimatedError != nil {
			estimate = new(r.EstimatedError[name])
		}
		fmt.Fprintf(w, "\n%s\t%s", name, figure(estimate))
		if score := r.Reference[name]; len(r.Reference) > 0 {
			fmt.Fprintf(w, "\t%s\t%s\t%s\t%s", figure(score.RelativeToVariation), figure(score.RelativeL2), figure(score.MSE), figure(score.Max))
		}
	}
	fmt.Fprintf(w, "\n\nwrote %s\n", folder)
	return w.Flush()
}

func figure(value *float64) string {
	if value == nil {
		return "none"
	}
	return fmt.Sprintf("%.1e", *value)
}
