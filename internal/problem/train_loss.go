package problem

import (
	"fmt"
	"slices"

	"github.com/gridless-pde/gridless/internal/document"
)

// MostWeakAxes bounds the domain of a weak loss, whose volumes have twice the nodes for each further axis.
const MostWeakAxes = 4

// Loss says what training averages of an equation's residual r. The zero value is r².
type Loss struct {
	// Power, unless 0, asks for |r| to that power.
	Power float64
	// Huber, unless 0, is the size of r beyond which the loss grows in proportion to it.
	Huber float64
	// Weak replaces r by its mean over a small volume.
	Weak bool
}

func (r *reader) readLosses(o document.Options) {
	it := o.Get("loss")
	if !it.Is(document.Mapping) || isLossWithNumber(it) {
		loss := r.readLoss(it)
		for _, t := range r.terms {
			for i := range t.statements {
				t.statements[i].Loss = loss
			}
			loss.Weak = false // the equations come first, and conditions have no volumes
		}
		return
	}
	named := map[*statement]bool{}
	for _, e := range r.Entries(it, "equations: l1") {
		loss, misplaced := r.readLoss(e.Value), false
		r.eachNamed(e.Key, "loss", func(t *term, st *statement, itself bool) {
			if itself || !named[st] {
				st.Loss, named[st] = loss, true
			}
			misplaced = misplaced || loss.Weak && t != r.terms[0]
		})
		if misplaced {
			r.Fail(e.Value.At, "a condition cannot have a weak loss", "use weak for the equations, and mse, l1, lp or huber here")
		}
	}
}

func isLossWithNumber(it *document.Item) bool {
	return len(it.Entries) == 1 && (it.Find("lp") == 0 || it.Find("huber") == 0)
}

func (r *reader) readLoss(it *document.Item) Loss {
	const highestPower = 16
	switch {
	case it.Is(document.Mapping) && !isLossWithNumber(it), it.Is(document.Scalar) && (it.Text == "lp" || it.Text == "huber"):
		r.Fail(it.At, "this is not a loss", "use mse, l1, weak, {lp: 4} or {huber: 0.1}")
	case it.Is(document.Mapping) && it.Find("huber") == 0:
		return Loss{Huber: r.positive(it.Get("huber"), "huber")}
	case it.Is(document.Mapping):
		power, ok := r.number(it.Get("lp"), "lp")
		if ok && !(1 <= power && power <= highestPower) {
			r.Fail(it.Get("lp").At, "lp cannot be "+format(power), fmt.Sprintf("use a power from 1 to %d", highestPower))
		} else if power != 2 {
			return Loss{Power: power}
		}
	default:
		switch r.Word(it, trainKeys, "loss") {
		case "l1":
			return Loss{Power: 1}
		case "weak":
			r.prepareWeakLoss(it.At)
			return Loss{Weak: true}
		}
	}
	return Loss{}
}

func (r *reader) prepareWeakLoss(at Position) {
	if axes := len(slices.DeleteFunc(slices.Clone(r.Axes), func(a Axis) bool { return a.Role == Parameter })); axes > MostWeakAxes {
		r.Fail(at, fmt.Sprintf("a weak loss takes a domain of at most %d axes, and this has %d", MostWeakAxes, axes), "use mse, l1, lp or huber")
	} else if r.shaped != nil || r.materials != nil {
		r.Unsupported(at, "a weak loss on a shape or across materials", "use mse, l1, lp or huber")
	} else if slices.ContainsFunc(r.terms[0].statements, func(st statement) bool { return st.Residual.IsNonlocal() }) {
		r.Unsupported(at, "a weak loss for equations with integrals or values at other places", "use mse, l1, lp or huber")
	} else if r.Derivations == nil {
		r.Derivations = r.g.Derivations()
	}
}
