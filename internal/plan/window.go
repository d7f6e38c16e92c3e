package plan

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Window is the stretch of time that one network covers. It runs from Start,
// where its data are, to End, which is earlier for a terminal-value problem.
// The zero value is all of time.
type Window struct{ Start, End float64 }

// Length returns the window's length.
func (w Window) Length() float64 { return math.Abs(w.End - w.Start) }

// Overlap returns the length that two windows share.
func (w Window) Overlap(other Window) float64 {
	return max(0, min(max(w.Start, w.End), max(other.Start, other.End))-max(min(w.Start, w.End), min(other.Start, other.End)))
}

// Lead returns the first part of a window, of about the given length, such that no sliver is left.
func (w Window) Lead(length float64) Window {
	parts := w.Length() / length
	if parts < 1.2 {
		return w
	}
	return Window{w.Start, w.Start + (w.End-w.Start)/max(parts, 2)}
}

// TimeScale returns a time within which the solution changes little, so that no window need be shorter.
func (pl *Plan) TimeScale(setting Setting) float64 {
	const part = 0.1
	return part / setting.Scales.Waves[problem.TimeAxis(pl.Problem.Axes)]
}

// findHorizon returns all of time, if the problem can be solved in windows one
// after another: all its conditions either hold at one end of time or at all times.
func (s *survey) findHorizon() Window {
	t := problem.TimeAxis(s.Axes)
	if t < 0 || s.Axes[t].Periodic || slices.ContainsFunc(s.Unknowns, func(u problem.Unknown) bool { return !u.Varies(t) }) {
		return Window{}
	}
	if len(s.Data) > 0 {
		return Window{}
	}
	// A window takes over only what the equations in the interior evolve.
	orders := s.ordersAlong(t)
	for _, e := range s.conditions() {
		if !isPinned(s.placeOf(e), t) &&
			slices.ContainsFunc(e.leaves, func(leaf *expr.Node) bool { return leaf.Order.Count(t) > orders[leaf.Index] }) {
			return Window{}
		}
	}
	var horizon Window
	for _, term := range s.Terms {
		if p := term.Place.Patch; p.VariesAlong(t) && p.Fill() < 0.99 ||
			term.Place.Test != nil && slices.ContainsFunc(expr.Leaves(expr.Axis, term.Place.Test), func(n *expr.Node) bool { return n.Index == t }) {
			return Window{}
		}
		for _, b := range term.Place.Bounds {
			if b.Axis != t {
				continue
			}
			from := Window{s.Axes[t].Lo, s.Axes[t].Hi}
			if b.Lo == from.End {
				from = Window{from.End, from.Start}
			}
			if b.Lo != b.Hi || b.Lo != from.Start || horizon != (Window{}) && horizon != from {
				return Window{}
			}
			horizon = from
		}
	}
	if !s.looksBackOnly(horizon) {
		return Window{}
	}
	return horizon
}

// within returns the problem on a window. After the first window, the conditions at the start of time are gone.
func (pl *Plan) within(w Window) *problem.Problem {
	if w == (Window{}) {
		return pl.Problem
	}
	p, t := *pl.Problem, problem.TimeAxis(pl.Problem.Axes)
	p.Axes = slices.Clone(p.Axes)
	p.Axes[t].Lo, p.Axes[t].Hi = min(w.Start, w.End), max(w.Start, w.End)
	if w.Start != pl.Horizon.Start {
		p.Terms = slices.DeleteFunc(slices.Clone(p.Terms), func(term problem.Term) bool { return isPinned(term.Place, t) })
	}
	return &p
}

// carried returns what a window takes over from the one before: each unknown's
// derivatives in time, from its value up to below the highest in the equations.
func (f *formulator) carried() []*expr.Node {
	var leaves []*expr.Node
	t := problem.TimeAxis(f.Axes)
	for k, order := range f.survey.ordersAlong(t) {
		for j := range order {
			leaves = append(leaves, f.g.Field(k, expr.OrderOf(slices.Repeat([]int{t}, j)...)))
		}
	}
	return leaves
}

// addHandover joins a window to the one before it.
func (f *formulator) addHandover() {
	if f.Window == (Window{}) || f.Window.Start == f.Horizon.Start {
		return
	}
	g, t := f.g, problem.TimeAxis(f.Axes)
	term := Term{Name: "the window's start", Targets: f.carried()}
	term.Place.Bounds = []problem.Bound{{Axis: t, Lo: f.Window.Start, Hi: f.Window.Start}}
	var residuals []*expr.Node
	for i, leaf := range term.Targets {
		value, inherited := g.Axis(len(f.Axes)+1+2*i), g.Axis(len(f.Axes)+2+2*i)
		target := g.Add(value, g.Mul(g.Slot(len(f.Annealed)), inherited))
		residuals = append(residuals, f.scaled(f.limitedTo(f.Problem.Unknowns[leaf.Index].Region, g.Sub(leaf, target)), f.Scales.of(leaf), 1))
	}
	if len(residuals) > 0 {
		f.addTerm(term, residuals)
	}
}
