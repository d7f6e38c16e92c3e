package plan

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
)

func TestFrontsAreFoundAndNotInvented(t *testing.T) {
	const (
		rod      = "domain: {x: [0, 2], t: [0, 1]}\nequations: [u_t = u_xx]\nconditions:\n"
		insulate = "\n  boundary: u_x = 0"
		loop     = "domain: {x: {range: [0, 2], periodic: true}, t: [0, 1]}\nequations: [u_t = u_xx]\nconditions:\n"
		plate    = "domain: {x: [0, 2], y: [0, 1]}\nequations: [lap(u) = 0]\nconditions:\n"
	)
	// Jumps and kinks list where they are along x, on the side where the second axis is 0.
	for _, c := range []struct {
		name, text   string
		jumps, kinks []float64
	}{
		{"jump", rod + "  t = 0: u = if(x < 0.7, 1, 0)" + insulate, []float64{0.7}, nil},
		{"sign", rod + "  t = 0: u = sign(3*x - 1.5)" + insulate, []float64{0.5}, nil},
		{"box", rod + "  t = 0: u = if(0.5 < x < 1.2, 1, 0)" + insulate, []float64{0.5, 1.2}, nil},
		{"two switches at one spot", rod + "  t = 0: u = if(x < 0.7, 1, 0) + abs(x - 0.7)" + insulate, []float64{0.7}, nil},
		{"kink", rod + "  t = 0: u = max(x - 1.3, 0)" + insulate, nil, []float64{1.3}},
		{"kink written with if", rod + "  t = 0: u = if(x < 1, x, 2 - x)" + insulate, nil, []float64{1}},
		{"corner", rod + "  t = 0: u = x/2\n  boundary: u = 0", []float64{2}, nil},
		{"corners of a lid", plate + "  x = 0 or x = 2 or y = 1: u = 0\n  y = 0: u = 1", []float64{0, 2}, nil},
		{"jump at a seam", loop + "  t = 0: u = x", []float64{0}, nil},
		{"kink at a seam", loop + "  t = 0: u = x*(2 - x)", nil, []float64{0}},
		{"quench", rod + "  t = 0: u = 1\n  x = 0: u_x = 0\n  x = 2: u_x = -u", nil, []float64{2}},
		{"flux that the start already has", rod + "  t = 0: u = x\n  boundary: u_x = 1 + t", nil, nil},
		{"thin well", "domain: {r: [0.001, 2], t: [0, 1]}\nequations: [u_t = u_rr + u_r/r]\nconditions: {t = 0 or r = 2: u = 0, r = 0.001: r*u_r = -1}", nil, nil},
		{"smooth data", rod + "  t = 0: u = sin(pi*x)\n  boundary: u = 0", nil, nil},
		{"smooth periodic data", loop + "  t = 0: u = exp(cos(pi*x))", nil, nil},
		{"steep but smooth", rod + "  t = 0: u = tanh(30*(x - 1))" + insulate, nil, nil},
		{"switch outside the domain", rod + "  t = 0: u = abs(x + 1) + if(x < 3, 1, 0)\n  boundary: u_x = 1", nil, nil},
		{"branches that join smoothly", rod + "  t = 0: u = if(x < 1, 0, (x - 1)^3)\n  boundary: u_x = 1.5*x", nil, nil},
		{"negligible jump", rod + "  t = 0: u = cos(pi*x) + if(x < 0.7, 1e-7, 0)" + insulate, nil, nil},
		{"pulse that has died away at the seam", loop + "  t = 0: u = exp(-30*(x - 0.9)^2)", nil, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			pl := planFor(t, c.text)
			if len(pl.fronts) != len(c.jumps)+len(c.kinks) {
				t.Fatalf("there are %d fronts", len(pl.fronts))
			}
			for _, x := range slices.Concat(c.jumps, c.kinks) {
				if !slices.ContainsFunc(pl.fronts, func(f front) bool {
					point := []float64{x, 0}
					return f.jumps == slices.Contains(c.jumps, x) && point[f.side.Axis] == f.side.Lo && math.Abs(expr.NewTape(f.square).At(point, nil)[0]) < 1e-18
				}) {
					t.Errorf("there is no front of the right kind at x = %g", x)
				}
			}
			if notes := strings.Join(pl.Summary().Notes, "; "); strings.Contains(notes, "smoothed") != (len(c.jumps) > 0) {
				t.Errorf("the notes are %q", notes)
			}
		})
	}
}

func TestViscosityIsAddedOnlyWhereAJumpCanBeAShock(t *testing.T) {
	const jump = "if(x < 0, 1, 0)"
	for _, c := range []struct {
		equation, start, viscosity string
		mayBreak, viscous          bool
	}{
		{"u_t + u*u_x = 0", jump, "auto", true, true},
		{"u_t + dx(u^2/2) = 0", "1 + sin(x)", "auto", true, false},
		{"u_t + u*u_x = 0", jump, "off", false, false},
		{"u_t + u*u_x = 0.01*u_xx", jump, "auto", false, false},
		{"u_t + u_x = 0", jump, "auto", false, false},
	} {
		pl := planFor(t, "domain: {x: [-1, 1], t: [0, 1]}\nequations: ["+c.equation+"]\nconditions:\n  t = 0 or x = -1: u = "+c.start, "train.viscosity="+c.viscosity)
		named := strings.Contains(pl.Summary().String(), "added viscosity")
		if pl.MayBreak() != c.mayBreak || pl.Start.Viscous != c.viscous || named != c.viscous {
			t.Errorf("%+v: may break %t, viscous %t, named %t", c, pl.MayBreak(), pl.Start.Viscous, named)
		}
	}
}

func TestDiffusedKinkSolvesTheHeatEquation(t *testing.T) {
	pl := planFor(t, "domain: {x: [0, 3], t: [1, 5]}\nequations: [u_t = 0.07*u_xx]\nconditions: {t = 1: u = abs(x - 1), boundary: u_x = 0}")
	f := pl.formulate(pl.Start)
	g, kink := f.g, f.frontFeatures()[0]
	tape := expr.NewTape(kink, g.Derivative(kink, 1), g.Derivative(g.Derivative(kink, 0), 0))
	for _, point := range [][]float64{{1.01, 1.001}, {0.8, 2}, {2, 5}} {
		if v := tape.At(point, nil); v[1] == 0 || math.Abs(v[1]-0.07*v[2]) > 1e-10*math.Abs(v[1]) {
			t.Errorf("at %v the rate is %g and the curvature %g", point, v[1], v[2])
		}
	}
	if got, want := tape.At([]float64{0.4, 1}, nil)[0], 2*0.6/1.5-1; math.Abs(got-want) > 1e-12 {
		t.Errorf("it starts at %g, and the scaled distance from the kink is %g", got, want)
	}
}
