package problem

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/scope"
)

const manualPath = "../../docs/reference/problem-file.md"

func code(words []string) string { return "`" + strings.Join(words, "`, `") + "`" }

// manualTables returns each generated table by the name in its marker.
func manualTables() map[string]string {
	tables := map[string]string{"functions": "| Function | Gives |\n|---|---|\n"}
	for _, f := range scope.Functions() {
		call, help, spelled := strings.Cut(f.Help, ": ")
		if !spelled {
			call, help = f.Name, f.Help
		}
		tables["functions"] += fmt.Sprintf("| `%s` | %s |\n", call, strings.ReplaceAll(help, "*", `\*`))
	}
	for _, s := range []document.Section{fileKeys, axisKeys, shapedKeys, parameterKeys, constantKeys, unknownKeys, fitKeys, eigenKeys, tableKeys, dataKeys, sourceKeys, networkKeys, fourierKeys, trainKeys, stageKeys, decayKeys} {
		rows := "| Key | Holds |\n|---|---|\n"
		for _, k := range s.Keys {
			if k.Choices != nil {
				k.Help += ": " + code(k.Choices)
			}
			rows += fmt.Sprintf("| `%s` | %s |\n", k.Name, k.Help)
		}
		tables["keys of "+s.Name] = rows
	}
	return tables
}

func TestManual(t *testing.T) {
	data, err := os.ReadFile(manualPath)
	if err != nil {
		t.Fatal(err)
	}
	manual := strings.ReplaceAll(string(data), "\r", "")
	for name, table := range manualTables() {
		want := "<!-- " + name + " -->\n" + table + "<!-- end -->"
		got := regexp.MustCompile(`(?s)<!-- ` + name + ` -->.*?<!-- end -->`).FindString(manual)
		if got != want && (got == "" || !*update) {
			t.Fatalf("the manual's table %q is missing or out of date; run this test with -update", name)
		}
		manual = strings.Replace(manual, got, want, 1)
	}
	if *update {
		if err := os.WriteFile(manualPath, []byte(manual), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
