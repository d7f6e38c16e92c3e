package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the command reference")

func TestReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/command-reference.md"
	want := "# Command reference\n\nThis is each command's `--help`; [Commands](commands.md) explains them. `go test ./cmd/gridless -run Reference -update` writes this page.\n"
	for _, command := range rootCommand().Commands() {
		if !command.Hidden {
			want += fmt.Sprintf("\n## %s\n\n```text\n%s\n\n%s```\n", command.Name(), cmp.Or(command.Long, command.Short), command.UsageString())
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(path); strings.ReplaceAll(string(got), "\r", "") != want {
		t.Errorf("%s is out of date; run this test with -update", path)
	}
}
