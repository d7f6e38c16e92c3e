package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/plan"
)

const (
	// mostSeriesWeights is where a series stops being cheaper than a plain network.
	mostSeriesWeights = 4000
	// A series is linear in its weights, so Gauss-Newton needs little damping, in units of the loss, and few steps.
	seriesDamping, seriesLifetime, seriesPatience = 1e-6, 2, 2
)

func (t *trainer) isSeries() bool { return t.Setting.Harmonics > 0 }

// Spectrum says what error a series of any length leaves: Error with so many
// Harmonics, and less by a factor exp(Decay) with each further one. The zero value is unknown.
type Spectrum struct {
	Harmonics    int
	Error, Decay float64
}

// harmonicsFor returns how many harmonics meet a target with room to spare, or 0 if that is unknown.
func (s Spectrum) harmonicsFor(target float64) int {
	const margin, fewest, most, mostShrinking = 5, 4, 1e6, 0.8
	if !(s.Decay > 0) {
		return 0
	}
	needed := float64(s.Harmonics) + math.Log(margin*s.Error/target)/s.Decay
	return int(math.Ceil(min(max(needed, fewest, mostShrinking*float64(s.Harmonics)), most)))
}

// spectrum measures that of the present solution, if a series is in question.
func (t *trainer) spectrum() Spectrum {
	axis, estimate := t.plan.SeriesAxis(), t.Estimate.worst()
	if axis < 0 || t.March.Plain || !(estimate < hopeless) {
		return Spectrum{}
	}
	// The solution's own harmonics end where its error begins.
	tails := t.relativeTails(axis)
	last := slices.IndexFunc(tails, func(tail float64) bool { return tail <= estimate })
	if last < 0 {
		return Spectrum{}
	}
	s := Spectrum{Harmonics: last, Error: estimate, Decay: -math.Log(estimate) / float64(max(1, last))}
	if !t.isSeries() {
		return s
	}
	// A series is too short if its last harmonics are large, or if much of the residual lies beyond them.
	// On scattered points, that part disturbs the other harmonics by a few times its own size.
	const aliasing = 4
	var beyond, all float64
	s.Harmonics = t.Setting.Harmonics
	for _, tails := range t.tails(t.system, len(t.formulation.Terms[0].Rows), axis) {
		beyond, all = beyond+tails[s.Harmonics+1], all+tails[0]
	}
	t.bind(t.system)
	s.Error = max(tails[s.Harmonics-1]*math.Exp(-2*s.Decay), estimate*min(1, aliasing*math.Sqrt(beyond/max(all, math.SmallestNonzeroFloat64))))
	return s
}

// relativeTails returns, for each harmonic, the largest share of an unknown's variation that lies in it and all higher ones.
func (t *trainer) relativeTails(axis int) []float64 {
	shares := make([]float64, spectrumSamples/2+1)
	for k, tails := range t.tails(t.prepareEstimator().fields, len(t.formulation.Fields), axis) {
		if t.Estimate.Constant[k] {
			continue
		}
		variance := t.March.sofar(k).merged(t.Estimate.Tallies[k]).Variance
		for harmonic, tail := range tails {
			shares[harmonic] = max(shares[harmonic], math.Sqrt(tail/variance))
		}
	}
	return shares
}

const spectrumSamples = 1024

// tails returns, for each of a system's first formulas and each harmonic along
// an axis, about the mean square of that harmonic and all higher ones over the window.
func (t *trainer) tails(system engine.System, formulas, axis int) [][]float64 {
	const samples, times, stride = spectrumSamples, 8, 3
	along, time := t.formulation.Axes[axis], t.formulation.Axes[1-axis]
	points := slices.Repeat([]float64{1}, stride*samples*times)
	for p := range samples * times {
		points[stride*p+axis] = along.Lo + (along.Hi-along.Lo)*float64(p%samples)/samples
		points[stride*p+1-axis] = time.Lo + (time.Hi-time.Lo)*(float64(p/samples)+0.5)/times
	}
	system.Bind(0, points, stride)
	values := make([]float64, system.Len())
	system.Residuals(t.Weights, values)

	tails, transform := make([][]float64, formulas), fourier.NewFFT(samples)
	for k := range tails {
		tails[k] = make([]float64, samples/2+1)
		for line := range slices.Chunk(values[k*samples*times:][:samples*times], samples) {
			power := 0.0
			for harmonic, c := range slices.Backward(transform.Coefficients(nil, line)) {
				power += 2 * (real(c)*real(c) + imag(c)*imag(c)) / (samples * samples * times)
				tails[k][harmonic] += power
			}
		}
	}
	return tails
}

// seriesFor returns a setting with the series that a target needs, and whether that is affordable.
func (t *trainer) seriesFor(setting plan.Setting, spectrum Spectrum, target float64) (plan.Setting, bool) {
	setting = t.plan.WithSeries(setting, spectrum.harmonicsFor(target))
	return setting, setting.Harmonics > 0 && t.plan.SeriesWeights(setting) <= mostSeriesWeights
}

// adoptSeries replaces a window's network by a series, if one suits its spectrum.
func (t *trainer) adoptSeries() bool {
	if !t.isMarching() {
		return false
	}
	setting, affordable := t.seriesFor(t.Setting, t.spectrum(), t.target())
	if affordable {
		t.begin(setting, nil)
	}
	return affordable
}

// overcomeSeriesStall adds harmonics if they are what a series lacks, and otherwise halves
// the window for as long as that helps. Where neither will do, the network takes over again.
func (t *trainer) overcomeSeriesStall() ending {
	m, spectrum, worst := &t.March, t.spectrum(), t.Estimate.worst()
	lost, tooShort := !(worst < hopeless), spectrum.Error > worst/2
	// A window that is not yet trusted stalls below its target, and must still gain harmonics.
	longer, affordable := t.seriesFor(t.Setting, spectrum, min(t.target(), spectrum.Error))
	switch {
	case tooShort && affordable:
		t.beginFrom(longer, &t.Snapshot)
	case !tooShort && t.halve():
	case tooShort || lost:
		m.Plain = true
		t.begin(t.plan.WithSeries(t.Setting, 0), nil)
	default:
		return t.finishWindow()
	}
	return running
}

// resume goes on from a solved piece, in its own window or another. A series gets the length that the target there needs.
func (t *trainer) resume(piece *Piece, window plan.Window) {
	setting := piece.Setting
	if longer, affordable := t.seriesFor(setting, piece.Spectrum, t.targetFor(window)); affordable && setting.Harmonics > 0 {
		setting = longer
	}
	setting.Window = window
	t.beginFrom(setting, &piece.Snapshot)
}

// beginFrom starts to train for a setting from the weights of another, if they fit it or only the length of their series differs.
func (t *trainer) beginFrom(setting plan.Setting, from *Snapshot) {
	old, weights := from.Setting, from.Weights
	if old.Harmonics == setting.Harmonics {
		t.begin(setting, weights)
		return
	}
	t.begin(setting, nil)
	if old.Harmonics > 0 && setting.Harmonics > 0 {
		t.formulation.Inherit(t.Weights, t.plan.Formulate(old), weights)
		t.Best.set(&t.Snapshot)
	}
}
