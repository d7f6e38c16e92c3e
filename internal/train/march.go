package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/plan"
)

// March is the progress through time of a problem that one network could not
// solve. Each window starts from the end of the one before, and inherits its
// error. If the errors add up to too much, a further pass tightens every window.
type March struct {
	// Pieces are the solved windows of this pass, and Tallies cover them, one for each unknown.
	Pieces  []Piece
	Tallies []Tally
	// Target is the error that a window of all of time would be allowed in this pass.
	Target float64
	// Complete is the last whole pass, with its estimate.
	Complete []Piece
	Estimate Estimate
	// Futile counts the passes in a row without a clear gain.
	Futile int
}

// Piece is a solved window.
type Piece struct {
	Snapshot
	// Correction is the change of weights that gives its estimated error, to first order.
	Correction []float64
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

// safety is the share of the tolerance that an estimate must get below, for its own error.
const safety = 0.7

// target returns the estimate at which the present network is done.
func (t *trainer) target() float64 {
	if !t.isMarching() {
		return safety * t.plan.Tolerance
	}
	return t.March.Target * math.Sqrt(t.windowShare())
}

// shorten starts the present window again at part of its length, if it spans more than the problem's own time scale.
func (t *trainer) shorten(part float64) bool {
	const shortestShare, firstTarget = 1e-4, 3e-4
	setting, window := t.Setting, t.Setting.Window
	if !t.isMarching() {
		window = t.plan.Horizon
	}
	if window == (plan.Window{}) || setting.Viscous || len(t.March.Complete) > 0 ||
		part*window.Length() < max(shortestShare*t.plan.Horizon.Length(), t.plan.TimeScale(setting)) {
		return false
	}
	if !t.isMarching() {
		// A rough first pass gives a whole solution early, in case the budget runs out.
		t.March.Target = max(t.plan.Tolerance/3, firstTarget)
	}
	setting.Window = plan.Window{Start: window.Start, End: window.Start + part*(window.End-window.Start)}
	t.begin(setting, nil)
	return true
}

// finishWindow keeps the present window's solution, and begins the next.
func (t *trainer) finishWindow() ending {
	m := &t.March
	if t.judge(); len(t.Estimate.Errors) == 0 {
		return diverged
	}
	piece := Piece{Correction: slices.Clone(t.estimator.correction)}
	piece.set(&t.Snapshot)
	m.Pieces = append(m.Pieces, piece)
	tallies := make([]Tally, len(t.Estimate.Tallies))
	for k, tally := range t.Estimate.Tallies {
		tallies[k] = m.sofar(k).merged(tally)
	}
	m.Tallies = tallies

	switch {
	case t.Setting.Window.End == t.plan.Horizon.End:
		return t.finishPass()
	case len(m.Complete) > 0:
		t.polish(&m.Complete[len(m.Pieces)])
	default:
		setting := t.Setting
		setting.Window = t.nextWindow()
		t.begin(setting, piece.Weights)
	}
	return running
}

// nextWindow is longer than the present one if that was easy, and leaves no sliver at the end of time.
func (t *trainer) nextWindow() plan.Window {
	last, end := t.Setting.Window, t.plan.Horizon.End
	length := last.End - last.Start
	if t.Step-t.Trend.Start < 2*newtonPatience {
		length *= 1.6
	}
	switch windowsLeft := (end - last.End) / length; {
	case windowsLeft < 1.2:
		return plan.Window{Start: last.End, End: end}
	case windowsLeft < 2:
		length *= windowsLeft / 2
	}
	return plan.Window{Start: last.End, End: last.End + length}
}

func (t *trainer) finishPass() ending {
	m := &t.March
	var whole Estimate
	for k, tally := range m.Tallies {
		whole.add(tally, tally.Variance, t.Setting.Scales.Sizes[k], t.plan.Tolerance)
	}
	const clearGain, mostFutile, tightest, finest = 1.3, 3, 0.03, 1e-13
	// An error near 1 says only that the path was lost, and may stay so for some passes.
	lost := whole.worst() > hopeless
	if m.Futile++; lost || !(clearGain*whole.worst() > m.Estimate.worst()) {
		m.Futile = 0
	}
	if lost || !(whole.worst() > m.Estimate.worst()) {
		m.Complete, m.Estimate = m.Pieces, whole
	}
	m.Pieces, m.Tallies = nil, nil
	switch {
	case whole.worst() < safety*t.plan.Tolerance:
		return metTolerance
	case m.Futile == mostFutile || m.Target < finest:
		return stalled
	}
	m.Target *= max(tightest, safety*t.plan.Tolerance/whole.worst()/2)
	t.polish(&m.Complete[0])
	return running
}

// polish goes on with a window of the last pass.
func (t *trainer) polish(piece *Piece) {
	t.begin(piece.Setting, piece.Weights)
	t.moveTo(1)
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
	h.values, h.valuesIfMoved = resized(h.values, h.system.Len()), resized(h.valuesIfMoved, h.system.Len())
	h.system.Residuals(h.weights, h.values)
	h.system.Residuals(h.moved, h.valuesIfMoved)
	count := len(points) / stride
	for row, value := range h.values {
		at := row%count*stride + first + 2*(row/count)
		points[at], points[at+1] = value, (h.valuesIfMoved[row]-value)/h.step
	}
}
