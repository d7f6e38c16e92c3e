package plan

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Past is a field that a window takes from the time before it. Training gives Function the means to look it up.
type Past struct {
	Field    *expr.Node
	Function *expr.Function
}

// looksBackOnly reports whether whatever the problem takes from other times is known by then in a march over the horizon.
func (s *survey) looksBackOnly(horizon Window) bool {
	return !s.Moves(problem.TimeAxis(s.Axes)) || s.Causal && horizon.Start < horizon.End
}

// withPast takes the fields at times before a window from the earlier windows.
func (f *formulator) withPast(formulas []*expr.Node) []*expr.Node {
	g, t := f.g, problem.TimeAxis(f.Axes)
	if f.Window == (Window{}) || f.Window.Start == f.Horizon.Start || !f.Problem.Causal {
		return formulas
	}
	return g.Rewrite(formulas, func(n *expr.Node) *expr.Node {
		if n.Kind != expr.Moved || n.Site()[t] == nil {
			return nil
		}
		i := slices.IndexFunc(f.Pasts, func(p Past) bool { return p.Field == n.Args[0] })
		if i < 0 {
			i, f.Pasts = len(f.Pasts), append(f.Pasts, Past{n.Args[0], &expr.Function{}})
		}
		site, start := n.Site(), g.Const(f.Window.Start)
		earlier := g.Less(site[t], start)
		site[t] = g.Call("max", site[t], start)
		return g.If(earlier, g.Recall(f.Pasts[i].Function, n), g.Move(site, n.Args[0])[0])
	})
}

// delayFeatures bend where the kink at the start of time first returns, as sharply as the equations allow.
func (f *formulator) delayFeatures() (features []*expr.Node) {
	const most = 4
	g, t := f.g, problem.TimeAxis(f.Axes)
	if len(f.Problem.Delays) == 0 || !f.mayAddFeatures() || f.Window != (Window{}) {
		return nil
	}
	var times []float64
	for _, first := range f.Problem.Delays {
		for _, second := range slices.Concat([]float64{0}, f.Problem.Delays) {
			times = append(times, f.Axes[t].Lo+first+second)
		}
	}
	slices.Sort(times)
	times = slices.CompactFunc(times, func(a, b float64) bool { return math.Abs(a-b) < 1e-9*halfLength(f.Axes[t]) })
	for _, at := range times[:min(most, len(times))] {
		if since := g.Scale(1/halfLength(f.Axes[t]), g.Sub(g.Axis(t), g.Const(at))); at < f.Axes[t].Hi {
			features = append(features, g.If(g.Less(g.Const(0), since), g.Pow(since, g.Const(float64(f.survey.orderAlong(t)))), g.Const(0)))
		}
	}
	return features
}
