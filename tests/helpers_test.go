package tests

import (
	"bytes"
	"os"
	"testing"

	. "github.com/gridless-pde/gridless"
)

// must is for steps that a test does not examine.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func example(t testing.TB, name string, overrides ...string) *Problem {
	t.Helper()
	return must(Parse(must(FindExample(name)).Text, overrides...))
}

// inFolderWith runs the rest of a test in a new folder that holds files, given as names and texts in turn.
func inFolderWith(t testing.TB, files ...string) {
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(files[i], []byte(files[i+1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func bytesOf(m *Model) []byte {
	var file bytes.Buffer
	return must(&file, m.Save(&file)).Bytes()
}
