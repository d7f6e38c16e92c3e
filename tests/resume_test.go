package tests

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/gridless-pde/gridless"
)

const resumable = `
title: Decay
domain: {t: [0, 1]}
constants: {k: 2, start: {file: start.csv}}
unknowns: [u]
equations: [u_t = -k*u]
conditions: {t = 0: u = sum(start)}
network: {layers: 2, width: 6}
reference: known.csv
`

// writeFiles puts files in a new folder, which becomes the current one.
func writeFiles(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, content := range files {
		rewrite(name, content)
	}
}

func rewrite(name, content string) { must(0, os.WriteFile(name, []byte(content), 0o666)) }

var resumableFiles = map[string]string{"start.csv": "1\n2\n", "known.csv": "t,u\n0,3\n"}

func TestResumingGivesTheBitsOfAnUnbrokenRun(t *testing.T) {
	writeFiles(t, resumableFiles)
	p, o := must(Parse(resumable)), Options{Tolerance: 1e-12, Steps: 40, Seed: 5, Threads: 1}
	want := must(Solve(t.Context(), p, o))
	o.Output, o.Resume = "run", true

	short := o
	short.Steps = 13
	if r := must(Solve(t.Context(), p, short)); len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], "no checkpoint") {
		t.Errorf("the first run warns of %q", r.Warnings)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cancelled := o
	cancelled.Progress = func(p Progress) {
		if p.Step <= short.Steps {
			t.Errorf("step %d is taken again", p.Step)
		} else if p.Step == 27 {
			cancel()
		}
	}
	if r := must(Solve(ctx, p, cancelled)); r.Status != Interrupted {
		t.Error(r.Reason)
	}
	o.Threads = 2
	for range 2 {
		got := must(Solve(t.Context(), p, o))
		if !bytes.Equal(bytesOf(got.Model), bytesOf(want.Model)) || got.Reason != want.Reason || len(got.History) != o.Steps || len(got.Warnings) > 0 {
			t.Errorf("%s %v; but unbroken, %s", got.Reason, got.Warnings, want.Reason)
		}
	}
}

func TestResumingTakesItsOwnProblemOnly(t *testing.T) {
	writeFiles(t, resumableFiles)
	must(Solve(t.Context(), must(Parse(resumable)), Options{Steps: 2, Output: "run"}))
	resume := func(overrides ...string) error {
		_, err := Solve(t.Context(), must(Parse(resumable, overrides...)), Options{Steps: 2, Output: "run", Resume: true})
		return err
	}
	expectRefusal := func(err error, cause string) {
		t.Helper()
		if !IsMistake(err) || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "--from run") {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
	for override, cause := range map[string]string{
		"constants.k=2.5":        "constants.k was 2 and is now 2.5",
		"network.width=8":        "network.width was 6 and is now 8",
		"train.seed=1":           "train.seed was 0 and is now 1",
		"equations=[u_t = -u]":   "equations was [u_t = -k*u] and is now [u_t = -u]",
		"train.sampling=uniform": "train.sampling is new",
	} {
		expectRefusal(resume(override), cause)
	}
	rewrite("known.csv", "t,u\n1,0.4\n")
	if err := resume("title=Other", "constants.k=2.0", "equations=[u_t=-k * u]", "train={tolerance: 1e-5, seconds: 99, steps: 7, seed: 0}"); err != nil {
		t.Error(err)
	}
	moved := must(filepath.Abs("the same two numbers, under a name too long to quote.csv"))
	rewrite(moved, resumableFiles["start.csv"])
	rewrite("other.csv", "2\n1\n")
	expectRefusal(resume("constants.start={file: other.csv}"), "the file other.csv is new")
	for _, file := range []string{moved, "start.csv"} {
		if err := resume(fmt.Sprintf("constants.start={file: %q}", file)); err != nil {
			t.Errorf("with the file moved to %s: %v", file, err)
		}
	}
	rewrite("start.csv", "1\n3\n")
	expectRefusal(resume(), "the file start.csv has changed")
	must(0, os.Truncate(filepath.Join("run", "checkpoint"), 1000))
	expectRefusal(resume(), "truncated")
}

// If this fails after a change to train.State, that change needs a new runfolder.CheckpointFormat.
func TestGoldenCheckpointGoesOn(t *testing.T) {
	writeFiles(t, map[string]string{"checkpoint": string(must(os.ReadFile("testdata/checkpoint1")))})
	r := must(Solve(t.Context(), must(Parse(goldenCheckpointProblem)), Options{Output: ".", Resume: true, Progress: func(p Progress) {
		if p.Step <= 3 {
			t.Errorf("step %d is taken again", p.Step)
		}
	}}))
	if relative, _ := trueError(r.Model, func(p []float64) float64 { return 1 / (1 + p[0]) }); r.Status != Converged || !(relative < 1e-3) || r.History[0].Step != 1 {
		t.Errorf("the error is %.1e: %s", relative, r.Reason)
	}
}

// goldenCheckpointProblem was solved for 3 steps.
const goldenCheckpointProblem = "{domain: {t: [0, 1]}, unknowns: [u], equations: [u_t = -u^2], conditions: {t = 0: u = 1}, network: {layers: 2, width: 4}}"

// tinyDiffusivity writes measurements of a decaying sine, and returns the problem of finding its D of 3.2e-10.
func tinyDiffusivity(t *testing.T) string {
	data := "x,t,c\n"
	for i := range 30 {
		x, time := 2e-4*float64(i%6+1)/7, 20*float64(i/6+1)/6
		data += fmt.Sprintf("%v,%v,%v\n", x, time, 5*math.Sin(math.Pi*x/2e-4)*math.Exp(-3.2e-10*math.Pow(math.Pi/2e-4, 2)*time))
	}
	writeFiles(t, map[string]string{"c.csv": data})
	return `
domain: {x: [0, 2e-4], t: [0, 20]}
constants: {c0: 5}
unknowns: [c]
fit: {D: {guess: 1e-8, min: 0}}
equations: [c_t = D*c_xx]
conditions: {t = 0: c = c0*sin(pi*x/2e-4), boundary: c = 0}
data: c.csv
network: {layers: 2, width: 6}
train: {tolerance: 1e-13}`
}

func TestFitResumesAndIsReused(t *testing.T) {
	text := tinyDiffusivity(t)
	for name, overrides := range map[string][]string{"automatic": nil, "stages": {"train.stages=[{optimizer: adam, steps: 200}, {optimizer: lbfgs, steps: 9000}]"}} {
		p := must(Parse(text, overrides...))
		want := must(Solve(t.Context(), p, Options{Steps: 400, Threads: 1}))
		must(Solve(t.Context(), p, Options{Steps: min(150, want.Steps/2), Threads: 1, Output: name}))
		got := must(Solve(t.Context(), p, Options{Steps: 400, Threads: 1, Output: name, Resume: true}))
		if got.Steps != want.Steps || got.Fit["D"].Value != want.Fit["D"].Value || !bytes.Equal(bytesOf(got.Model), bytesOf(want.Model)) {
			t.Errorf("%s: D is %v after %d steps; but unbroken, %v after %d", name, got.Fit["D"].Value, got.Steps, want.Fit["D"].Value, want.Steps)
		}
	}
	changed := must(Parse(text, "constants.c0=5.001"))
	if _, err := Solve(t.Context(), changed, Options{Output: "automatic", Resume: true}); !IsMistake(err) {
		t.Error("a changed constant is resumed:", err)
	}
	must(0, os.Rename(filepath.Join("automatic", "model.safetensors"), "alone"))
	for frozen := range 2 {
		r := must(Solve(t.Context(), changed, Options{Tolerance: 1e-3, Threads: 1, From: must(Open("alone")), Freeze: frozen}))
		if r.Status != Converged || math.Abs(r.Fit["D"].Value/3.2e-10-1) > 0.005 {
			t.Errorf("D is %v: %s", r.Fit["D"].Value, r.Reason)
		}
	}
	rewrite("c.csv", "x,t,c\n1e-4,10,2.27\n")
	if _, err := Solve(t.Context(), must(Parse(text)), Options{Output: "automatic", Resume: true}); err == nil || !strings.Contains(err.Error(), "the file c.csv has changed") {
		t.Error(err)
	}
}
