package harness

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
)

// Save appends a row to a file of JSON lines, so that a benchmark that is stopped loses nothing.
func Save(path string, row any) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	return cmp.Or(json.NewEncoder(file).Encode(row), file.Close())
}

// Header starts a Markdown table.
func Header(w io.Writer, names ...string) {
	Row(w, names...)
	fmt.Fprintln(w, strings.Repeat("|---", len(names))+"|")
}

// Row continues a Markdown table.
func Row(w io.Writer, cells ...string) { fmt.Fprintln(w, "|", strings.Join(cells, " | "), "|") }

// Figure formats a number, and leaves NaN blank.
func Figure(format string, value float64) string {
	if math.IsNaN(value) {
		return ""
	}
	return fmt.Sprintf(format, value)
}

// Median returns the middle of some values.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
