package paths

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
)

// move returns an axis after a step.
func (pl *Plan) move(k int, drift, shock, length *expr.Node) *expr.Node {
	g := pl.Graph
	if k == pl.Time {
		return g.Add(g.Axis(k), g.Scale(pl.Direction, length))
	}
	change := g.Add(g.Mul(drift, length), g.Mul(shock, g.Call("sqrt", length)))
	if pl.IsLogarithmic(k) {
		return g.Add(g.Const(pl.Origins[k]), g.Mul(pl.Stretch(k), g.Call("exp", change)))
	}
	return g.Add(g.Axis(k), change)
}

// confine puts a point that has left the domain along an axis back on its end.
func (pl *Plan) confine(k int, x *expr.Node) *expr.Node {
	lo, hi := pl.Axes[k].Limits()
	if !math.IsInf(lo, 0) && lo != pl.Origins[k] {
		x = pl.Graph.Call("max", x, pl.Graph.Const(lo))
	}
	if !math.IsInf(hi, 0) && hi != pl.Origins[k] {
		x = pl.Graph.Call("min", x, pl.Graph.Const(hi))
	}
	return x
}

// overshoots returns the axes along which a path may pass an end, beyond which all formulas keep their values there.
// Where the diffusion fades, that is far more accurate than putting the path back (Lord, Koekkoek and van Dijk's full truncation).
func (pl *Plan) overshoots() []int {
	if pl.galerkin {
		return nil
	}
	return pl.Fading
}

// truncated returns formulas that hold beyond the ends which paths overshoot.
func (pl *Plan) truncated(formulas ...*expr.Node) []*expr.Node {
	if len(pl.overshoots()) == 0 {
		return formulas
	}
	return pl.Replace(expr.Axis, func(leaf *expr.Node) *expr.Node {
		if slices.Contains(pl.overshoots(), leaf.Index) {
			return pl.confine(leaf.Index, leaf)
		}
		return leaf
	}, formulas...)
}

// truncatedResults is truncated for those of the motion program, whose next point keeps what it has overshot.
func (s *step) truncatedResults() []*expr.Node {
	results, shocks := s.truncated(s.results()...), s.Shocks(s.noiseIn(firstNoise), s.midway)
	for _, k := range s.overshoots() {
		motion := s.truncated(s.drifts[k], shocks[k], s.length)
		results[firstNext+k] = s.move(k, motion[0], motion[1], motion[2])
	}
	return results
}

// freeStep moves time and the unbounded axes as the equation would for the guess at rest. A point bounces off an end.
func (pl *Plan) freeStep() []*expr.Node {
	g := pl.Graph
	drifts, shocks := pl.AtRest(pl.Drifts...), pl.Shocks(pl.noiseIn(firstNoise), pl.AtGuess)
	next := make([]*expr.Node, len(pl.Axes))
	for k, a := range pl.Axes {
		moved := pl.move(k, drifts[k], shocks[k], g.Axis(pl.strideInput()))
		switch next[k] = pl.confine(k, moved); {
		case a.IsUnbounded() && next[k] != moved:
			next[k] = g.Sub(g.Scale(2, next[k]), moved)
		case !a.IsUnbounded() && k != pl.Time:
			next[k] = g.Axis(k)
		}
	}
	return next
}
