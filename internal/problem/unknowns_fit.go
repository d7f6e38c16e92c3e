package problem

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/document"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/scope"
	"github.com/gridless-pde/gridless/internal/syntax"
)

// Varies reports whether the unknown may change along an axis.
func (u Unknown) Varies(axis int) bool { return u.Of == nil || slices.Contains(u.Of, axis) }

// IsNumber reports whether the unknown has no axes.
func (u Unknown) IsNumber() bool { return u.Of != nil && len(u.Of) == 0 }

// Admits reports whether a formula holds no axis but the unknown's.
func (u Unknown) Admits(formula *expr.Node) bool {
	return u.Of == nil || !slices.ContainsFunc(expr.Leaves(expr.Axis, formula), func(axis *expr.Node) bool { return !u.Varies(axis.Index) })
}

// Fitted names a fitted number of a solution.
type Fitted struct {
	Name string `json:"name"`
	// Field is its index among the solution's formulas.
	Field int `json:"field"`
	// Of lists the parameters for whose values it differs.
	Of []int `json:"of,omitempty"`
	// Eigenvalue marks that of an eigenproblem, whose last axis is mode.
	Eigenvalue bool `json:"eigenvalue,omitempty"`
}

func (r *reader) fittedNames() (fitted []Fitted) {
	for k, u := range r.Unknowns {
		if u.Fitted && r.scope.Find(u.Name) != nil {
			fitted = append(fitted, Fitted{u.Name, k, append([]int(nil), u.Of...), r.Eigen != nil})
		}
	}
	return fitted
}

// readOf limits unknowns to their axes. It comes before any formula is differentiated.
func (r *reader) readOf(entries []unknownEntry) {
	for k, e := range entries {
		u := &r.Unknowns[k]
		if u.Fitted {
			u.Of = []int{}
		}
		for _, it := range e.Get("of").Members() {
			if !r.Expect(it, "a list of axes, such as [x]", document.Scalar) {
				continue
			}
			symbol := r.scope.Find(it.Text)
			if symbol == nil || symbol.Kind != scope.Axis {
				r.FailUnknown(it, "axis", "of", r.scope.Names(scope.Axis))
				continue
			}
			for _, axis := range symbol.Value.Parts {
				u.Of = append(u.Of, axis.Index)
				if u.Fitted && r.Axes[axis.Index].Role != Parameter {
					r.Fail(it.At, fmt.Sprintf("the fitted number %s cannot vary along %s, which is no parameter", u.Name, it.Text),
						"move it to unknowns")
					break
				}
			}
		}
		slices.Sort(u.Of)
		if u.Of = slices.Compact(u.Of); len(u.Of) == len(r.Axes) && !u.Fitted {
			u.Of = nil
		}
		if u.Of != nil {
			r.g.Restrict(k, u.Of)
		}
	}
}

// ownShaping is shaping for a part of an unknown, which may hold its axes only.
func (r *reader) ownShaping(u *Unknown, tree *syntax.Node, what, placeholder string) *expr.Node {
	formula := r.shaping(tree, what, placeholder)
	if formula != nil && !u.Admits(formula) {
		r.FailIn(tree.Start, fmt.Sprintf("%s for %s holds an axis along which %[2]s does not vary", what, u.Name),
			"leave that axis out, or list it under of")
		return nil
	}
	return formula
}

// settleGuess gives a fitted number a guess that lies strictly within its bounds.
func (r *reader) settleGuess(u *Unknown) {
	inner := 1.0
	switch {
	case num.Finite(u.Max - u.Min):
		inner = (u.Min + u.Max) / 2
	case num.Finite(u.Min):
		inner = u.Min + max(1, math.Abs(u.Min))
	case num.Finite(u.Max):
		inner = u.Max - max(1, math.Abs(u.Max))
	}
	const offBound = 0.1
	switch guess := u.Guess; {
	case guess == nil:
		u.Guess = r.g.Const(inner)
	case guess.Kind != expr.Const || u.Min >= u.Max:
	case guess.Value < u.Min || guess.Value > u.Max:
		r.Fail(u.Position, fmt.Sprintf("the guess %s for %s lies outside its bounds", format(guess.Value), u.Name), "move the guess or the bound")
	case guess.Value == u.Min || guess.Value == u.Max:
		u.Guess = r.g.Const(guess.Value + offBound*(inner-guess.Value))
	}
}

// checkFittedCount warns if the conditions of ordinary equations leave none over for the fitted numbers.
func (r *reader) checkFittedCount(spareConditions int) {
	fitted := slices.DeleteFunc(slices.Clone(r.Unknowns), func(u Unknown) bool { return !u.Fitted })
	open := min(len(fitted), len(r.Unknowns)-len(r.terms[0].statements))
	if spareConditions < open && r.Eigen == nil && r.file.Get("data") == nil {
		u := fitted[spareConditions]
		r.Warn(u.Position, "no condition is left over to fix "+u.Name, "give one more condition for each fitted number, or data")
	}
}
