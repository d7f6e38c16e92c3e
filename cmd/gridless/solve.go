package main

import (
	"cmp"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/report"
)

type solveFlags struct {
	problemFlags
	progress, from string
}

func solveCommand(start time.Time) *cobra.Command {
	var f solveFlags
	f.options.Start = start
	command := &cobra.Command{
		Use:   "solve FILE",
		Short: "Train a network on a problem file, and write the run folder",
		Long: "Train a network on a problem file, and write the run folder. Ctrl-C keeps the best model, and --resume goes on.\n" +
			"Under mpiexec or srun, the processes share the run.\n" +
			"Exit codes: 0 converged or finished, 1 system error, 2 mistake in the input, 3 unconverged, 130 interrupted.",
		Args: oneProblem,
		RunE: action(func(command *cobra.Command, args []string) (err error) {
			if f.options.Cluster, err = gridless.JoinCluster(); err != nil {
				return err
			}
			err = f.run(command, args)
			f.options.Cluster.Close()
			if !f.speaks() {
				return nil
			}
			if exit, _ := errors.AsType[exitError](err); f.json && (gridless.IsMistake(err) || exit.code == exitMistake) {
				return cmp.Or(writeMistakes(err), err)
			}
			return err
		}),
	}
	command.Flags().StringVarP(&f.options.Output, "output", "o", "",
		"write to this `folder` (default: the file's name with .out, in the current folder)")
	f.declare(command)
	command.Flags().StringVar(&f.progress, "progress", "auto", "show progress on standard error: `auto|json|off`")
	offer(command, "progress", "auto", "json", "off")
	flags, o := command.Flags(), &f.options
	flags.BoolVar(&o.Resume, "resume", false, "go on from the run folder's checkpoint")
	flags.Func("checkpoint-every", "write a checkpoint after so many `seconds` (default 60)", positive(&o.CheckpointEvery))
	flags.StringVar(&f.from, "from", "", "start from the network of this `RUN`, which may solve a neighbouring problem")
	flags.Func("freeze", "keep this `count` of the first hidden layers of --from as they are", whole(&o.Freeze, 0, math.MaxInt32))
	return command
}

func (f *solveFlags) run(command *cobra.Command, args []string) error {
	display, err := newDisplay(f.progress)
	if err != nil {
		return err
	}
	problem, err := f.readInputs(command, args[0])
	if err != nil {
		return err
	}
	known := problem.Warnings()
	if f.speaks() {
		warn(known...)
	}

	ctx, stop := untilSignal(command)
	defer stop()

	display.annealed = problem.Annealed()
	o := f.options
	o.Output, o.Progress = cmp.Or(o.Output, defaultFolder(args[0])), display.step
	o.Plot, o.Report = report.WritePNG, report.WriteHTML
	result, err := gridless.Solve(ctx, problem, o)
	display.close()
	if gridless.IsMistake(err) || !f.speaks() {
		return err
	}
	if result == nil {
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

// readInputs loads the problem and any model to start from. All ranks fail if one does.
func (f *solveFlags) readInputs(command *cobra.Command, path string) (*gridless.Problem, error) {
	if f.options.Output == "" && command.Flags().Changed("output") {
		return nil, misuse("-o cannot be empty; name a folder")
	}
	if f.options.Cluster != nil && (path == "-" || f.from == "-") {
		return nil, misuse("standard input reaches only one of the MPI ranks; name a file that all can read")
	}
	problem, err := f.load(command, path)
	if err == nil {
		err = f.openFrom(command, path)
	}
	return problem, f.options.Cluster.Agree(err)
}

// speaks reports whether this process prints, and gives the exit code. Of several, only the first does.
func (f *solveFlags) speaks() bool { return f.options.Cluster.Rank() == 0 }

func (f *solveFlags) openFrom(command *cobra.Command, problem string) (err error) {
	switch {
	case !command.Flags().Changed("from"):
	case f.from == "" || f.from == "-" && problem == "-":
		err = misuse("--from needs a run folder or a model file, and standard input can hold only one file")
	default:
		f.options.From, err = openModel(f.from)
	}
	return err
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
