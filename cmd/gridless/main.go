package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/gridless-pde/gridless"
	_ "github.com/gridless-pde/gridless/xlsx" // reads workbooks
)

// The exit codes besides 0.
const (
	exitFailed      = 1
	exitMistake     = 2
	exitUnconverged = 3
	exitInterrupted = 130
)

// exitError ends the program with a code. Its cause is nil if all has been said.
type exitError struct {
	code  int
	cause error
}

func (e exitError) Error() string { return fmt.Sprint(e.cause) }

func misuse(format string, args ...any) error {
	return exitError{exitMistake, fmt.Errorf(format, args...)}
}

func main() {
	// Garbage must not take the process past a cap. GOMEMLIMIT may ask for less.
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), gridless.Memory()/10*8))
	os.Exit(run(os.Args[1:]))
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "gridless",
		Short:         "Solve differential equations from a YAML file with a neural network",
		Example:       "  gridless example heat > heat.yaml\n  gridless solve heat.yaml\n  gridless eval heat.out u u_x --at x=0.5,t=0.1",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(solveCommand(time.Now()), checkCommand(), evalCommand(), classicCommand(), compareCommand(), exampleCommand())
	root.AddCommand(plotCommand(), layersCommand(), exportCommand(), diagnoseCommand(time.Now()), statsCommand(), serveCommand(), schemaCommand())
	return root
}

func run(args []string) int {
	root := rootCommand()
	root.SetArgs(shieldExpressions(root, args))
	command, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	exit, ours := errors.AsType[exitError](err)
	if !ours {
		exit = exitError{exitMistake, fmt.Errorf("%w\n  see '%s --help'", err, command.CommandPath())}
	}
	if _, positioned := exit.cause.(gridless.Mistakes); positioned {
		fmt.Fprintln(os.Stderr, exit.cause)
	} else if exit.cause != nil {
		fmt.Fprintln(os.Stderr, "gridless:", exit.cause)
	}
	return exit.code
}

// action gives each error of a command its exit code. Any other error is cobra's, about the command line.
func action(do func(command *cobra.Command, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		err := do(command, args)
		switch _, coded := errors.AsType[exitError](err); {
		case err == nil || coded:
			return err
		case gridless.IsMistake(err):
			return exitError{exitMistake, err}
		}
		return exitError{exitFailed, err}
	}
}

func oneProblem(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("name one problem file, or - for standard input; there are %d arguments", len(args))
	}
	return nil
}

// untilSignal returns a context that Ctrl-C or SIGTERM cancels. A second signal ends the program at once.
func untilSignal(command *cobra.Command) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
