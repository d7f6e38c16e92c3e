package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gridless-pde/gridless/bench/internal/harness"
)

// bench runs jobs in the command's scratch folder.
type bench struct {
	command *harness.Command
	ways    []way
}

// way is a column of the table.
type way struct {
	name   string
	offers func(job) bool
	time   func(j job, size int) (harness.Cost, error)
}

func newBench() (*bench, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	root, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	b := &bench{}
	if b.command, err = harness.NewCommand(*program); err != nil {
		return nil, err
	}
	always := func(job) bool { return true }
	b.ways = []way{
		{"Command", always, func(j job, _ int) (harness.Cost, error) { return b.timeCommand(j.command) }},
		{"Go", always, func(j job, size int) (harness.Cost, error) {
			return b.timeCall(exec.Command(self, "-call", strconv.Itoa(size), j.name))
		}},
	}
	script := func(kind string) func(job, int) (harness.Cost, error) {
		return func(j job, size int) (harness.Cost, error) {
			process := harness.Python(*python, "-B", filepath.Join(root, "bench", "commands", "calls.py"), kind, j.name, strconv.Itoa(size))
			process.Env = append(process.Env, "PYTHONPATH="+filepath.Join(root, "python"), "GRIDLESS_PROGRAM="+b.command.Program())
			return b.timeCall(process)
		}
	}
	if *python != "" {
		b.ways = append(b.ways,
			way{"Python", func(j job) bool { return j.python }, script("package")},
			way{"Peer", func(j job) bool { return j.peer != "" }, script("peer")})
	}
	b.ways = slices.DeleteFunc(b.ways, func(w way) bool { return *only != "" && !strings.EqualFold(w.name, *only) })
	return b, nil
}

func (b *bench) median(w way, j job, size int) (harness.Cost, error) {
	const mostRepeats, patience = 9, 500 * time.Millisecond
	var costs []harness.Cost
	for start := time.Now(); len(costs) < mostRepeats && time.Since(start) < patience; {
		if err := b.prepare(j); err != nil {
			return harness.Cost{}, err
		}
		cost, err := w.time(j, size)
		if err != nil {
			return cost, err
		}
		costs = append(costs, cost)
	}
	slices.SortFunc(costs, func(a, b harness.Cost) int { return cmp.Compare(a.Seconds, b.Seconds) })
	return costs[(len(costs)-1)/2], nil
}

// prepare removes what the last job wrote, and runs what comes before this one.
func (b *bench) prepare(j job) error {
	const exitUnconverged = 3
	outputs, err := filepath.Glob(b.command.Path("out*"))
	for _, path := range outputs {
		err = cmp.Or(err, os.RemoveAll(path))
	}
	if err == nil && j.before != "" {
		_, err = b.timeCommand(j.before)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == exitUnconverged {
		return nil
	}
	return err
}

func (b *bench) timeCommand(line string) (harness.Cost, error) {
	line, input, redirected := strings.Cut(line, " < ")
	process := exec.Command(b.command.Program(), strings.Fields(line)...)
	if process.Dir = b.command.Path(""); redirected {
		file, err := os.Open(b.command.Path(input))
		if err != nil {
			return harness.Cost{}, err
		}
		defer file.Close()
		process.Stdin = file
	}
	return harness.Time(process)
}

// timeCall takes the times from what a process prints.
func (b *bench) timeCall(process *exec.Cmd) (harness.Cost, error) {
	var output bytes.Buffer
	process.Dir, process.Stdout = b.command.Path(""), &output
	whole, err := harness.Time(process)
	if err != nil {
		return whole, err
	}
	var cost harness.Cost
	if err := json.Unmarshal(output.Bytes(), &cost); err != nil {
		return cost, fmt.Errorf("%s printed no times: %w", process, err)
	}
	cost.PeakMB = whole.PeakMB
	return cost, nil
}
