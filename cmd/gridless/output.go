package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/gridless-pde/gridless"
	_ "github.com/gridless-pde/gridless/xlsx" // reads workbooks
)

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func warn(warnings ...string) {
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, "warning:", warning)
	}
}

// show prints a result as JSON or as its text.
func show(result fmt.Stringer, asJSON bool) error {
	if asJSON {
		return writeJSON(os.Stdout, result)
	}
	_, err := fmt.Print(result)
	return err
}

// writeMistakes prints an error of the input as JSON, with no position if it has none.
func writeMistakes(err error) error {
	mistakes, positioned := errors.AsType[gridless.Mistakes](err)
	if !positioned {
		mistakes = gridless.Mistakes{{Cause: err.Error()}}
	}
	var list []map[string]any
	for _, m := range mistakes {
		list = append(list, map[string]any{"file": m.File, "line": m.Line, "column": m.Column, "cause": m.Cause, "remedy": m.Remedy})
	}
	return writeJSON(os.Stdout, map[string]any{"mistakes": list})
}
