package train

import "slices"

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
