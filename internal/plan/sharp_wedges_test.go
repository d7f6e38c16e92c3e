package plan

import (
	"math"
	"slices"
	"testing"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

const framed = "domain: {'x, y': 'box([-1, -1], [1, 1]) - box([-0.3, -0.3], [0.3, 0.3])'}\n"

func TestWedgesHaveTheirPowers(t *testing.T) {
	const zero, square = "conditions: {boundary: u = 0}", "domain: {x: [0, 1], y: [0, 1]}\n"
	for text, want := range map[string][]float64{
		ell + laplace + zero: {2.0 / 3},
		ell + laplace + "conditions: {y = 0: dn(u) = 0, elsewhere: u = 0}":                {1.0 / 3},
		ell + "equations: [u_x + u_y = 1]\n" + "conditions: {x = -1 or y = -1: u = 0}":    nil,
		square + laplace + "conditions: {y = 0 and x < 0.5: dn(u) = 0, elsewhere: u = 0}": {0.5},
		square + laplace + "conditions: {y = 0 and x < 0.5: u = 0, elsewhere: u = 0}":     nil,
		framed + laplace + zero: {2.0 / 3, 2.0 / 3, 2.0 / 3, 2.0 / 3},
		holed + laplace + zero:  nil,
		"domain: {'x, y': 'disk([0, 0], 1) - box([0, -1e-4], [2, 1e-4])'}\n" + laplace + zero: {0.5, 2.0 / 3, 2.0 / 3},
		// Shrinking x by the root of 3 turns the notch's right angle into one of 120 degrees.
		"domain: {'x, y': 'box([-1, -1], [1, 1]) - polygon([0, 0], [2, -2], [2, 2])'}\nequations: [3*u_xx + u_yy = 1]\n" + zero: {0.75},
	} {
		var got []float64
		for _, w := range planFor(t, text).wedges {
			got = append(got, w.power)
		}
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
			t.Errorf("the powers are %v, want %v, in\n%s", got, want, text)
		}
	}
}

// A cut through the domain would let the solution jump there, with no residual to show it.
func TestWedgeFeaturesAreContinuous(t *testing.T) {
	for _, domain := range []string{framed, "domain: {'x, y': 'box([-1, -1], [1, 1]) - box([-0.5, -0.5], [0.5, 0.999]) - box([0.6, -0.001], [0.9, 0.001])'}\n"} {
		pl := planFor(t, domain+laplace+"conditions: {boundary: u = 0}")
		f := pl.formulate(pl.Start)
		tape, body := expr.NewTape(f.wedgeFeatures()...), problem.BodyOf(f.Axes)
		for _, w := range pl.wedges {
			for length := 0.0005; length < 3; length += 0.0005 {
				on := []float64{w.At[0] + length*w.cut[0], w.At[1] + length*w.cut[1]}
				if !body.Contains(on, 0) {
					continue
				}
				values := slices.Clone(tape.At(on, nil))
				for _, side := range []float64{-1e-10, 1e-10} {
					beside := tape.At([]float64{on[0] + side*w.cut[1], on[1] - side*w.cut[0]}, nil)
					if !slices.EqualFunc(values, beside, func(a, b float64) bool { return math.Abs(a-b) < 1e-3 }) {
						t.Fatalf("the features jump at %v, on the cut from %v", on, w.At)
					}
				}
			}
		}
	}
}

func TestFlowPowerOfAStep(t *testing.T) {
	if got := flowPower(1.5 * math.Pi); math.Abs(math.Sin(got*1.5*math.Pi)-got) > 1e-12 || got < 0.5 || got > 0.6 {
		t.Errorf("got %g", got)
	}
}
