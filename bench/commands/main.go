package main

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/gridless-pde/gridless/bench/internal/harness"
)

var (
	python  = flag.String("python", "", "the absolute path of an interpreter that has the peers")
	program = flag.String("program", "", "the absolute path of the gridless program (default: build it)")
	cpu     = flag.Bool("cpu", false, "print the processor's time, which other work on the machine changes less")
	only    = flag.String("only", "", "fill one column: Command, Go, Python or Peer")
	saved   = flag.String("out", "commands.jsonl", "append each row to this `file`")
	call    = flag.Int("call", 0, "do the one job that is named from Go, at this size, and print its time; the benchmark runs itself so")
)

func main() {
	flag.Parse()
	run := measure
	if *call > 0 {
		run = callLibrary
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

// row is a job at one size.
type row struct {
	Name  string                  `json:"name"`
	Size  int                     `json:"size"`
	Costs map[string]harness.Cost `json:"costs"`
}

func measure() error {
	chosen := slices.DeleteFunc(slices.Clone(jobs), func(j job) bool {
		return flag.NArg() > 0 && !slices.ContainsFunc(flag.Args(), func(start string) bool { return strings.HasPrefix(j.name, start) })
	})
	if len(chosen) == 0 {
		return fmt.Errorf("no row's name starts with one of %q", flag.Args())
	}
	b, err := newBench()
	if err != nil {
		return err
	}
	defer b.command.Close()
	header := []string{"Job", "Input"}
	for _, way := range b.ways {
		header = append(header, way.name)
	}
	harness.Header(os.Stdout, header...)
	for _, j := range chosen {
		for _, size := range j.sizes {
			if err := b.printRow(j, size); err != nil {
				return fmt.Errorf("%s at %d: %w", j.name, size, err)
			}
		}
	}
	return nil
}

func (b *bench) printRow(j job, size int) error {
	r := row{j.name, size, map[string]harness.Cost{}}
	cells := []string{j.name, strings.ReplaceAll(j.what, "N", withCommas(size))}
	j = j.at(size)
	if err := b.provide(j.command + " " + j.reads); err != nil {
		return err
	}
	for _, way := range b.ways {
		if !way.offers(j) {
			cells = append(cells, "")
			continue
		}
		cost, err := b.median(way, j, size)
		if err != nil {
			return err
		}
		cell := describe(cost)
		if r.Costs[way.name] = cost; way.name == "Peer" {
			cell += ": " + j.peer
		}
		cells = append(cells, cell)
	}
	harness.Row(os.Stdout, cells...)
	return harness.Save(*saved, r)
}

// at puts a size into the commands.
func (j job) at(size int) job {
	for _, text := range []*string{&j.command, &j.before, &j.reads} {
		*text = strings.ReplaceAll(*text, "N", strconv.Itoa(size))
	}
	return j
}

func withCommas(count int) string {
	if count < 1000 {
		return strconv.Itoa(count)
	}
	return fmt.Sprintf("%s,%03d", withCommas(count/1000), count%1000)
}

func describe(cost harness.Cost) string {
	seconds := cost.Seconds
	if *cpu {
		seconds = cost.CPUSeconds
	}
	switch {
	case seconds < 0.01:
		return fmt.Sprintf("%.1f ms, %.0f MB", 1e3*seconds, cost.PeakMB)
	case seconds < 1:
		return fmt.Sprintf("%.0f ms, %.0f MB", 1e3*seconds, cost.PeakMB)
	}
	return fmt.Sprintf("%.1f s, %.0f MB", seconds, cost.PeakMB)
}

func callLibrary() error {
	i := slices.IndexFunc(jobs, func(j job) bool { return j.name == flag.Arg(0) })
	if i < 0 {
		return fmt.Errorf("there is no job %q", flag.Arg(0))
	}
	cost, err := harness.TimeCall(func() error { return jobs[i].library(*call) })
	return cmp.Or(err, json.NewEncoder(os.Stdout).Encode(cost))
}
