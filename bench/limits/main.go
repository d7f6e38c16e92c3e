package main

import (
	"bufio"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless/bench/internal/harness"
)

const memoryCap = 2e9

// job is the arguments of a command, and what writes each file that it reads.
type job struct {
	args  []string
	files map[string]func(*bufio.Writer)
}

// limit is the largest size of some input, and a phrase of the refusal beyond it.
type limit struct {
	name, refusal string
	most          int
	input         func(size int) job
	// heavy says that the input at the limit takes long.
	heavy bool
}

// growth is an input that only the size of the file limits.
type growth struct {
	name  string
	size  int
	input func(size int) job
}

type bench struct {
	*harness.Command
	seconds int
	failed  []string
}

func main() {
	log.SetFlags(0)
	program := flag.String("gridless", "", "the absolute path of the `program` to run (default: build this checkout)")
	pattern := flag.String("run", "", "run only the rows whose names match this `pattern`")
	heavy := flag.Bool("heavy", false, "also run the inputs that take long")
	seconds := flag.Int("seconds", 120, "stop a command after this CPU `time`")
	flag.Parse()
	if err := run(*program, *pattern, *heavy, *seconds); err != nil {
		log.Fatal(err)
	}
}

func run(program, pattern string, heavy bool, seconds int) error {
	chosen, err := regexp.Compile(pattern)
	if err != nil {
		return err
	}
	command, err := harness.NewCommand(program)
	if err != nil {
		return err
	}
	defer command.Close()
	b := &bench{Command: command, seconds: seconds}
	if _, err := b.measure(solving); err != nil {
		return err
	}
	harness.Header(os.Stdout, "Input", "Size", "Outcome", "CPU seconds", "Peak MB", "Verdict")
	for _, l := range slices.Concat(problemLimits, fileLimits, commandLimits) {
		if err == nil && chosen.MatchString(l.name) {
			err = b.tryLimit(l, heavy)
		}
	}
	for _, g := range growths {
		if err == nil && chosen.MatchString(g.name) {
			err = b.tryGrowth(g)
		}
	}
	if err == nil && b.failed != nil {
		return errors.New("failed: " + strings.Join(slices.Compact(b.failed), ", "))
	}
	return err
}

func (b *bench) tryLimit(l limit, heavy bool) error {
	past, err := b.measure(l.input(l.most + 1))
	if err != nil {
		return err
	}
	b.report(l.name, l.most+1, past, isRefused(past, l.refusal) && past.CPUSeconds <= 1)
	if l.heavy && !heavy {
		return nil
	}
	at, err := b.measure(l.input(l.most))
	b.report(l.name, l.most, at, at.Exit == 0 || isRefused(at, "of memory"))
	return err
}

func (b *bench) tryGrowth(g growth) error {
	const factor, negligible = 4, 0.1
	small, err := b.measure(g.input(g.size / factor))
	if err != nil {
		return err
	}
	b.report(g.name, g.size/factor, small, isAnswered(small))
	large, err := b.measure(g.input(g.size))
	b.report(g.name, g.size, large, isAnswered(large) && large.CPUSeconds <= 2*factor*max(small.CPUSeconds, negligible))
	return err
}

// isRefused tells a mistake from a crash, which has the same exit code.
func isRefused(u harness.Usage, cause string) bool {
	return u.Exit == 2 && strings.Contains(u.Complaints, cause) && !strings.Contains(u.Complaints, "goroutine ")
}

func isAnswered(u harness.Usage) bool {
	return u.Exit == 0 || isRefused(u, "limit") || isRefused(u, "of memory")
}

func (b *bench) measure(j job) (harness.Usage, error) {
	for name, write := range j.files {
		file, err := os.Create(b.Path(name))
		if err != nil {
			return harness.Usage{}, err
		}
		defer os.Remove(file.Name())
		w := bufio.NewWriter(file)
		write(w) // Flush reports an error
		if err := cmp.Or(w.Flush(), file.Close()); err != nil {
			return harness.Usage{}, err
		}
	}
	return b.Capped(memoryCap, b.seconds, j.args...)
}

func (b *bench) report(name string, size int, u harness.Usage, passed bool) {
	outcome, verdict := "accepted", "ok"
	if u.Exit != 0 {
		outcome, _, _ = strings.Cut(cmp.Or(u.Complaints, "out of time"), "\n")
	}
	if !passed || u.PeakMB > memoryCap/1e6 { // the cap misses memory that Go has reserved before
		verdict, b.failed = "FAILED", append(b.failed, name)
	}
	harness.Row(os.Stdout, name, fmt.Sprint(size), fmt.Sprintf("%.110s", outcome), fmt.Sprintf("%.2f", u.CPUSeconds), fmt.Sprintf("%.0f", u.PeakMB), verdict)
}
