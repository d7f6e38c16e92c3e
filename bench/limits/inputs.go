package main

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"
)

// heat supplies the keys that a problem leaves out.
var heat = []string{
	"domain: {x: [0, 1], t: [0, 1]}", "unknowns: [u]", "equations: [u_t = u_xx]", "conditions: {t = 0: u = sin(pi*x), boundary: u = 0}",
}

// checking returns the job that checks a problem with some lines.
func checking(format string, args ...any) job {
	text := fmt.Sprintf(format, args...) + "\n"
	for _, line := range heat {
		if key, _, _ := strings.Cut(line, " "); !strings.Contains("\n"+text, "\n"+key) {
			text += line + "\n"
		}
	}
	return job{args: []string{"check", "p.yaml"}, files: map[string]func(*bufio.Writer){}}.with("p.yaml", rows(text, 0, ""))
}

func (j job) with(name string, write func(*bufio.Writer)) job {
	j.files[name] = write
	return j
}

// running replaces the command.
func (j job) running(format string, args ...any) job {
	j.args = strings.Fields(fmt.Sprintf(format, args...))
	return j
}

// solving leaves the folder run, for the commands that read a model.
var solving = checking("parameters: {k: [1, 2]}\nequations: [u_t = k*u_xx]").running("solve p.yaml -o run --steps 1")

// series joins copies of a pattern, in which # counts from 1 and @ from 0.
func series(count int, pattern, separator string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = numbered(pattern, i)
	}
	return strings.Join(items, separator)
}

func numbered(pattern string, i int) string {
	if !strings.ContainsAny(pattern, "#@") {
		return pattern
	}
	return strings.ReplaceAll(strings.ReplaceAll(pattern, "#", strconv.Itoa(i+1)), "@", strconv.Itoa(i))
}

// rows writes a head, and then a series.
func rows(head string, count int, pattern string) func(*bufio.Writer) {
	return func(w *bufio.Writer) {
		w.WriteString(head)
		for i := range count {
			w.WriteString(numbered(pattern, i))
		}
	}
}

// nested wraps a core in copies of a pattern, at its $.
func nested(count int, pattern, core string) string {
	for i := range count {
		core = strings.ReplaceAll(numbered(pattern, i), "$", core)
	}
	return core
}

// forced is the heat equation with a source, and further lines.
func forced(source, lines string) job {
	return checking("equations: [\"u_t = u_xx + %s\"]\n%s", source, lines)
}

// shaped is Poisson's equation on a shape.
func shaped(axes, shape string) job {
	return checking("domain: {%q: %q}\nequations: [lap(u) = 1]\nconditions: {boundary: u = 0}", axes, shape)
}

// system has so many unknowns, each with an equation in time.
func system(count int, equation string) job {
	return checking("domain: {t: [0, 1]}\nunknowns: [%s]\nequations: [%s]\nconditions: {t = 0: [%s]}",
		series(count, "u#", ", "), series(count, equation, ", "), series(count, "u# = 1", ", "))
}

// cube is an equation in so many dimensions.
func cube(dimensions int, equation string) job {
	return checking("domain: {x: {range: [0, 1], dim: %d}}\nequations: [%q]\nconditions: {boundary: u = 0}", dimensions, equation)
}

func perforated(holes int) job {
	disks := make([]string, holes)
	for i := range disks {
		disks[i] = fmt.Sprintf("disk([%d, %d], 0.2)", 1+i%32, 1+i/32)
	}
	return shaped("x, y", "disk([16, 16], 24) - "+strings.Join(disks, " - "))
}

// advecting takes one step on so many cells.
func advecting(cells int) job {
	return checking("domain: {x: {range: [0, 1], periodic: true}, t: [0, 1e-8]}\nequations: [u_t + u_x = 0]\nconditions: {t = 0: u = sin(2*pi*x)}").
		running("classic p.yaml --at x=0,t=1e-8 --steps 1 --cells %d", cells)
}
