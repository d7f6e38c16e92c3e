package train

import (
	"math"
	"testing"

	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/slow"
)

// passWithGain returns windows that each add the same error, and multiply what they inherit by the gain.
func passWithGain(count int, own, gain float64) (pieces []Piece, whole float64) {
	handed := 0.0
	for range count {
		handed = math.Hypot(own, gain*handed)
		pieces = append(pieces, Piece{Tallies: []Tally{{Share: 1 / float64(count)}}, Own: own, Error: handed, Target: own})
		whole = math.Hypot(whole, handed/math.Sqrt(float64(count)))
	}
	return pieces, whole
}

func TestTargetsFollowTheGrowthOfErrors(t *testing.T) {
	const count, aim = 8, 1e-5
	for _, gain := range []float64{0, 1, 3} {
		pieces, whole := passWithGain(count, 1e-4, gain)
		setTargets(pieces, whole, aim, 0)
		handed, square := 0.0, 0.0
		for _, piece := range pieces {
			handed = math.Hypot(piece.Target, gain*handed)
			square += handed * handed / count
		}
		if got := math.Sqrt(square); math.Abs(got-aim) > 1e-9*aim {
			t.Errorf("with the gain %g the targets add up to %g", gain, got)
		}
		if ratio := pieces[1].Target / pieces[0].Target; gain != 1 && math.Abs(ratio-max(1, gain)) > 1e-3 {
			t.Errorf("with the gain %g the second target is %g times the first", gain, ratio)
		}
	}
}

func TestGrowthIsMeasuredBeyondSaturation(t *testing.T) {
	var m March
	handed := 0.1
	for window := range 4 {
		measured := 5 * handed
		piece := Piece{Error: measured, Correction: []float64{measured}, Tallies: []Tally{{Error: measured * measured}}}
		m.saturate(&piece)
		m.Pieces, handed = append(m.Pieces, piece), piece.Correction[0]
		if want := 0.5 * math.Pow(5, float64(window)); math.Abs(piece.Error-want) > 1e-9 || handed > 1.001*saturated {
			t.Errorf("window %d has the error %g, not %g, and hands on %g", window, piece.Error, want, handed)
		}
	}
}

func TestFadedSolutionIsJudgedByItsPresentSize(t *testing.T) {
	tr := start(t, planFor(oscillator, "train.tolerance=0.1"), 1)
	tr.Setting.Window, tr.March.Tallies = plan.Window{Start: 6, End: 7}, []Tally{{Share: 0.5, Variance: 1}}
	for _, c := range []struct {
		size, distance, residual float64
		trusted                  bool
	}{{1, 0.02, 0.01, true}, {1, 0.02, 0.1, false}, {0.1, 0.02, 0.001, false}, {0.1, 0.002, 0.001, true}, {0, 1e-4, 1e-4, true}} {
		tr.Estimate, tr.Loss = Estimate{}, c.residual*c.residual
		tr.Estimate.add(Tally{Share: 0.1, Variance: c.size * c.size, Error: c.distance * c.distance}, 1, 1, 0.1)
		if tr.isWindowTrusted() != c.trusted {
			t.Errorf("%+v is misjudged", c)
		}
	}
}

func TestUnfinishedPassIsCompletedByTheFormer(t *testing.T) {
	slow.Test(t)
	tr := start(t, planFor(oscillator, "train.tolerance=1e-6"), 1)
	tr.shorten(0.25)
	advanceUntil(t, tr, func() bool { return len(tr.March.Former) > 0 })
	rough := tr.March.Estimate.worst()
	advanceUntil(t, tr, func() bool { return len(tr.March.Pieces) == len(tr.March.Former)-1 })
	o := tr.conclude(tr.settle(outOfSteps))
	if truth := trueError(tr.plan, o.Model); len(o.Estimate) == 0 || !(o.Estimate[0] < rough && truth/3 < o.Estimate[0] && o.Estimate[0] < 3*truth) {
		t.Errorf("the error is %.2e, and the first pass had %.2e: %s", truth, rough, o.Reason)
	}
}
