package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/gridless-pde/gridless"
)

// display shows some of a run's steps. It works on the trainer's goroutine, so none competes for the cores.
type display struct {
	out      io.Writer
	annealed []string
	// format returns the text for a step, and how many seconds to wait before the next.
	format func(d *display, p gridless.Progress) (text string, pause float64)
	// columns returns the width of the terminal that a bar is drawn on.
	columns func() int
	due     float64
	// ending is written last.
	ending string
}

func newDisplay(mode string) (*display, error) {
	d := &display{out: os.Stderr, format: (*display).line}
	switch descriptor := int(os.Stderr.Fd()); {
	case mode == "off":
		d.due = math.Inf(1)
	case mode == "json":
		d.format = (*display).json
	case mode != "auto":
		return nil, misuse("--progress cannot be %q; use auto, json or off", mode)
	case term.IsTerminal(descriptor) && os.Getenv("TERM") != "dumb":
		d.format = (*display).bar
		d.columns = func() int {
			if columns, _, err := term.GetSize(descriptor); err == nil && columns > 0 {
				return columns
			}
			return 80
		}
	}
	return d, nil
}

func (d *display) step(p gridless.Progress) {
	if p.Seconds >= d.due {
		text, pause := d.format(d, p)
		d.due = p.Seconds + pause
		fmt.Fprint(d.out, text)
	}
}

func (d *display) close() { fmt.Fprint(d.out, d.ending) }

func (d *display) describe(p gridless.Progress) string {
	text := fmt.Sprintf("%5.1f s  step %d  loss %.1e", p.Seconds, p.Step, p.Loss)
	if !math.IsNaN(p.Estimate) {
		text += fmt.Sprintf("  error %.1e", p.Estimate)
	}
	for i, value := range p.Annealed {
		text += fmt.Sprintf("  %s %.3g", d.annealed[i], value)
	}
	return text + "  " + p.Optimizer
}

// line grows sparser as the run goes on, to keep a log short.
func (d *display) line(p gridless.Progress) (string, float64) {
	return d.describe(p) + "\n", min(max(2, p.Seconds/4), 60)
}

// bar redraws one line with a carriage return alone, which every console knows.
func (d *display) bar(p gridless.Progress) (string, float64) {
	const cells = 16
	done := min(max(int(p.Done*cells), 0), cells)
	width := d.columns() - 1
	d.ending = fmt.Sprintf("\r%*s\r", width, "")
	text := fmt.Sprintf("[%-*s] %s", cells, strings.Repeat("=", done), d.describe(p))
	return fmt.Sprintf("\r%-*.*s", width, width, text), 0.1
}

func (d *display) json(p gridless.Progress) (string, float64) {
	number := func(value float64) any {
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return nil
		}
		return value
	}
	annealed := map[string]any{}
	for i, value := range p.Annealed {
		annealed[d.annealed[i]] = number(value)
	}
	line, _ := json.Marshal(map[string]any{ // only NaN could fail
		"step": p.Step, "seconds": p.Seconds, "optimizer": p.Optimizer, "weights": p.Weights,
		"loss": number(p.Loss), "estimated_error": number(p.Estimate), "annealed": annealed, "done": number(p.Done),
	})
	return string(line) + "\n", 0.1
}
