package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/plan"
)

// March is the progress through time of a problem that one network could not
// solve. Each window starts from the end of the one before, and inherits its
// error. If the errors add up to too much, a further pass tightens the windows that caused them.
type March struct {
	// Pieces are the solved windows of this pass, and Tallies cover them, one for each unknown.
	Pieces  []Piece
	Tallies []Tally
	// Former is the pass before this one, and Error its estimate.
	Former []Piece
	Error  float64
	// Followed is the longest time for which a pass has kept to the path.
	Followed float64
	// Complete is the best solution for all of time, with its estimate.
	Complete []Piece
	Estimate Estimate
	// Futile counts the passes in a row without a clear gain.
	Futile int
	// Effort counts the multiplications spent on the present window.
	Effort float64
	// HalvedAt is the estimate at which the present window was last halved, or 0.
	HalvedAt float64
	// Plain is set once a series has proved too long.
	Plain bool
}

// Piece is a solved window.
type Piece struct {
	Snapshot
	// Correction is the change of weights that gives its estimated error, to first order.
	Correction []float64
	Tallies    []Tally
	// Error is the estimate of its worst unknown, and Own the same without what it inherited.
	Error, Own float64
	// Target is what Own had to get below, and once its pass is over, what it must in the next.
	Target float64
	// Excess is how many times larger its error is than the one that Correction hands on.
	Excess   float64
	Effort   float64
	Spectrum Spectrum
	// Untrusted is set if no remedy made the window pass isWindowTrusted.
	Untrusted bool
}

func (m *March) sofar(unknown int) Tally {
	if len(m.Tallies) == 0 {
		return Tally{}
	}
	return m.Tallies[unknown]
}

func (t *trainer) isMarching() bool { return t.Setting.Window != plan.Window{} }

func (t *trainer) windowShare() float64 {
	if !t.isMarching() {
		return 1
	}
	return t.Setting.Window.Length() / t.plan.Horizon.Length()
}

const (
	// safety is the share of the tolerance that an estimate must get below, for its own error.
	safety = 0.7
	// saturated is the largest error that a window hands on. One of the solution's own size grows no further,
	// and the next window could not measure its growth.
	saturated = 0.3
)

// shortestWindow returns a length within which the solution changes little.
func (t *trainer) shortestWindow() float64 {
	const shortestShare, seriesShare = 1e-4, 0.1
	scale := t.plan.TimeScale(t.Setting)
	if t.isSeries() { // which cannot bend to a fast moment as a network does
		scale *= seriesShare
	}
	return max(shortestShare*t.plan.Horizon.Length(), scale)
}

// shorten starts the present window again at part of its length, unless that is too short.
func (t *trainer) shorten(part float64) bool { return t.shortenAbove(part, 1) }

// shortenUntrusted halves a window that cannot be trusted, even well below the usual least length. A
// solution that rises suddenly is much faster than its equations suggest, and too long a window stays on the flat branch.
func (t *trainer) shortenUntrusted() bool {
	const share = 0.2
	return t.isMarching() && !t.isWindowTrusted() && t.shortenAbove(0.5, share)
}

// shortenAbove is shorten for a share of the usual least length.
func (t *trainer) shortenAbove(part, share float64) bool {
	setting, window := t.Setting, t.Setting.Window
	if !t.isMarching() {
		window = t.plan.Horizon
	}
	if window == (plan.Window{}) || setting.Viscous || part*window.Length() < share*t.shortestWindow() {
		return false
	}
	setting.Window = plan.Window{Start: window.Start, End: window.Start + part*(window.End-window.Start)}
	t.March.Effort = 0
	t.begin(setting, nil)
	return true
}

// halve goes on with the first half of a stalled window, unless the last halving did not help.
func (t *trainer) halve() bool {
	const clearGain = 2
	m, worst, weights := &t.March, t.Estimate.worst(), t.Weights
	if m.HalvedAt > 0 && clearGain*worst > m.HalvedAt && worst < hopeless || !t.shorten(0.5) {
		return false
	}
	if m.HalvedAt = worst; !t.isSeries() {
		copy(t.Weights, weights)
		t.formulation.Retime(t.Weights, 0.5, math.Copysign(0.5, t.Setting.Window.Start-t.Setting.Window.End))
	}
	return true
}

// finishWindow keeps the present window's solution, and begins the next.
func (t *trainer) finishWindow() ending {
	m := &t.March
	piece := Piece{Own: t.Estimate.worst(), Target: t.target(), Effort: m.Effort, Spectrum: t.spectrum(), Untrusted: !t.isWindowTrusted()}
	if t.judge(); len(t.Estimate.Errors) == 0 {
		return diverged
	}
	piece.set(&t.Snapshot)
	piece.Tallies, piece.Error, piece.Correction = slices.Clone(t.Estimate.Tallies), t.Estimate.worst(), slices.Clone(t.estimator.correction)
	if math.IsNaN(piece.Own) {
		piece.Own = piece.Error
	}
	m.saturate(&piece)
	tallies := make([]Tally, len(piece.Tallies))
	for k, tally := range piece.Tallies {
		tallies[k] = m.sofar(k).merged(tally)
	}
	m.Pieces, m.Tallies, m.Effort, m.HalvedAt = append(m.Pieces, piece), tallies, 0, 0
	if t.Setting.Window.End == t.plan.Horizon.End {
		whole := t.keepWhole()
		return t.finishPass(whole.worst())
	}
	if len(m.Former) > 0 {
		t.keepWhole()
	}
	t.beginNextWindow()
	return running
}

// saturate limits the error that a piece hands on, and restores what the one before held back.
func (m *March) saturate(piece *Piece) {
	const mostExcess = 1e20
	measured := piece.Error
	if len(m.Pieces) > 0 && measured > piece.Own {
		excess := m.Pieces[len(m.Pieces)-1].Excess
		piece.Error = math.Hypot(piece.Own, excess*math.Sqrt(measured*measured-piece.Own*piece.Own))
		for k := range piece.Tallies {
			piece.Tallies[k].Error *= math.Pow(max(1, min(piece.Error, 1)/measured), 2)
		}
	}
	if piece.Excess = 1; measured > 0 {
		piece.Excess = min(piece.Error/min(measured, saturated), mostExcess)
		floats.Scale(min(1, saturated/measured), piece.Correction)
	}
}

// beginNextWindow takes up the former pass's window where that kept to the path, and otherwise goes on from the last one.
func (t *trainer) beginNextWindow() {
	m := &t.March
	last, rest := &m.Pieces[len(m.Pieces)-1], plan.Window{Start: t.Setting.Window.End, End: t.plan.Horizon.End}
	if t.followNextGuide(&rest) {
		return
	}
	if i := slices.IndexFunc(m.Former, func(p Piece) bool { return rest.Overlap(p.Setting.Window) > 0 }); i >= 0 && m.Former[i].Error < saturated && !t.isSeries() {
		former := &m.Former[i]
		if former.Setting.Window.Start == rest.Start {
			t.polish(former)
			return
		}
		rest.End = former.Setting.Window.End
	}
	window := rest.Lead(max(t.stretch()*t.Setting.Window.Length(), t.shortestWindow()))
	// One hard window should not make all later ones dear. A narrower network costs a fraction as much, so it is worth a try.
	if setting := last.Setting; len(m.Former) == 0 && !t.isSeries() && len(t.Weights) > 2*dearWeights && t.narrower() < setting.Width {
		setting.Width, setting.Window = t.narrower(), window
		t.begin(setting, nil)
		return
	}
	t.resume(last, window)
}

// stretch returns how much longer the next window is than the last: longer after an easy one,
// and shorter after a hard one, unless shortening has just raised the effort for a unit of time.
func (t *trainer) stretch() float64 {
	const longer, shorter, easy, hard = 1.6, 0.7, 2 * newtonPatience, 5 * newtonPatience
	steps, pieces := t.Step-t.Trend.Start, t.March.Pieces
	switch last := pieces[len(pieces)-1]; {
	case t.isSeries() && last.Own > last.Target: // halving did not help
		return 2
	case t.isSeries(): // whose error goes as the length to the power of its degree
		const leastGrowth = 1.15 // since the error may be that of its harmonics
		return min(max(math.Pow(last.Target/last.Own, 1/float64(t.Setting.Width)), leastGrowth), longer)
	case steps < easy:
		return longer
	case steps < hard:
		return 1
	case len(pieces) > 1:
		before := pieces[len(pieces)-2]
		if ratio := last.Setting.Window.Length() / before.Setting.Window.Length(); ratio < 0.9 && last.Effort > ratio*before.Effort {
			return 1 / shorter
		}
	}
	return shorter
}

// handover evaluates the previous window's solution where the present one starts.
type handover struct {
	system                engine.System
	weights, moved        []float64
	step                  float64
	values, valuesIfMoved []float64
}

func (t *trainer) newHandover(term plan.Term) *handover {
	previous := &t.March.Pieces[len(t.March.Pieces)-1]
	ansatz := t.plan.Formulate(previous.Setting).Resolved(previous.Annealed, nil)
	h := &handover{system: t.exact.NewSystem(ansatz.Weights, compile.Forward(ansatz, term.Targets)), weights: previous.Weights, step: shortStep(previous.Correction)}
	h.moved = floats.AddScaledTo(make([]float64, ansatz.Weights), h.weights, h.step, previous.Correction)
	return h
}

// fill gives each point, from its number first on, the value and the estimated error of each target.
func (h *handover) fill(points []float64, stride, first int) {
	h.system.Bind(0, points, stride)
	h.values, h.valuesIfMoved = num.Resized(h.values, h.system.Len()), num.Resized(h.valuesIfMoved, h.system.Len())
	h.system.Residuals(h.weights, h.values)
	h.system.Residuals(h.moved, h.valuesIfMoved)
	count := len(points) / stride
	for row, value := range h.values {
		at := row%count*stride + first + 2*(row/count)
		points[at], points[at+1] = value, (h.valuesIfMoved[row]-value)/h.step
	}
}
