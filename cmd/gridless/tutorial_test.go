package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// scriptOf turns a page into a script. A console block holds commands and lines of their
// output, in which … matches anything. A block that starts with a comment is the file of that name.
func scriptOf(page string) string {
	var commands, files strings.Builder
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(page, -1) {
		if block[1] != "console" {
			name, content, _ := strings.Cut(strings.TrimPrefix(block[2], "# "), "\n")
			fmt.Fprintf(&files, "-- %s --\n%s", name, content)
			continue
		}
		stream := "stdout"
		for line := range strings.SplitSeq(strings.TrimSpace(block[2]), "\n") {
			command, isCommand := strings.CutPrefix(line, "$ gridless ")
			if !isCommand {
				fmt.Fprintf(&commands, "%s '^%s$'\n", stream, strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*"))
				continue
			}
			command, code, _ := strings.Cut(command, "# exit code ")
			if stream = "stdout"; code != "" {
				stream = "stderr"
			}
			fmt.Fprintf(&commands, "exits %s %s\n", cmp.Or(code, "0"), command)
		}
	}
	return commands.String() + files.String()
}

func TestTutorial(t *testing.T) {
	if os.Getenv("GRIDLESS_SLOW") != "1" {
		t.Skip("set GRIDLESS_SLOW=1 to run the tutorial")
	}
	page, err := os.ReadFile("../../docs/tutorial.md")
	script, path := scriptOf(string(page)), filepath.Join(t.TempDir(), "tutorial.txtar")
	if err := cmp.Or(err, os.WriteFile(path, []byte(script), 0o666)); err != nil || !strings.Contains(script, "exits 0 solve") {
		t.Fatal(err, script)
	}
	testscript.Run(t, testscript.Params{Files: []string{path}, Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits}})
}
