package plan

import (
	"math"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// addLeak adds an evolution equation or an initial value to a term's leaks, in a problem that can form shocks.
func (f *formulator) addLeak(term *Term, e *surveyed, residual *expr.Node) {
	s, t := f.survey, problem.TimeAxis(f.Axes)
	if t < 0 || len(f.Axes) > mostFocusedAxes || e.term > 0 && !isPinned(s.placeOf(e), t) || !s.convectsItself() {
		return
	}
	conserved, duration := expr.Order(""), 1.0
	if e.term == 0 {
		conserved, duration = expr.OrderOf(t), 2*halfLength(f.Axes[t])
	}
	size := 0.0
	for i, slope := range s.sensitivities(e, f.Scales) {
		if leaf := e.leaves[i]; leaf.Order == conserved {
			size += slope * f.Scales.Sizes[leaf.Index]
		} else if leaf.Order.Count(t) > 0 {
			return
		}
	}
	if size == 0 {
		return
	}
	term.Leaks = append(term.Leaks, f.g.Scale(duration/size, f.withPast([]*expr.Node{residual})[0]))
	if e.term > 0 {
		return
	}
	var squares []*expr.Node
	for a, axis := range f.Axes {
		if axis.Role != problem.Parameter {
			squares = append(squares, f.g.Square(f.g.Scale(1/(size*f.Scales.Waves[a]), f.times(e, t, f.slopes(a)))))
		}
	}
	term.ConservedSlopes = append(term.ConservedSlopes, f.g.Sum(squares...))
	term.Relieved = f.adapts() && len(f.Annealed) > 0 && f.samplingOf(*term).IsAdaptive()
}

// Relief returns the factor on the residuals at a point where the solution has a squared scaled slope.
//
// Mass that leaks within a front of width w adds 1/w times as much to the loss as it would elsewhere,
// so no step could afford to move a thin front to its place. The factor's square, about w to the power 0.7, takes most of that away.
func Relief(squaredSlope float64) float64 {
	const gentle, power = 5, 0.7
	return math.Pow(1+squaredSlope/(gentle*gentle), -power/4)
}
