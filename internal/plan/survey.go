package plan

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
)

// survey evaluates a problem's formulas at a few points, to learn the sizes of things.
type survey struct {
	*problem.Problem
	g         *expr.Graph
	slots     []float64
	equations []*surveyed
	// points holds those of each term.
	points [][][]float64
	// count is how many a place gets at most.
	count int
	poles []pole
}

// surveyed is an equation with its partial derivative by each unknown and derivative that it uses, fitted numbers aside.
type surveyed struct {
	term             int
	source           *problem.Equation
	residual         *expr.Node
	leaves, partials []*expr.Node
	// points, unless it is nil, takes the place of its term's: it holds in some materials only, and residual is as it is there.
	points [][]float64
	// sparsity, unless it is 0, is how many times larger the domain is than those materials, or than the face of a flux.
	sparsity float64
}

// holds reports whether the equation holds an unknown or a derivative of it.
func (e *surveyed) holds(unknown int) bool {
	return slices.ContainsFunc(e.leaves, func(leaf *expr.Node) bool { return leaf.Index == unknown })
}

func (e *surveyed) isNonlinear() bool {
	return slices.ContainsFunc(e.partials, func(p *expr.Node) bool { return p.Uses(expr.Field) })
}

// onlyDerivatives reports whether the equation holds no unknown or fitted number outside a derivative.
func (e *surveyed) onlyDerivatives() bool {
	return !slices.ContainsFunc(expr.Leaves(expr.Field, e.residual), func(leaf *expr.Node) bool { return leaf.Order == "" })
}

const surveyKey sample.Key = 1

func newSurvey(p *problem.Problem) *survey {
	const mostPoints, fewestPoints, effort = 512, 16, 200_000
	s := &survey{Problem: p, g: expr.NewGraph(), slots: problem.FinalValues(p.Annealed)}
	for t, term := range p.Terms {
		for i, equation := range term.Equations {
			s.equations = append(s.equations, s.part(&surveyed{term: t, source: &term.Equations[i]}, s.own(equation.Unmasked())))
		}
	}
	s.count = max(fewestPoints, min(mostPoints, effort/(s.g.Len()+len(p.Axes))))
	for _, term := range p.Terms {
		s.points = append(s.points, s.spread(term.Place))
	}
	for _, e := range s.equations {
		if place := p.Terms[e.term].Place; e.source.Region != nil {
			place.Test = s.g.Mul(s.own(e.source.Region), s.own(cmp.Or(place.Test, s.g.Const(1))))
			var density float64
			e.points, density = s.spreadCounting(place)
			e.sparsity = float64(len(s.points[e.term])) / float64(s.count) / density
		} else if e.term > 0 && e.onlyDerivatives() {
			e.sparsity = s.faceSparsity(e)
		}
	}
	s.poles = s.findPoles()
	return s
}

// faceSparsity returns how many times larger than a condition's patch the narrowest section of the shape's bounds is, or 0 if it lies on none.
func (s *survey) faceSparsity(e *surveyed) float64 {
	patch, points := s.placeOf(e).Patch, s.points[e.term]
	if patch == nil || patch.Dim() == 0 || len(points) == 0 {
		return 0
	}
	var lengths []float64
	for _, axis := range patch.Body().Frame().Space {
		lengths = append(lengths, 2*halfLength(s.Axes[axis]))
	}
	return floats.Prod(lengths) / slices.Max(lengths) / patch.Measure(points[0][:len(s.Axes)])
}

func (s *survey) spread(place problem.Place) [][]float64 {
	points, _ := s.spreadCounting(place)
	return points
}

// spreadCounting also returns the share of its tries that met the place, or of one try if none did.
func (s *survey) spreadCounting(place problem.Place) (points [][]float64, share float64) {
	region, tries := sample.NewRegion(s.Axes, place, s.slots), s.count
	for points = region.Spread(surveyKey, tries); len(points) == 0 && 8*tries <= 1<<15; points = region.Spread(surveyKey, tries) {
		tries *= 8
	}
	return points, float64(max(1, len(points))) / float64(tries)
}

func (s *survey) pointsOf(e *surveyed) [][]float64 {
	if e.points != nil {
		return e.points
	}
	return s.points[e.term]
}

func (s *survey) placeOf(e *surveyed) problem.Place { return s.Terms[e.term].Place }

// part surveys a residual that is all or part of an equation.
func (s *survey) part(of *surveyed, residual *expr.Node) *surveyed {
	e, frozen := &surveyed{term: of.term, source: of.source, residual: residual, points: of.points, sparsity: of.sparsity},
		s.frozen(s.likened(residual))
	e.leaves = expr.States(frozen)
	e.partials = s.g.Partials(frozen, e.leaves)
	if residual.Uses(expr.Mean) {
		e.partials = s.g.AtTypicalNodes(e.partials)
	}
	return e
}

// interior returns the equations that hold throughout the domain, and conditions the others.
func (s *survey) interior() []*surveyed   { return s.equations[:len(s.Terms[0].Equations)] }
func (s *survey) conditions() []*surveyed { return s.equations[len(s.Terms[0].Equations):] }

func (s *survey) own(n *expr.Node) *expr.Node { return s.g.Own(n) }

// prescribed returns what an equation of one leaf, such as u = g or 2*u_t = g, sets that leaf to, or nil.
func (s *survey) prescribed(e *surveyed) *expr.Node {
	if len(e.leaves) != 1 || e.residual.IsNonlocal() || e.partials[0].Uses(expr.Field) || e.partials[0].Is(0) {
		return nil
	}
	rest := s.g.WithoutFields(s.frozen(e.residual))
	return s.g.Neg(s.g.Div(rest, e.partials[0]))
}

// state gives an unknown or its derivative a value at the point of some index. It may be nil for formulas that hold none.
type state func(leaf *expr.Node, point int) float64

// values returns each formula's finite values at the points.
func (s *survey) values(formulas []*expr.Node, points [][]float64, field state) [][]float64 {
	tape, values := expr.NewTape(formulas...), make([][]float64, len(formulas))
	for p, point := range points {
		results := tape.Eval(func(leaf *expr.Node) float64 {
			switch leaf.Kind {
			case expr.Axis:
				return point[leaf.Index]
			case expr.Slot:
				return s.slots[leaf.Index]
			case expr.Input:
				return s.normalAt(point, leaf)
			}
			return field(leaf, p)
		})
		for i, value := range results {
			if num.Finite(value) {
				values[i] = append(values[i], value)
			}
		}
	}
	return values
}

// valuesOf is values for a single formula.
func (s *survey) valuesOf(formula *expr.Node, points [][]float64, field state) []float64 {
	return s.values([]*expr.Node{formula}, points, field)[0]
}

// sizeOf returns the root mean square of those values.
func (s *survey) sizeOf(formula *expr.Node, points [][]float64, field state) float64 {
	return rms(s.valuesOf(formula, points, field), 0)
}

// typicalState gives the leaves of an equation random values of their expected sizes.
func (s *survey) typicalState(e *surveyed, scales Scales) state {
	number := make(map[*expr.Node]int, len(e.leaves))
	for i, leaf := range e.leaves {
		number[leaf] = i
	}
	return func(leaf *expr.Node, point int) float64 {
		value := scales.of(leaf) * surveyKey.Child(number[leaf]).Signed(point)
		if leaf.Order != "" {
			return value
		}
		u, offset := s.Unknowns[leaf.Index], scales.Offsets[leaf.Index]
		return min(max(offset+value, (u.Min+offset)/2), (u.Max+offset)/2)
	}
}

// sensitivities returns how much an equation's residual changes when each of its leaves changes by 1, at typical states.
func (s *survey) sensitivities(e *surveyed, scales Scales) []float64 {
	sizes := make([]float64, len(e.leaves))
	for i, values := range s.values(e.partials, s.pointsOf(e), s.typicalState(e, scales)) {
		sizes[i] = typicalSize(values) * s.steepening(e, e.leaves[i], scales)
	}
	return sizes
}
