package plan

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

const twoFields = `
domain: {x: [0, 1], t: [0, 1]}
unknowns: [u, v]
equations: [u_t = u_xx - v, v_t = u]
conditions: {t = 0: [u = 5*sin(pi*x), v = 300], boundary: u = 0}`

var networkKinds = []string{
	"train.conditions=exact", "train.conditions=penalty", "network.separate=true", "network.layers=1", "network.fourier.count=5",
	"network.kind=gated", "network.kind=residual", "network={kind: gated, separate: true, fourier: {count: 5}}", "network={kind: residual, separate: true, fourier: {count: 5}}",
}

func TestInheritKeepsTheSolution(t *testing.T) {
	for _, kind := range networkKinds {
		pl := planFor(t, twoFields, kind)
		setting := pl.Start
		setting.Width += 5
		narrow, wide := randomSolution(pl, pl.Start, 0.7), randomSolution(pl, setting, 0.4)
		wide.Inherit(wide.weights, narrow.Formulation, narrow.weights)
		if !floats.EqualApprox(wide.values("[u, v, u_xx]"), narrow.values("[u, v, u_xx]"), 1e-12) {
			t.Errorf("%s: the solution changes", kind)
		}
		// A unit with no inputs would get no gradient for its outputs, and stay dead.
		if first := wide.Ansatz.Blocks()[0]; slices.Contains(first.Of(wide.weights), 0) {
			t.Errorf("%s: a new unit has lost an input", kind)
		}
	}
}

func TestResizeKeepsTheSolution(t *testing.T) {
	for _, kind := range networkKinds {
		pl := planFor(t, twoFields, kind)
		setting, sizes := pl.Start, slices.Clone(pl.Start.Scales.Sizes)
		before := randomSolution(pl, setting, 0.7)
		weights := slices.Clone(before.weights)
		if !before.Resize(&setting, weights, 1, 20*sizes[1]) || !slices.Equal(setting.Scales.Sizes, []float64{sizes[0], 20 * sizes[1]}) {
			t.Fatalf("%s: the sizes go from %v to %v", kind, sizes, setting.Scales.Sizes)
		}
		after := solution{pl.Formulate(setting), before.names, weights}
		if !floats.EqualApprox(after.values("[u, v]"), before.values("[u, v]"), 1e-12) {
			t.Errorf("%s: the solution changes", kind)
		}
		if !slices.Equal(pl.Start.Scales.Sizes, sizes) {
			t.Errorf("%s: the plan's own sizes have changed", kind)
		}
	}
}

func TestResizeLeavesBoundsAndFormsAlone(t *testing.T) {
	for _, unknown := range []string{"[u > 0]", "{u: {form: 1 + t*net}}"} {
		pl := planFor(t, "domain: {t: [0, 1]}\nequations: [u_t = -u]\nconditions: {t = 0: u = 1}\nunknowns: "+unknown)
		s, setting := randomSolution(pl, pl.Start, 1), pl.Start
		if weights := slices.Clone(s.weights); s.Resize(&setting, weights, 0, 50) || !slices.Equal(weights, s.weights) {
			t.Errorf("%s is resized", unknown)
		}
	}
}

func TestBoundsHoldWithAnyWeights(t *testing.T) {
	inf := math.Inf(1)
	for _, c := range []struct {
		unknown, start string
		lo, hi         float64
	}{
		{"u > 0", "2 + sin(pi*x)", 0, inf},
		{"u < -1", "sin(pi*x) - 2.5", -inf, -1},
		{"290 < u < 310", "300 + 9*cos(pi*x)", 290, 310},
		{"u > 0", "sin(pi*x)^2", 0, inf},
		{"0 < u < 1", "if(x < 0.5, 1, 0)", 0, 1},
	} {
		pl := planFor(t, "domain: {x: [0, 1], t: [0, 1]}\nunknowns: ["+c.unknown+"]\nequations: [u_t = u_xx]\nconditions:\n  boundary: u_x = 0\n  t = 0: u = "+c.start)
		var values []float64
		for _, size := range []float64{0.3, -0.3, 1, -1, 5, -5} {
			values = append(values, randomSolution(pl, pl.Start, size).values("u")...)
		}
		if lo, hi := slices.Min(values), slices.Max(values); !(c.lo <= lo && lo < hi && hi <= c.hi) {
			t.Errorf("%s from %s ranges over [%g, %g]", c.unknown, c.start, lo, hi)
		}
	}
}

func TestFourierFeaturesSpanTheirScales(t *testing.T) {
	for _, init := range []string{"network.layers=4", "network.init=xavier"} {
		pl := planFor(t, twoFields, "network.fourier={count: 41, scale: [2, 200]}", init)
		f := pl.Formulate(pl.Start)
		first, weights := f.Ansatz.Blocks()[0], f.InitialWeights(1)
		if layers := f.Ansatz.Networks[0].Layers; first.Rows != 41 || layers[1].Formula.Func.Name != "sin" || layers[2].Units != pl.Start.Width {
			t.Fatalf("%s: the network starts with %d units of %s", init, first.Rows, layers[1].Formula.Func.Name)
		}
		fastest := func(from, to int) float64 {
			return floats.Norm(first.Of(weights)[from*first.Columns:to*first.Columns], math.Inf(1))
		}
		// The middle sine has the geometric mean of the scales.
		if slow, fast := fastest(0, 21), fastest(21, 41); slow < 2 || slow > 20 || fast < 50 || fast > 200 {
			t.Errorf("%s: the wave numbers reach %.3g in the first half and %.3g in the second", init, slow, fast)
		}
	}
}

func TestSinesRangeFromSlowToFast(t *testing.T) {
	pl := planFor(t, "domain: {t: [0, 2]}\nequations: [u_tt + 1e4*u = 0]\nconditions: {t = 0: [u = 1, u_t = 0]}")
	f := pl.Formulate(pl.Start)
	waves := f.Ansatz.Blocks()[0].Of(f.InitialWeights(1))
	if slow, fast := floats.Norm(waves[:3], math.Inf(1)), floats.Norm(waves, math.Inf(1)); slow > 5 || fast < 25 || fast > 100 {
		t.Errorf("the first sines have wave numbers up to %.3g, and all up to %.3g", slow, fast)
	}
}

func TestRetimeKeepsTheSolutionOnHalfOfAWindow(t *testing.T) {
	for _, kind := range networkKinds {
		pl := planFor(t, twoFields, kind)
		whole, half := pl.Start, pl.Start
		whole.Window, half.Window = Window{0.2, 1}, Window{0.2, 0.6}
		before, after := randomSolution(pl, whole, 0.7), randomSolution(pl, half, 0.7)
		after.Retime(after.weights, 0.5, -0.5)
		if !floats.EqualApprox(after.values("[u, v, u_t]", pin(1, 0.3)), before.values("[u, v, u_t]", pin(1, 0.3)), 1e-12) {
			t.Errorf("%s: the solution changes", kind)
		}
	}
}

func TestLongerSeriesInheritsTheSolution(t *testing.T) {
	pl := planFor(t, twoFields, "domain.x.periodic=true", "conditions={t = 0: [u = sin(2*pi*x), v = 1]}")
	setting := pl.Start
	setting.Window = Window{0.5, 1}
	short := randomSolution(pl, pl.WithSeries(setting, 3), 0.7)
	long := solution{Formulation: pl.Formulate(pl.WithSeries(setting, 5)), names: short.names}
	long.weights = long.InitialWeights(1)
	long.Inherit(long.weights, short.Formulation, short.weights)
	if len(long.weights) != pl.SeriesWeights(long.Setting) || !floats.EqualApprox(long.values("[u, v]"), short.values("[u, v]"), 1e-12) {
		t.Errorf("the solution changes with %d weights", len(long.weights))
	}
}
