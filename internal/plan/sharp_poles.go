package plan

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
)

// A thin well, wire or grain is a small hole too when it is typed in polar coordinates.
// It shows as a coefficient such as 1/r, whose pole lies just beyond a side.

// pole is such a side, with its distance from the pole in the user's units.
type pole struct {
	side problem.Bound
	gap  float64
	// powers holds that of the distance which multiplies an equation's second derivative, as 2 does in dr(r^2*u_r).
	powers map[*problem.Equation]float64
}

// findPoles returns the sides near a pole through which something flows. Where nothing does, the solution is smooth.
func (s *survey) findPoles() (poles []pole) {
	if problem.BodyOf(s.Axes) != nil {
		return nil
	}
	for _, e := range s.conditions() {
		side, whole := wholeSide(s.Axes, s.placeOf(e))
		if !whole || s.Axes[side.Axis].Role != problem.Space || slices.ContainsFunc(poles, func(p pole) bool { return p.side == side }) ||
			e.onlyDerivatives() && s.g.WithoutFields(e.residual).Is(0) {
			continue
		}
		found := pole{side: side, powers: map[*problem.Equation]float64{}}
		for _, equation := range s.interior() {
			if gap, power := s.gapToPole(equation, side, s.pointsOf(e)); gap > 0 && gap < thinLayer*halfLength(s.Axes[side.Axis]) {
				found.gap, found.powers[equation.source] = gap, power
			}
		}
		if found.gap > 0 {
			poles = append(poles, found)
		}
	}
	return poles
}

// gapToPole returns r and m on a side where an equation holds r^m*(u_rr + c/r*u_r), with c about 1 or 2, and else zeros.
func (s *survey) gapToPole(e *surveyed, side problem.Bound, points [][]float64) (gap, power float64) {
	const leastFactor, mostFactor = 0.9, 2.1
	along := func(unknown, order int) int {
		return slices.IndexFunc(e.leaves, func(leaf *expr.Node) bool {
			return leaf.Index == unknown && leaf.Order.Len() == order && leaf.Order.Count(side.Axis) == order
		})
	}
	for k := range s.fields() {
		first, second := along(k, 1), along(k, 2)
		if first < 0 || second < 0 {
			continue
		}
		// Slopes of 0 leave out what a coefficient that depends on the unknown adds to that of u_r.
		g, flat := s.g, func(leaf *expr.Node, _ int) float64 { return float64(max(0, 1-leaf.Order.Len())) }
		level, growth := g.Div(e.partials[second], e.partials[first]), g.Div(g.Derivative(e.partials[second], side.Axis), e.partials[second])
		values := s.values([]*expr.Node{level, g.Derivative(level, side.Axis), growth}, points, flat)
		if factor := 1 / stat.Mean(values[1], nil); leastFactor < factor && factor < mostFactor {
			offset := factor * stat.Mean(values[0], nil)
			return s.inward(side) * offset, math.Round(offset * stat.Mean(values[2], nil))
		}
	}
	return 0, 0
}

// inward returns the direction along its axis in which the domain lies from a side.
func (s *survey) inward(side problem.Bound) float64 {
	if side.Lo == s.Axes[side.Axis].Lo {
		return 1
	}
	return -1
}

// steepening returns how many times larger than elsewhere a derivative is in a condition near a pole.
func (s *survey) steepening(e *surveyed, leaf *expr.Node, sc Scales) float64 {
	factor := 1.0
	for _, p := range s.poles {
		if slices.Contains(s.placeOf(e).Bounds, p.side) {
			factor *= math.Pow(max(1, 1/(p.gap*sc.Waves[p.side.Axis])), float64(leaf.Order.Count(p.side.Axis)))
		}
	}
	return factor
}

// fromPole returns the distance from a pole, and its least value, in half lengths.
func (f *formulator) fromPole(p pole) (distance *expr.Node, gap float64) {
	gap = p.gap / halfLength(f.Axes[p.side.Axis])
	return f.g.Add(f.distanceFrom(p.side.Axis, p.side.Lo), f.g.Const(gap)), gap
}

// poleFeatures returns the logarithm of the distance from each pole and, if the solution
// diffuses from there, that of the distance plus the length over which it has spread.
func (f *formulator) poleFeatures() (features []*expr.Node) {
	g, time := f.g, problem.TimeAxis(f.Axes)
	for i := 0; i < len(f.survey.poles) && f.mayAddFeatures(); i++ {
		distance, gap := f.fromPole(f.survey.poles[i])
		stretched := func(length *expr.Node) *expr.Node {
			return g.Add(g.Const(1), g.Scale(-3/math.Log(gap), g.Call("log", g.Scale(0.5, length))))
		}
		features = append(features, stretched(distance))
		if time < 0 {
			continue
		}
		for _, law := range f.survey.spreading(time, f.Start.Scales) {
			if law.spaceOrder == 2 && law.normalOrder == 1 {
				radius := g.Call("sqrt", g.Add(g.Square(distance), g.Scale(law.rate, f.distanceFrom(time, f.Axes[time].Lo))))
				features = append(features, stretched(radius), g.Sub(g.Scale(2, g.Div(distance, radius)), g.Const(1)))
			}
		}
	}
	return features
}

// poleWeight lowers the residual near a pole, so that each tenfold distance from it counts alike.
func (f *formulator) poleWeight(e *surveyed) *expr.Node {
	const reach = 0.5
	weight := f.g.Const(1)
	for i := 0; i < len(f.survey.poles) && f.mayAddFeatures(); i++ {
		distance, _ := f.fromPole(f.survey.poles[i])
		weight = f.g.Mul(weight, f.g.Pow(f.g.Call("tanh", f.g.Scale(1/reach, distance)), f.g.Const(1.5-f.survey.poles[i].powers[e.source])))
	}
	return weight
}

// poleGradings gives each tenfold distance from a pole as many of a term's points. Foci and lines need an even map.
func (f *formulator) poleGradings(term Term) (gradings []sample.Grading) {
	if !f.mayAddFeatures() || term.Relieved || len(term.Foci) > 0 {
		return nil
	}
	for _, p := range f.survey.poles {
		if !slices.ContainsFunc(gradings, func(g sample.Grading) bool { return g.Axis == p.side.Axis }) {
			gradings = append(gradings, sample.Grading{Axis: p.side.Axis, Origin: p.side.Lo - f.survey.inward(p.side)*p.gap})
		}
	}
	return gradings
}
