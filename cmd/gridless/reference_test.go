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
	const path = "../../docs/reference/flags.md"
	want := "# Flags\n\nThis is each command's `--help`; [Commands](commands.md) explains them. This page is [generated](../developing.md#the-manual).\n"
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
