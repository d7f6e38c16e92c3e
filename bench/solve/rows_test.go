package main

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless"
	"github.com/gridless-pde/gridless/internal/problem"
)

func TestTotals(t *testing.T) {
	run := func(name string, status gridless.Status, estimate float64, truth *float64) row {
		r := row{Problem: name, Seed: "0", Tolerance: 1e-3}
		r.Status, r.Wall = status, 2
		r.EstimatedError = map[string]float64{"u": estimate, "unscored": 1}
		r.Reference = map[string]gridless.Score{"u": {RelativeToVariation: truth}}
		return r
	}
	inviscid := run("inviscid", gridless.Converged, 9e-4, new(0.02))
	sod, _ := gridless.FindExample("sod")
	inviscid.OfLimit = limitComment.MatchString(sod.Text)
	got := totals([]row{
		inviscid,
		run("right", gridless.Converged, 9e-4, new(2e-3)),
		run("wrong", gridless.Converged, 9e-4, new(4e-3)),
		run("gloomy", gridless.Unconverged, 0.5, new(0.1)),
		run("no reference", gridless.Converged, 9e-4, nil),
		{Problem: "refused"},
	})
	want := `- Converged: 4 of 6 (67%), in 10 s for all runs
- Estimates within a factor 3 of the error: 1 of 3 (33%)
- Converged with an error above 3 times the tolerance: 1
  - wrong (seed 0)
`
	if got != want {
		t.Error(got)
	}
}

func TestJointError(t *testing.T) {
	// The references have the sizes 3 and 4, and the errors are 0.06 and 0.08.
	var r row
	r.Reference = map[string]gridless.Score{
		"u": {RelativeL2: new(0.02), MSE: new(0.0036), Max: new(0.5)},
		"v": {RelativeL2: new(0.02), MSE: new(0.0064), Max: new(0.1)},
	}
	if joint, largest := r.joint(); math.Abs(joint-0.1/5) > 1e-15 || largest != 0.5 {
		t.Errorf("the joint error is %g, and the largest %g", joint, largest)
	}
}

func TestHardProblemsHaveAReference(t *testing.T) {
	files, _ := filepath.Glob("../hard/*.yaml")
	for _, file := range files {
		text, _ := os.ReadFile(file)
		p, err := problem.Read(file, text, ".", nil)
		if err != nil {
			t.Fatal(err)
		}
		flags, err := referenceFlags(text, "folder")
		if err != nil || (len(p.References) > 0) == (len(flags) > 0) || len(flags) > 0 && !strings.Contains(flags[1], "folder") {
			t.Errorf("%s is scored with %q: %v", file, flags, err)
		}
	}
}
