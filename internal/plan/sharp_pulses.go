package plan

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/sample"
)

// A pulse in a problem's data can be too narrow for any random point to hit.
// Its argument, such as -(x - a)^2/w^2 under exp, is broad, and leads to it.

// narrowing is a part of an equation that changes only where its argument is near zero.
type narrowing struct {
	// focus is where the argument is nearest to zero, in the unit cube of the term's place.
	focus []float64
	// stretched is a coordinate in which the part is broad, or nil.
	stretched *expr.Node
}

const (
	mostNarrowings = 16
	// narrowRatio is how far beyond its interesting range an argument usually is, if its part is narrow.
	narrowRatio = 30
	// mostFocusedAxes is where sampling stops dividing the domain into cells.
	mostFocusedAxes = sample.MostRefinedDimensions
)

func (s *survey) narrowings(e *surveyed, sc Scales) (found []narrowing) {
	region := sample.NewRegion(s.Axes, s.placeOf(e), s.slots)
	if region.Dimension() == 0 || region.Dimension() > mostFocusedAxes {
		return nil
	}
	for _, n := range expr.Sorted([]*expr.Node{e.residual}, nil) {
		if len(found) == mostNarrowings {
			break
		}
		if made, ok := s.narrowingOf(n, e.term, region, sc); ok {
			found = append(found, made)
		}
	}
	return found
}

// narrowingOf reports whether a node is a switch, or a pulse, step or quotient that is narrow on a term's region.
func (s *survey) narrowingOf(n *expr.Node, term int, region *sample.Region, sc Scales) (made narrowing, ok bool) {
	level, _, _ := branches(s.g, n)
	argument := level
	switch {
	case n.Kind == expr.Div:
		argument = n.Args[1]
	case n.IsPulseOrStep():
		argument = n.Args[0]
	}
	if argument == nil || argument.Uses(expr.Field, expr.Variable) || !argument.Uses(expr.Axis) {
		return made, false
	}
	usual := typicalSize(s.valuesOf(argument, s.points[term], nil))
	if n.IsPulseOrStep() && usual < narrowRatio {
		return made, false
	}
	focus, least := s.nearestZero(argument, region)
	if level != nil {
		return narrowing{focus: focus}, true
	}
	unit := 1.0 // the size of the argument within the part
	if n.Kind == expr.Div {
		unit = least
	}
	if least > narrowRatio*unit || usual < narrowRatio*unit {
		return made, false
	}
	return narrowing{focus, s.stretchedAlong(argument, unit, usual, sc)}, true
}

// stretchedAlong returns the coordinate in which a narrow part is broad, or nil if its argument cannot serve as one.
func (s *survey) stretchedAlong(argument *expr.Node, unit, usual float64, sc Scales) *expr.Node {
	const singular, rounding = 1e-12, 1e-9
	if !(unit > singular*usual) || argument.Uses(expr.Slot) || !s.isSmooth(argument, 0) || !s.isPeriodic(argument, sc, rounding*usual) {
		return nil
	}
	// The root of a square also tells the pulse's two sides apart.
	factor, rest := expr.Split(argument)
	if rest.Kind == expr.Mul && rest.Args[0] == rest.Args[1] && s.isPeriodic(rest.Args[0], sc, rounding*math.Sqrt(usual/math.Abs(factor))) {
		return s.stretch(s.g.Scale(math.Sqrt(math.Abs(factor)/unit), rest.Args[0]), math.Sqrt(usual/unit))
	}
	return s.stretch(s.g.Scale(1/unit, argument), usual/unit)
}

// stretch returns asinh(a), scaled so that it is 2 where a has its usual size.
func (s *survey) stretch(a *expr.Node, usual float64) *expr.Node {
	g := s.g
	size := g.If(g.Less(a, g.Const(0)), g.Neg(a), a)
	asinh := g.Call("log", g.Add(size, g.Call("sqrt", g.Add(g.Const(1), g.Square(a)))))
	return g.Scale(2/math.Asinh(usual), g.If(g.Less(a, g.Const(0)), g.Neg(asinh), asinh))
}

// nearestZero makes the argument small by a compass search from the best of some points.
func (s *survey) nearestZero(argument *expr.Node, region *sample.Region) (best []float64, least float64) {
	const starts, finest, mostMoves = 64, 1e-10, 400
	dimension, tape, point := region.Dimension(), expr.NewTape(argument), make([]float64, len(s.Axes))
	best, least = slices.Repeat([]float64{0.5}, dimension), math.Inf(1)
	try := func(unit []float64) bool {
		if !region.Map(point, unit) && region.IsShaped() {
			return false
		}
		size := math.Abs(tape.At(point, s.slots)[0])
		if !(size < least) {
			return false
		}
		best, least = slices.Clone(unit), size
		return true
	}
	units := make([]float64, starts*dimension)
	surveyKey.Sobol(units, dimension)
	for unit := range slices.Chunk(units, dimension) {
		try(unit)
	}
	for step, moves := 0.25, 0; step > finest && moves < mostMoves; moves++ {
		moved := false
		for d := range 2 * dimension {
			unit := slices.Clone(best)
			unit[d/2] = min(max(unit[d/2]+step*float64(2*(d%2)-1), 0), 1)
			moved = try(unit) || moved
		}
		if !moved {
			step /= 2
		}
	}
	return best, least
}

// narrowFeatures returns the stretched coordinates of the pulses in the equations.
func (f *formulator) narrowFeatures() []*expr.Node {
	const most = 4
	var features []*expr.Node
	for _, e := range f.survey.interior() {
		for _, n := range f.narrow[e] {
			if n.stretched != nil && f.mayAddFeatures() && len(features) < most && !slices.Contains(features, n.stretched) {
				features = append(features, n.stretched)
			}
		}
	}
	return features
}
