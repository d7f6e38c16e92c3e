package main

import (
	"os"
	"slices"

	"github.com/gridless-pde/gridless"
)

// loadProblem reads a problem file. Here and below, the path - stands for standard input.
func loadProblem(path string, overrides []string) (*gridless.Problem, error) {
	if path == "-" {
		return gridless.Read("stdin", os.Stdin, overrides...)
	}
	return gridless.Load(path, overrides...)
}

func openModel(path string) (*gridless.Model, error) {
	if path == "-" {
		return gridless.ReadModel(os.Stdin)
	}
	return gridless.Open(path)
}

func openRun(path string) (gridless.Run, error) {
	if path != "-" {
		return gridless.OpenRun(path)
	}
	model, err := openModel(path)
	return gridless.Run{Name: "stdin", Model: model}, err
}

// readsStdinTwice reports whether more than one of the paths stands for standard input.
func readsStdinTwice(paths ...string) bool {
	first := slices.Index(paths, "-")
	return first >= 0 && slices.Contains(paths[first+1:], "-")
}
