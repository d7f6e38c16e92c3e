package main

import (
	"embed"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/gridless-pde/gridless/bench/internal/harness"
)

//go:embed *.yaml
var files embed.FS

type benchmark struct {
	*harness.Command
	shared, folder string
	flags          []string
}

type inverseCase struct {
	name string
	run  func(*benchmark) error
}

var cases = []inverseCase{
	{"coverage", (*benchmark).coverage}, {"field", (*benchmark).field}, {"kdv", (*benchmark).kdv}, {"wake", (*benchmark).wake},
	{"enrichment", (*benchmark).enrichment}, {"large", (*benchmark).large},
}

func main() {
	log.SetFlags(0)
	var b benchmark
	flag.StringVar(&b.shared, "shared", "", "the `folder` with the published data")
	program := flag.String("gridless", "", "the `program` to run (default: build this checkout)")
	flag.Parse()
	names := flag.Args()
	if i := slices.Index(names, "--"); i >= 0 {
		names, b.flags = names[:i], names[i+1:]
	}
	if err := b.run(*program, names); err != nil {
		log.Fatal(err)
	}
}

func (b *benchmark) run(program string, names []string) (err error) {
	for _, name := range names {
		if !slices.ContainsFunc(cases, func(c inverseCase) bool { return c.name == name }) {
			return fmt.Errorf("there is no case %q", name)
		}
	}
	if b.Command, err = harness.NewCommand(program); err != nil {
		return err
	}
	defer b.Close()
	if b.folder, err = os.MkdirTemp("", "gridless-data-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.folder)
	harness.Header(os.Stdout, "Case", "Result", "Status", "Seconds", "Peak MB")
	for _, c := range cases {
		if len(names) == 0 || slices.Contains(names, c.name) {
			if err := c.run(b); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
		}
	}
	return nil
}

// save writes a problem, and beside it the table as data.csv. It returns the problem's path.
func (b *benchmark) save(problem []byte, data *harness.Table) (string, error) {
	path := filepath.Join(b.folder, "problem.yaml")
	if err := os.WriteFile(path, problem, 0o666); err != nil {
		return "", err
	}
	return path, data.Write(filepath.Join(b.folder, "data.csv"))
}

// solve runs one of this folder's problems on a table.
func (b *benchmark) solve(name string, data *harness.Table, flags ...string) (harness.Run, error) {
	problem, _ := files.ReadFile(name + ".yaml") // embedded files can always be read
	path, err := b.save(problem, data)
	if err != nil {
		return harness.Run{}, err
	}
	return b.Solve(nil, nil, slices.Concat([]string{path}, flags, b.flags)...)
}

func report(name string, run harness.Run, format string, args ...any) {
	harness.Row(os.Stdout, name, fmt.Sprintf(format, args...), string(run.Status), fmt.Sprintf("%.1f", run.Wall), fmt.Sprintf("%.0f", run.PeakMB))
}
