package train

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/slow"
)

const oscillator = "domain: {t: [0, 12]}\nequations: [u_tt + u = 0]\nconditions: {t = 0: [u = 1, u_t = 0]}\nreference: {u: cos(t)}"

// startInWindows gives up on one network for all of time, as a stall would.
func startInWindows(t *testing.T, text string) *trainer {
	t.Helper()
	tr := start(t, planFor(text), 1)
	if !tr.shorten(0.25) {
		t.Fatal("time cannot be divided")
	}
	return tr
}

func TestWindowsJoinIntoOneSolution(t *testing.T) {
	for name, text := range map[string]string{
		"initial value and velocity": oscillator,
		"terminal value and velocity": `
domain: {t: [-3, 9]}
equations: [u_tt + u = 0]
conditions: {t = 9: [u = sin(9), u_t = cos(9)]}
reference: {u: sin(t)}`,
		"travelling wave": `
domain: {x: {range: [0, 2*pi], periodic: true}, t: [0, 4]}
equations: [u_t + u_x = 0]
conditions: {t = 0: u = sin(x)}
reference: {u: sin(x - t)}`,
		"backward heat with driven ends": `
domain: {x: [0, 1], t: [0, 2]}
equations: [u_t + u_xx = 0]
conditions: {t = 2 or boundary: u = exp(t)*sin(x + 1)}
reference: {u: exp(t)*sin(x + 1)}`,
	} {
		t.Run(name, func(t *testing.T) {
			tr := startInWindows(t, text)
			o := finish(tr, 2000)
			truth, pieces := trueError(tr.plan, o.Model), o.Model.Pieces
			if o.Status != Converged || !(truth < 1e-3 && truth/3 < o.Estimate[0] && o.Estimate[0] < 3*truth) {
				t.Errorf("the error is %.2e: %s", truth, o.Reason)
			}
			if len(pieces) < 2 || !slices.IsSortedFunc(pieces, func(a, b model.Piece) int { return cmp.Compare(a.Until, b.Until) }) {
				t.Errorf("there are %d pieces, which must be several and in order", len(pieces))
			}
		})
	}
}

func TestUnfinishedMarchSaysWhereTheModelEnds(t *testing.T) {
	tr := startInWindows(t, oscillator)
	advanceUntil(t, tr, func() bool { return len(tr.March.Pieces) == 1 })
	if o := tr.conclude(outOfSteps); o.Status != Unconverged || o.Estimate != nil || !strings.Contains(o.Reason, "wrong beyond t = 3;") {
		t.Errorf("%s with the estimate %v: %s", o.Status, o.Estimate, o.Reason)
	}
}

func TestLongProblemsAreDividedWithoutHelp(t *testing.T) {
	slow.Test(t)
	for name, text := range map[string]string{
		"forward":  "domain: {t: [0, 120]}\nequations: [u_t = 0.8*u*(1 - u)]\nconditions: {t = 0: u = 0.02}\nreference: {u: 1/(1 + 49*exp(-0.8*t))}",
		"backward": "domain: {t: [-120, 0]}\nequations: [u_t = -0.8*u*(1 - u)]\nconditions: {t = 0: u = 0.02}\nreference: {u: 1/(1 + 49*exp(0.8*t))}",
	} {
		pl := planFor(text, "train.steps=3000")
		o := solve(t, pl)
		if truth := trueError(pl, o.Model); o.Status != Converged || !(truth < 1e-3) || len(o.Model.Pieces) < 2 {
			t.Errorf("%s: the error is %.2e in %d windows: %s", name, truth, len(o.Model.Pieces), o.Reason)
		}
	}
}

func TestWindowAfterADearOneTriesTheNarrowerNetwork(t *testing.T) {
	tr := start(t, planFor("domain: {t: [0, 40]}\nequations: [u_t = cos(t)]\nconditions: {t = 0: u = 0}"), 1)
	tr.shorten(0.25)
	before := 0
	for len(tr.Weights) <= 2*dearWeights {
		before = tr.Setting.Width
		tr.widen()
	}
	piece := Piece{Correction: make([]float64, len(tr.Weights))}
	piece.set(&tr.Snapshot)
	tr.March.Pieces = append(tr.March.Pieces, piece)
	if tr.beginNextWindow(); tr.Setting.Width != before || tr.Setting.Window.Start != piece.Setting.Window.End {
		t.Errorf("the next window is %v with %d units, want %d", tr.Setting.Window, tr.Setting.Width, before)
	}
}

func TestSteadyProblemThatIsLostHasNoWindowToShorten(t *testing.T) {
	tr := start(t, planFor(cubic), 1)
	tr.redraw()
	tr.Estimate = Estimate{Errors: []float64{1}}
	if end := tr.overcomeStall(); end != running || tr.isMarching() {
		t.Errorf("the ending is %d, with the window %v", end, tr.Setting.Window)
	}
}
