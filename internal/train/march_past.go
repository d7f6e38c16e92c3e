package train

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/model"
	"github.com/gridless-pde/gridless/internal/plan"
)

// recollection evaluates one field over a finished window, as it is and a short step along its estimated error.
type recollection struct {
	value, moved *model.Func
	step, end    float64
}

// recalled names a field in a piece, which its own weights stand for.
type recalled struct {
	weights *float64
	field   int
	order   expr.Order
}

// formulate returns the formulation of a setting, with the earlier windows to look back on.
func (t *trainer) formulate(setting plan.Setting) *plan.Formulation {
	f := t.plan.Formulate(setting)
	kept := map[recalled]*recollection{}
	for _, past := range f.Pasts {
		var windows []*recollection
		for i := range t.March.Pieces {
			piece := &t.March.Pieces[i]
			key := recalled{&piece.Weights[0], past.Field.Index, past.Field.Order}
			if kept[key] = t.recollections[key]; kept[key] == nil {
				kept[key] = t.recollect(piece, past.Field)
			}
			windows = append(windows, kept[key])
		}
		past.Function.Batch = func(values, points []float64) { t.recall(windows, len(f.Annealed), values, points) }
	}
	t.recollections = kept
	return f
}

func (t *trainer) recollect(piece *Piece, field *expr.Node) *recollection {
	ansatz, step := t.plan.Formulate(piece.Setting).Resolved(piece.Annealed, nil), shortStep(piece.Correction)
	at := func(weights []float64) *model.Func {
		m := &model.Model{Names: t.plan.Problem.Names, Pieces: []model.Piece{{Ansatz: ansatz, Weights: weights}}}
		f, _ := m.Compile(field) // the engines have accepted the instruction set
		return f
	}
	return &recollection{at(piece.Weights), at(floats.AddScaledTo(slices.Clone(piece.Weights), piece.Weights, step, piece.Correction)), step, piece.Setting.Window.End}
}

// recall stores a field's values at points of the windows, and 0 after them. While the slot is set, they are corrected by their estimated errors.
func (t *trainer) recall(windows []*recollection, judgingSlot int, values, points []float64) {
	axes, time := len(points)/len(values), t.plan.TimeAxis()
	windowOf := func(point int) int {
		i, _ := slices.BinarySearchFunc(windows, points[point*axes+time], func(w *recollection, at float64) int {
			if w.end <= at {
				return -1
			}
			return 1
		})
		return i
	}
	for first, end := 0, 0; first < len(values); first = end {
		i := windowOf(first)
		for end = first + 1; end < len(values) && windowOf(end) == i; end++ {
		}
		run, at := values[first:end], points[first*axes:end*axes]
		if i == len(windows) {
			clear(run)
			continue
		}
		if windows[i].value.EvalSerial(run, at); t.slots[judgingSlot] != 0 {
			moved := make([]float64, len(run))
			windows[i].moved.EvalSerial(moved, at)
			floats.AddScaled(run, 1/windows[i].step, floats.SubTo(moved, moved, run))
		}
	}
}
