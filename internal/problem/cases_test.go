package problem

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata, and the tables of the manual")

// textCase is an entry of a file in testdata: "== name", the input, "--", and the expected output.
// Lines of the input that start with --set are overrides.
type textCase struct{ name, input, want string }

// heat supplies the keys that a case leaves out, after the case's own lines. A line "# whole" turns that off.
var heat = []string{
	"domain: {x: [0, 1], t: [0, 1]}", "unknowns: [u]", "equations: [u_t = u_xx]", "conditions: {t = 0: u = 0, boundary: u = 0}",
}

func readCases(t testing.TB, path string) []textCase {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var cases []textCase
	for _, entry := range strings.Split("\n"+strings.ReplaceAll(string(data), "\r", ""), "\n== ")[1:] {
		name, rest, _ := strings.Cut(entry, "\n")
		input, want, _ := strings.Cut(rest+"\n", "\n--\n")
		cases = append(cases, textCase{name, strings.TrimRight(input, "\n"), strings.TrimSpace(want)})
	}
	return cases
}

// complete returns the text of a case with the keys that it leaves out, and its overrides.
func complete(input string) (text string, overrides []string) {
	for line := range strings.Lines(input + "\n") {
		if item, ok := strings.CutPrefix(line, "--set "); ok {
			overrides = append(overrides, strings.TrimSpace(item))
		} else {
			text += line
		}
	}
	for _, line := range heat {
		if key, _, _ := strings.Cut(line, " "); !strings.Contains("\n"+text, "\n"+key) && !strings.Contains(text, "# whole") {
			text += line + "\n"
		}
	}
	return text, overrides
}

func read(input string) (*Problem, error) {
	text, overrides := complete(input)
	return Read("p.yaml", []byte(text), "testdata", overrides)
}

func mustRead(t *testing.T, input string) *Problem {
	t.Helper()
	p, err := read(input)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func listMistakes(prefix string, list Mistakes) (text string) {
	for _, m := range list {
		text += fmt.Sprintf("%s%s:%d:%d: %s\n  %s\n", prefix, m.File, m.Line, m.Column, m.Cause, m.Remedy)
	}
	return strings.ReplaceAll(text, "p.yaml:", "")
}

func summarize(p *Problem) (text string) {
	for _, term := range p.Terms {
		text += term.Name
		for _, b := range term.Place.Bounds {
			if !b.pinned() {
				text += fmt.Sprintf(" {%s in [%g, %g]}", p.Axes[b.Axis].Name, b.Lo, b.Hi)
			}
		}
		if len(term.Place.Faces) > 0 {
			text += fmt.Sprintf(" {%d faces}", len(term.Place.Faces))
		}
		if term.Place.Test != nil {
			text += " {where " + p.Print(term.Place.Test) + "}"
		}
		separator := ": "
		for _, e := range term.Equations {
			text, separator = text+separator+p.Print(e.Residual), "; "
		}
		text += "\n"
	}
	return text
}

// TestCases checks the terms of the problems in terms.txt, and the mistakes and warnings of those in every file.
func TestCases(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txt")
	for _, path := range paths {
		var rewritten []string
		for _, c := range readCases(t, path) {
			t.Run(strings.TrimSuffix(filepath.Base(path), ".txt")+"/"+c.name, func(t *testing.T) {
				p, err := read(c.input)
				mistakes, _ := errors.AsType[Mistakes](err)
				got := listMistakes("", mistakes)
				if err == nil {
					if got = listMistakes("warning: ", p.Warnings); filepath.Base(path) == "terms.txt" {
						got = summarize(p) + got
					}
				}
				if got = strings.TrimSpace(got); got == "" {
					got = "accepted"
				}
				if rewritten = append(rewritten, fmt.Sprintf("== %s\n%s\n--\n%s\n", c.name, c.input, got)); got != c.want && !*update {
					t.Errorf("got\n%s\nwant\n%s", got, c.want)
				}
			})
		}
		if *update {
			if err := os.WriteFile(path, []byte(strings.Join(rewritten, "\n")), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}
