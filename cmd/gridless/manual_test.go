package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gridless-pde/gridless/internal/slow"
)

var (
	codeBlock = regexp.MustCompile("(?s)```(\\w+)\n(.*?)```")
	namedFile = regexp.MustCompile(`^# (\S+\.\w+)\n`)
)

// manualPages returns the text of each page by its path.
func manualPages(t *testing.T) map[string]string {
	pages := map[string]string{}
	for _, pattern := range []string{"README.md", "CHANGELOG.md", "docs/*.md", "docs/*/*.md"} {
		paths, _ := filepath.Glob(filepath.Join("..", "..", pattern))
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			pages[path] = strings.ReplaceAll(string(text), "\r", "")
		}
		if len(paths) == 0 {
			t.Fatal("no page matches", pattern)
		}
	}
	return pages
}

// anchorsOf returns the names that GitHub gives to a page's headings.
func anchorsOf(page string) (anchors []string) {
	heading, punctuation := regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\pL\d _-]`)
	for _, h := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-"))
	}
	return anchors
}

func TestManualLinks(t *testing.T) {
	pages, link := manualPages(t), regexp.MustCompile(`\]\(([^):]+)\)`)
	for path, page := range pages {
		for _, l := range link.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
			name, anchor, _ := strings.Cut(l[1], "#")
			target := filepath.Join(filepath.Dir(path), cmp.Or(name, filepath.Base(path)))
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchorsOf(pages[target]), anchor) {
				t.Errorf("%s: the link %s leads nowhere", path, l[1])
			}
		}
	}
}

// TestManualExamples checks each problem file of the manual. The slow tests also run its commands.
func TestManualExamples(t *testing.T) {
	folder := t.TempDir()
	for path, page := range manualPages(t) {
		if script := scriptOf(page, slow.Wanted()); script != "" {
			name := filepath.Base(filepath.Dir(path)) + "-" + filepath.Base(path) + ".txtar"
			if err := os.WriteFile(filepath.Join(folder, name), []byte(script), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
	testscript.Run(t, testscript.Params{Dir: folder, Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits}})
}

// scriptOf turns a page into a script. A block that starts with a file's name in a comment is that
// file, and a problem file must pass check with no warning.
func scriptOf(page string, withConsoles bool) string {
	var commands, files strings.Builder
	for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		language, text := block[1], block[2]
		if named := namedFile.FindStringSubmatch(text); named != nil {
			fmt.Fprintf(&files, "-- %s --\n%s", named[1], strings.TrimPrefix(text, named[0]))
			if language == "yaml" {
				fmt.Fprintf(&commands, "exits 0 check %s\n! stderr .\n", named[1])
			}
		} else if language == "console" && withConsoles {
			commands.WriteString(consoleScript(text))
		}
	}
	return commands.String() + files.String()
}

// consoleScript runs the commands of a console block, and expects the lines of output, in which … matches anything.
func consoleScript(block string) string {
	var script strings.Builder
	stream := "stdout"
	for line := range strings.SplitSeq(strings.TrimSpace(block), "\n") {
		command, isCommand := strings.CutPrefix(line, "$ gridless ")
		if !isCommand {
			fmt.Fprintf(&script, "%s '^%s$'\n", stream, strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*"))
			continue
		}
		command, code, _ := strings.Cut(command, "# exit code ")
		if stream = "stdout"; code != "" {
			stream = "stderr"
		}
		fmt.Fprintf(&script, "exits %s %s\n", cmp.Or(code, "0"), command)
	}
	return script.String()
}
