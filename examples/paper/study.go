package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/report"
)

// study is one use of the command.
type study struct {
	size, folder string
	only         []string
	options      gridless.Options
	log          io.Writer

	// results has the runs that are there, by name.
	results map[string]*gridless.Result
	// experiment holds the measurements of section 8, on a grid of so many places and times.
	experiment    *gridless.ClassicResult
	places, times int
}

// conduct trains what is missing, writes the figures and the tables, and also prints the tables.
func (s *study) conduct(ctx context.Context, out io.Writer) error {
	size, ok := sizes[s.size]
	if !ok {
		return fmt.Errorf("there is no size %q; use quick, medium or full", s.size)
	}
	names := []string{enriched}
	for _, e := range size.experiments() {
		names = append(names, e.name)
	}
	for _, name := range s.only {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no run %q; the runs are %s", name, strings.Join(names, ", "))
		}
	}
	s.folder, s.results = filepath.Join(s.folder, s.size), map[string]*gridless.Result{}
	if err := os.MkdirAll(s.folder, 0o777); err != nil {
		return err
	}
	for _, e := range size.experiments() {
		if err := s.obtain(ctx, e); err != nil {
			return fmt.Errorf("%s: %w", e.name, err)
		}
	}
	if err := s.enrich(ctx); err != nil {
		return fmt.Errorf("%s: %w", enriched, err)
	}
	if err := s.writeFigures(ctx); err != nil {
		return err
	}
	return s.write("tables.md", func(w io.Writer) error { return s.writeTables(ctx, io.MultiWriter(w, out)) })
}

// obtain reads a run if it has ended with the same problem and seed, and else trains it.
func (s *study) obtain(ctx context.Context, e experiment) error {
	p, err := e.problem()
	if err != nil {
		return err
	}
	folder, mark := filepath.Join(s.folder, e.name), filepath.Join(s.folder, e.name+".done")
	recipe := fmt.Sprintf("%s# with %q and the seed %d\n", e.text, e.overrides, s.options.Seed)
	if done, _ := os.ReadFile(mark); string(done) == recipe {
		if r, err := readResult(folder, p); err == nil {
			fmt.Fprintf(s.log, "%s: reusing %s\n", e.name, folder)
			s.results[e.name] = r
			return nil
		}
	}
	if s.only != nil && !slices.Contains(s.only, e.name) {
		return nil
	}
	if err := os.Remove(mark); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	options := s.options
	options.Output, options.Plot, options.Progress = folder, report.WritePNG, s.progress(e.name)
	r, err := gridless.Solve(ctx, p, options)
	if err != nil {
		return err
	}
	if r.Status == gridless.Interrupted {
		return errors.New("interrupted; the runs before this one are kept")
	}
	fmt.Fprintf(s.log, "%s: %s after %d steps and %.1f s\n", e.name, r.Status, r.Steps, r.Seconds)
	s.results[e.name] = r
	return os.WriteFile(mark, []byte(recipe), 0o666)
}

func readResult(folder string, p *gridless.Problem) (*gridless.Result, error) {
	model, err := gridless.Open(folder)
	text, unread := os.ReadFile(filepath.Join(folder, "result.json"))
	r := &gridless.Result{Problem: p, Model: model}
	return r, errors.Join(err, unread, json.Unmarshal(text, r))
}

func (s *study) progress(name string) func(gridless.Progress) {
	const every = 30 // seconds
	last := 0.0
	return func(p gridless.Progress) {
		if p.Seconds > last+every {
			last = p.Seconds
			fmt.Fprintf(s.log, "%s: step %d, loss %.2e, %.0f%% done\n", name, p.Step, p.Loss, 100*p.Done)
		}
	}
}

// compare scores those of the runs that are there, and some schemes, against the exact solution without viscosity.
func (s *study) compare(ctx context.Context, runs []string, schemes []gridless.Scheme) (*gridless.Comparison, error) {
	// The classical methods use the bounds to keep the gas physical.
	p, err := sizes[s.size].file("inviscid").problem("unknowns=[rho > 0, u, p > 0]")
	if err != nil {
		return nil, err
	}
	options := gridless.CompareOptions{Schemes: append([]gridless.Scheme{}, schemes...)} // nil would ask for the default
	for _, name := range runs {
		if r := s.results[name]; r != nil {
			options.Runs = append(options.Runs, gridless.Run{Name: name, Model: r.Model, Seconds: r.Seconds})
		}
	}
	c, err := gridless.Compare(ctx, p, options)
	if err == nil && len(c.Contenders) < len(options.Runs)+len(schemes) {
		err = errors.New(strings.Join(c.Warnings, "; "))
	}
	return c, err
}

// write leaves no file if its content cannot be made.
func (s *study) write(name string, content func(io.Writer) error) error {
	var buffer bytes.Buffer
	if err := content(&buffer); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return os.WriteFile(filepath.Join(s.folder, name), buffer.Bytes(), 0o666)
}
