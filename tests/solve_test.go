package tests

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/gridless-pde/gridless"
)

func TestOptionsApplyToACopy(t *testing.T) {
	p := example(t, "heat", "train.seed=4")
	solve := func(o Options) []byte {
		o.Steps = 2
		return bytesOf(must(Solve(t.Context(), p, o)).Model)
	}
	first := solve(Options{Threads: 1})
	if bytes.Equal(first, solve(Options{Seed: 5, Tolerance: 0.25})) {
		t.Error("the seed changes nothing")
	}
	if !bytes.Equal(first, solve(Options{Threads: 3})) || !bytes.Equal(first, solve(Options{Seed: 4})) {
		t.Error("the same seed gives another model")
	}
}

func TestBadOptionsCreateNoFolder(t *testing.T) {
	for _, o := range []Options{{Tolerance: -1}, {Tolerance: math.NaN()}, {Seconds: math.Inf(1)}, {Steps: -1}, {Threads: MaxThreads + 1}} {
		o.Output = filepath.Join(t.TempDir(), "run")
		if _, err := Solve(t.Context(), example(t, "heat"), o); !IsMistake(err) {
			t.Errorf("%+v: %v", o, err)
		}
		if _, err := os.Stat(o.Output); err == nil {
			t.Errorf("%+v created the folder", o)
		}
	}
}

func TestCancelledRunIsSaved(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o := Options{Output: t.TempDir(), Tolerance: 1e-12, Progress: func(p Progress) {
		if p.Step == 3 {
			cancel()
		}
	}}
	r := must(Solve(ctx, example(t, "heat"), o))
	if r.Status != Interrupted || !bytes.Equal(bytesOf(must(Open(o.Output))), bytesOf(r.Model)) {
		t.Errorf("%s: the saved model is not the result's", r.Status)
	}
}

func TestFailedPlotKeepsTheRun(t *testing.T) {
	for _, plot := range []func(io.Writer, *Result) error{
		func(io.Writer, *Result) error { return errors.New("out of ink") },
		func(io.Writer, *Result) error { panic("out of ink") },
	} {
		o := Options{Output: t.TempDir(), Steps: 1, Plot: plot}
		must(Solve(t.Context(), example(t, "heat"), o))
		must(Open(o.Output))
		if text := must(os.ReadFile(filepath.Join(o.Output, "result.json"))); !bytes.Contains(text, []byte("out of ink")) {
			t.Errorf("no warning in %s", text)
		}
	}
}

func TestFailedSaveReturnsTheModel(t *testing.T) {
	o := Options{Output: filepath.Join(t.TempDir(), "run"), Steps: 1}
	o.Progress = func(Progress) { os.RemoveAll(o.Output) }
	r, err := Solve(t.Context(), example(t, "heat"), o)
	if err == nil || IsMistake(err) || r.Status != Failed || math.IsNaN(must(r.Model.Func("u")).At(0.5, 0.5)) {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestSpec(t *testing.T) {
	spec := Spec{
		Title:      "no: # comment",
		Domain:     []Interval{{Name: "y", Hi: 1e-7, Periodic: true}, {Name: "x", Lo: -1, Hi: 1, Dim: 2}},
		Parameters: []Interval{{Name: "k", Lo: 0.1, Hi: 10, Log: true}},
		Constants:  map[string]any{"a": []float64{1, 2}, "tau": Map{{Key: "value", Value: 0.5}, {Key: "anneal_from", Value: 1}}},
		Unknowns:   Map{{Key: "v", Value: map[string]any{"min": 0}}, {Key: "u", Value: Map{}}},
		Define:     map[string]string{"f(s)": "-s*max(a[1], a[2])"},
		Equations:  Map{{Key: "second", Value: "- lap(v) = k*tau"}, {Key: "first", Value: "lap(u) = f(v)"}},
		Conditions: map[string]any{"boundary": "[u, v] = [0, 1]"},
		Network:    map[string]any{"width": 5, "fourier": "off", "separate": true},
		Train:      map[string]any{"stages": []Map{{{Key: "optimizer", Value: "adam"}, {Key: "steps", Value: 7}}}},
	}
	d := must(must(spec.Problem()).Check(Options{}))
	for _, want := range []string{
		"no: # comment\naxes:\n  y in [0, 1e-07], space, periodic\n  x in [-1, 1], space, a vector of 2\n  k in [0.1, 10], parameter, logarithmic\n",
		"a = [1, 2]", "tau = 0.5, annealed from 1", "v > 0, u", "equations:\n  second: - lap(v)", "adam for 7 steps",
	} {
		if !strings.Contains(d.String(), want) {
			t.Errorf("no %q in\n%s", want, d)
		}
	}
	for _, bad := range []Spec{{}, {Unknowns: slices.Max[[]int]}, {Reference: Map{{Key: "u", Value: make(chan int)}}}} {
		if _, err := bad.Problem(); !IsMistake(err) {
			t.Errorf("%+v: %v", bad, err)
		}
	}
}

func TestEveryKindOfModelLoadsAsItWasTrained(t *testing.T) {
	t.Parallel()
	for _, p := range []*Problem{
		example(t, "sod"),
		example(t, "decay", "network.separate=true", "parameters.k1={range: [1, 10], log: true}", "unknowns=[0 < A < 2, B < 3, C]"),
		example(t, "heat", "network.activation=z*tanh(z)", "network.features=[exp(-t)]", "unknowns={u: {form: x*(1 - x)*net}}"),
		example(t, "heat", "domain.x={range: [0, 2], periodic: true}", "conditions={t = 0: u = sin(pi*x)}", "train.precision=float32"),
	} {
		trained := must(Solve(t.Context(), p, Options{Steps: 2})).Model
		loaded := must(ReadModel(bytes.NewReader(bytesOf(trained))))
		var tables [2]strings.Builder
		for i, m := range []*Model{trained, loaded} {
			must(must(m.Columns()).WriteCSV(&tables[i], m.DefaultPoints()))
		}
		if tables[0].String() != tables[1].String() || strings.Contains(tables[0].String(), "NaN") {
			t.Errorf("%s changes when it is saved, or is not finite", trained.Title())
		}
	}
}
