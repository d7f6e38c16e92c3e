package train

import (
	"testing"

	"github.com/gridless-pde/gridless/internal/plan"
)

func TestSeriesFindsItsLengthAndManyDigits(t *testing.T) {
	for name, text := range map[string]string{
		"travelling wave": `
domain: {x: {range: [1, 1 + 2*pi], periodic: true}, t: [0, 3]}
equations: [u_t + u_x = 0]
conditions: {t = 0: u = exp(sin(x))}
reference: {u: exp(sin(x - t))}`,
		// By the transformation of Cole and Hopf.
		"Burgers, backward in time": `
domain: {t: [-2, 0], x: {range: [0, 2*pi], periodic: true}}
equations: [-u_t + u*u_x = u_xx]
conditions: {t = 0: u = 2*sin(x)/(3 + cos(x))}
reference: {u: 2*exp(t)*sin(x)/(3 + exp(t)*cos(x))}`,
	} {
		t.Run(name, func(t *testing.T) {
			tr := start(t, planFor(text, "train.tolerance=1e-9"), 1)
			tr.shorten(0.5)
			tr.begin(tr.plan.WithSeries(tr.Setting, 4), nil)
			o := finish(tr, 500)
			if truth := trueError(tr.plan, o.Model); o.Status != Converged || !(truth < 1e-9) || !tr.isSeries() {
				t.Errorf("the error is %.2e with %d harmonics: %s", truth, tr.Setting.Harmonics, o.Reason)
			}
		})
	}
}

func TestSeriesIsAdoptedOnlyForAShortSpectrum(t *testing.T) {
	const wave = "domain: {x: {range: [0, 2*pi], periodic: true}, t: [0, 4]}\nequations: [u_t + u_x = 0]\nconditions: {t = 0: u = exp(sin(x))}"
	for override, adopts := range map[string]bool{"train.seed=0": true, "network.layers=3": false} {
		tr := start(t, planFor(wave, override), 1)
		tr.shorten(0.25)
		advanceUntil(t, tr, func() bool { return tr.Estimate.worst() < 0.01 })
		// The harmonics of exp(sin(x)) are Bessel's I(k, 1), which is 2e-5 at k = 6.
		if tr.adoptSeries() != adopts || adopts && (tr.Setting.Harmonics < 5 || tr.Setting.Harmonics > 12) {
			t.Errorf("%s: there are %d harmonics", override, tr.Setting.Harmonics)
		}
		if _, affordable := tr.seriesFor(tr.Setting, Spectrum{Harmonics: 100, Error: 0.01, Decay: 0.04}, 1e-6); affordable {
			t.Error("a front as thin as a 300th harmonic is taken for a series")
		}
	}
}

const backwardWave = "domain: {t: [-1, 0], x: {range: [0, 2*pi], periodic: true}}\nequations: [u_t + u_x = 0]\nconditions: {t = 0: u = sin(x)}"

func TestFirstStepOfASeriesMoves(t *testing.T) {
	tr := start(t, planFor(backwardWave), 1)
	tr.shorten(0.5)
	tr.begin(tr.plan.WithSeries(tr.Setting, 4), nil)
	tr.redraw()
	tr.Step++ // as after a remedy, the step finds its points drawn and no loss measured
	before := tr.system.Residuals(tr.Weights, nil)
	if tr.advanceOnce(); !(tr.system.Residuals(tr.Weights, nil) < before/100) {
		t.Errorf("the loss went from %g to %g", before, tr.system.Residuals(tr.Weights, nil))
	}
}

func TestSplicedPassBackwardInTimeShowsItsNewerPieces(t *testing.T) {
	tr := start(t, planFor(backwardWave), 1)
	var pieces []Piece
	for _, window := range []plan.Window{{Start: 0, End: -0.2}, {Start: -0.2, End: -0.4}, {Start: -0.2, End: -1}} {
		piece := Piece{Snapshot: tr.Snapshot}
		piece.Setting.Window = window
		pieces = append(pieces, piece)
	}
	if got := tr.model(pieces).Pieces; got[0].Until != -0.4 || got[1].Until != -0.2 {
		t.Errorf("the pieces end at %g and %g", got[0].Until, got[1].Until)
	}
}
