package gridless

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/gridless-pde/gridless"

// layers lists the packages from the bottom up. Each may import those of earlier rows only, and a name covers the folders below it.
var layers = [][]string{
	{"internal/dynlib", "internal/machine", "internal/num", "internal/slow", "internal/syntax", "internal/words"},
	{"internal/riemann", "internal/table", "internal/team", "internal/nvidia", "internal/mpi", "internal/svcca"},
	{"internal/document", "internal/expr", "internal/kernel"},
	{"internal/quadrature"},
	{"internal/scope", "internal/network", "internal/geometry"},
	{"internal/problem", "internal/compile"},
	{"internal/engine", "internal/cusource"},
	{"internal/engine/cpu", "internal/engine/cuda", "internal/engine/ranks", "internal/optimize", "internal/sample"},
	{"internal/engine/ranks/rankstest"},
	{"internal/diffusion", "internal/eigen"},
	{"internal/model", "internal/plan", "internal/classic"},
	{"internal/train", "internal/runfolder", "internal/portable", "internal/stats"},
	{"internal/paths"},
	{"internal/diagnosis"},
	{""},
	{"report", "xlsx", "export", "bench/internal"},
	{"cmd", "internal/release", "bench", "examples", "tests"},
}

// layerOf returns the row of the longest name that covers a package, or -1.
func layerOf(path string) int {
	name := strings.TrimPrefix(strings.TrimPrefix(path, module), "/")
	for {
		if row := slices.IndexFunc(layers, func(row []string) bool { return slices.Contains(row, name) }); row >= 0 {
			return row
		}
		slash := strings.LastIndex(name, "/")
		if slash < 0 {
			return -1
		}
		name = name[:slash]
	}
}

func goList(args ...string) string {
	return string(must(exec.Command("go", append([]string{"list"}, args...)...).Output()))
}

func TestImportsPointOneWay(t *testing.T) {
	for line := range strings.Lines(goList("-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		fields := strings.Fields(line)
		importer, layer := fields[0], layerOf(fields[0])
		if layer < 0 {
			t.Errorf("%s is in no layer; add it to the list", importer)
			continue
		}
		for _, imported := range fields[1:] {
			if strings.HasPrefix(imported, module) && layerOf(imported) >= layer {
				t.Errorf("%s imports %s, which is not below it", importer, imported)
			}
			if strings.HasSuffix(importer, "cmd/gridless") && strings.HasPrefix(imported, module+"/internal") {
				t.Errorf("the command imports %s, which other programs cannot", imported)
			}
		}
	}
}

func TestEveryPackageIsDescribedInItsDocFile(t *testing.T) {
	for line := range strings.Lines(goList("-f", `{{.ImportPath}}|{{.Doc}}|{{join .GoFiles "|"}}`, "./...")) {
		if fields := strings.Split(strings.TrimSpace(line), "|"); fields[1] == "" || !slices.Contains(fields[2:], "doc.go") {
			t.Errorf("%s needs a doc.go that says what it is for", fields[0])
		}
	}
}

func TestTheArchitectureNamesEveryInternalPackage(t *testing.T) {
	page := string(must(os.ReadFile("docs/architecture.md")))
	for _, folder := range must(os.ReadDir("internal")) {
		if name := folder.Name(); !strings.Contains(page, "`"+name+"`") && !strings.Contains(page, "`internal/"+name+"`") {
			t.Errorf("docs/architecture.md has no row for internal/%s", name)
		}
	}
}

func TestLibraryLinksNoPlots(t *testing.T) {
	dependencies := goList("-deps", ".")
	for _, heavy := range []string{"gonum.org/v1/plot", "github.com/spf13/cobra", "image/png", "github.com/xuri/excelize"} {
		if strings.Contains(dependencies, heavy) {
			t.Errorf("a program that only solves would link %s", heavy)
		}
	}
}
