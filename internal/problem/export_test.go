package problem

import (
	"path/filepath"
	"strings"
	"testing"
)

// AddCases seeds a fuzz target with the text and the overrides of every case in testdata.
func AddCases(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.txt")
	for _, path := range paths {
		for _, c := range readCases(f, path) {
			text, overrides := complete(c.input)
			f.Add(text, strings.Join(overrides, "\n"))
		}
	}
}
