package train

import (
	"math"
	"slices"
)

const historyLength = 4096

// history keeps evenly spaced steps of a run of any length, and its last one, in fixed memory.
type history struct {
	entries  []Progress
	annealed []float64
	spacing  int
	// earlier is how long the run had taken when it was resumed.
	earlier float64
}

func newHistory(annealed int) history {
	return history{entries: make([]Progress, 0, historyLength), annealed: make([]float64, historyLength*annealed), spacing: 1}
}

func (h *history) record(p Progress) {
	if last := len(h.entries) - 1; last >= 0 && !h.keeps(h.entries[last]) {
		h.entries = h.entries[:last]
	}
	if len(h.entries) == historyLength {
		all := h.entries
		h.entries, h.spacing = all[:0], 2*h.spacing
		for _, old := range all {
			if h.keeps(old) {
				h.add(old)
			}
		}
	}
	p.Seconds += h.earlier
	h.add(p)
}

func (h *history) keeps(p Progress) bool { return (p.Step-1)%h.spacing == 0 }

func (h *history) add(p Progress) {
	own := slices.Clip(h.annealed[len(h.entries)*len(p.Annealed):][:len(p.Annealed)])
	copy(own, p.Annealed)
	p.Annealed = own
	h.entries = append(h.entries, p)
}

// stepped counts a step, and reports it.
func (t *trainer) stepped(optimizer string, loss float64) {
	if t.isBrokenOff() {
		return
	}
	t.Step++
	p := Progress{
		Step: t.Step, Seconds: t.seconds(), Optimizer: optimizer, Weights: len(t.Weights), Loss: loss,
		Estimate: t.Estimate.worst(), Annealed: t.Annealed[:len(t.plan.Problem.Annealed)],
	}
	const recentSteps = 4
	t.pace += (p.Seconds - t.lastSeconds - t.pace) / recentSteps
	t.lastSeconds, p.Done = p.Seconds, t.done(p)
	t.history.record(p)
	if t.options.Progress != nil {
		t.options.Progress(p)
	}
}

// done guesses how much of the run is over, from whichever end is nearest.
func (t *trainer) done(p Progress) float64 {
	done := p.Seconds / t.plan.Seconds
	for _, steps := range [...]int{t.plan.Problem.Train.Steps, t.stagedSteps()} {
		if steps > 0 {
			done = max(done, float64(p.Step)/float64(steps))
		}
	}
	if t.plan.Automatic() {
		digits := 0.0
		if p.Estimate < 1 {
			digits = min(1, math.Log(p.Estimate)/math.Log(min(t.plan.Tolerance, 0.5)))
		}
		if len(t.Annealed) > 0 {
			digits = t.Walk.Position * (3 + digits) / 4
		}
		if w := t.Setting.Window; t.isMarching() {
			digits = math.Abs(w.Start-t.plan.Horizon.Start)/t.plan.Horizon.Length() + digits*t.windowShare()
		}
		done = max(done, digits)
	}
	return min(done, 1)
}
