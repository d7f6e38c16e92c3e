package problem

import (
	"slices"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// past is a history with where it was typed.
type past struct {
	statement
	key     *document.Item
	unknown int
}

// takeHistory reads the conditions whose place is the time before the start, and returns the others.
func (r *reader) takeHistory(entries []document.Entry) (others []document.Entry, pasts []past) {
	for _, e := range entries {
		if !r.isBeforeStart(e.Key) {
			others = append(others, e)
			continue
		}
		for _, member := range e.Value.Members() {
			pasts = append(pasts, r.readHistory(e.Key, member)...)
		}
	}
	return others, pasts
}

// isBeforeStart reports whether a place is t < 0 or -1 <= t <= 0, for a time that starts at 0.
func (r *reader) isBeforeStart(key *document.Item) bool {
	t := r.timeAxis()
	tree, _ := syntax.Parse(key.Text, 0)
	if t < 0 || r.Axes[t].Periodic || !r.soundDomain || tree == nil {
		return false
	}
	isTime := func(side *syntax.Node) bool { return side.Source == r.Axes[t].Name }
	if slices.ContainsFunc(tree.Split("and"), func(n *syntax.Node) bool { return !isInequality(n) || !slices.ContainsFunc(n.Args, isTime) }) {
		return false
	}
	return slices.ContainsFunc(r.Parse(key).Split("and"), func(relation *syntax.Node) bool {
		test := r.placeValue(relation)
		if !test.IsScalar() {
			return false
		}
		b, ok := asBound(test.Parts[0])
		return ok && b.Hi == r.Axes[t].Lo
	})
}

func (r *reader) readHistory(key, it *document.Item) (pasts []past) {
	for _, st := range r.statements("", it) {
		leaves := slices.DeleteFunc(expr.States(st.Residual), func(leaf *expr.Node) bool { return r.Unknowns[leaf.Index].Fitted })
		slope := r.g.Const(0)
		if len(leaves) == 1 && leaves[0].Order == "" && !st.Inequality && !st.Residual.IsNonlocal() && !st.Residual.Uses(expr.Input) {
			slope = r.g.Partials(st.Residual, leaves)[0]
		}
		switch {
		case slope.Is(0) || slope.Uses(expr.Field):
			r.Fail(st.Position, "a history must set one unknown to a formula", "write it as u = 1 + t; its derivatives follow from that")
			continue
		case r.history[leaves[0].Index] != nil:
			r.Fail(st.Position, r.Print(leaves[0])+" already has a history", "keep one of them")
			continue
		case r.history == nil:
			r.history = map[int]*expr.Node{}
		}
		rest := r.substituteIn(st.Residual, expr.Field, func(leaf *expr.Node) *expr.Node {
			if leaf == leaves[0] {
				return r.g.Const(0)
			}
			return nil
		})
		r.history[leaves[0].Index], pasts = r.g.Neg(r.g.Div(rest, slope)), append(pasts, past{st, key, leaves[0].Index})
		if !slices.Contains(r.historyTexts, st.Text) {
			r.historyTexts = append(r.historyTexts, st.Text)
		}
	}
	return pasts
}

// startFromHistory adds the initial conditions that the file leaves to the end of a history.
func (r *reader) startFromHistory(pasts []past) {
	if len(pasts) == 0 {
		return
	}
	t := r.timeAxis()
	start := Bound{t, r.Axes[t].Lo, r.Axes[t].Lo}
	given := fields(slices.DeleteFunc(slices.Clone(r.terms), func(other *term) bool { return !slices.Contains(other.Place.Bounds, start) })...)
	made := &term{Term: Term{Name: r.Axes[t].Name + " = " + format(start.Lo), Place: Place{Bounds: []Bound{start}}}, key: pasts[0].key}
	for _, p := range pasts {
		leaf, value := r.g.Field(p.unknown, ""), r.history[p.unknown]
		for range r.unknownOrders(t)[p.unknown] {
			if st := p.statement; !slices.Contains(given, leaf) {
				st.Residual = r.g.Sub(leaf, value)
				if leaf.Order != "" {
					st.Name = r.Print(leaf) + " of " + st.Name
				}
				made.statements = append(made.statements, st)
			}
			leaf, value = r.g.Derivative(leaf, t), r.g.Derivative(value, t)
		}
	}
	if len(made.statements) > 0 {
		r.terms = append(r.terms, made)
	}
}
