package plan

import (
	"cmp"
	"math"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/tune"
)

// Formulation is the least-squares problem for one setting: the loss is the sum
// over terms of the mean square of their rows.
type Formulation struct {
	Setting
	Axes   []problem.Axis
	Ansatz *network.Ansatz
	Terms  []Term
	// Factors scales each equation, in order. They are the slots after the annealed ones.
	Factors []float64
	// Fields are the unknowns, as formulas to compile with the ansatz.
	Fields []*expr.Node

	// spreads holds the size of the first weights on each input.
	spreads []float64
	xavier  bool
	clips   map[int]problem.Unknown
}

// Term is the part of the loss on one place.
type Term struct {
	Name  string
	Place problem.Place
	// Rows are the scaled residuals, times the root of a point's weight, which follows its coordinates.
	Rows []*expr.Node
	// Signs are formulas, none negative, that are large where points matter: the
	// squared residual, the squared slope, and the squared slope of the fronts' coordinates.
	Signs  []*expr.Node
	Points int
}

type formulator struct {
	*Plan
	*Formulation
	g      *expr.Graph
	survey *survey
	// built marks the conditions that hold by construction.
	built    map[*surveyed]bool
	refusals []refusal
}

// Formulate builds the least-squares problem for a setting.
func (pl *Plan) Formulate(setting Setting) *Formulation { return pl.formulate(setting).Formulation }

func (pl *Plan) formulate(setting Setting) *formulator {
	s := newSurvey(pl.Problem)
	f := formulator{Plan: pl, survey: s, g: s.g, Formulation: &Formulation{Setting: setting, Axes: pl.Problem.Axes}}
	f.buildAnsatz()
	f.buildTerms()
	f.countPoints()
	return &f
}

func (f *formulator) own(n *expr.Node) *expr.Node { return f.survey.own(n) }

func (f *formulator) buildTerms() {
	g, p := f.g, f.Problem
	surveyed := f.survey.equations
	for t, term := range p.Terms {
		var residuals []*expr.Node
		for _, equation := range term.Equations {
			e := surveyed[0]
			if surveyed = surveyed[1:]; f.built[e] {
				continue
			}
			factor := math.Sqrt(cmp.Or(equation.Weight, 1))
			if !p.Train.EqualWeights {
				factor /= f.survey.residualSize(e, f.Scales)
				if t > 0 {
					factor *= tune.Get("BOOST", 1)
				}
			}
			residual := f.withinBounds(f.smooth(t, e.residual))
			if t == 0 {
				residual = g.Mul(f.layerWeight(), residual)
			}
			residuals = append(residuals, f.scaled(factor, residual))
		}
		if len(residuals) > 0 {
			f.addTerm(Term{Name: term.Name, Place: term.Place, Points: term.Points}, residuals)
		}
	}
	var excesses []*expr.Node
	for k := range p.Unknowns {
		if u, ok := f.clips[k]; ok {
			excess := g.Sub(f.Fields[k], g.Call("min", g.Call("max", f.Fields[k], g.Const(u.Min)), g.Const(u.Max)))
			excesses = append(excesses, f.scaled(1/f.Scales.Sizes[k], excess))
		}
	}
	if len(excesses) > 0 {
		f.addTerm(Term{Name: "bounds"}, excesses)
	}
}

func (f *formulator) scaled(factor float64, residual *expr.Node) *expr.Node {
	f.Factors = append(f.Factors, factor)
	return f.g.Mul(f.g.Slot(len(f.Annealed)+len(f.Factors)-1), residual)
}

func (f *formulator) addTerm(term Term, residuals []*expr.Node) {
	g := f.g
	var squares, slopes, frontSlopes []*expr.Node
	for _, residual := range residuals {
		term.Rows = append(term.Rows, g.Mul(g.Axis(len(f.Axes)), residual))
		squares = append(squares, g.Square(residual))
	}
	features := append(f.frontFeatures(), f.layerFeatures()...)
	for a, axis := range f.Axes {
		if axis.Role == problem.Parameter || axis.Vector != "" || isPinned(term.Place, a) {
			continue
		}
		for k, field := range f.Fields {
			slopes = append(slopes, g.Square(g.Scale(1/(f.Scales.Sizes[k]*f.Scales.Waves[a]), g.Derivative(field, a))))
		}
		for _, feature := range features {
			frontSlopes = append(frontSlopes, g.Square(g.Scale(halfLength(axis), g.Derivative(feature, a))))
		}
	}
	term.Signs = []*expr.Node{g.Sum(squares...), g.Sum(slopes...), g.Sum(frontSlopes...)}
	f.Terms = append(f.Terms, term)
}

// withinBounds keeps an unknown that is free to cross its bound in training from doing so under a root or logarithm.
func (f *formulator) withinBounds(residual *expr.Node) *expr.Node {
	if len(f.clips) == 0 {
		return residual
	}
	g := f.g
	return g.Rewrite([]*expr.Node{residual}, func(n *expr.Node) *expr.Node {
		if n.Kind != expr.Call || n.Func.Name != "sqrt" && n.Func.Name != "^" && n.Func.Name != "log" {
			return nil
		}
		return substitute(g, n, expr.Field, func(leaf *expr.Node) *expr.Node {
			u, ok := f.clips[leaf.Index]
			if !ok || leaf.Order != "" {
				return nil
			}
			margin := 1e-12 * f.Scales.Sizes[leaf.Index]
			return g.Call("min", g.Call("max", leaf, g.Const(u.Min+margin)), g.Const(u.Max-margin))
		})
	})[0]
}

// countPoints gives the interior a few rows for each weight, and each face about as many points to a length as the interior has.
func (f *formulator) countPoints() {
	const tile, fewest, most = 64, 256, 16384
	roundUp := func(n float64) int { return tile * int(math.Ceil(n/tile)) }
	interior := &f.Terms[0]
	if interior.Points == 0 {
		rows := tune.Get("ROWS", 3) * float64(f.Ansatz.Weights)
		interior.Points = roundUp(min(max(rows/float64(len(interior.Rows)), fewest), most))
		if !f.UsesGaussNewton(f.Ansatz.Weights) {
			interior.Points = 2048 * min(len(f.Axes), 2)
		}
	}
	n := float64(interior.Points)
	for i := range f.Terms {
		term := &f.Terms[i]
		free := len(f.Axes) - min(1, len(term.Place.Faces))
		for _, b := range term.Place.Bounds {
			if b.Lo == b.Hi {
				free--
			}
		}
		switch {
		case free == 0 && len(term.Place.Faces) == 0:
			term.Points = 1
		case term.Points == 0:
			term.Points = roundUp(min(2.5*math.Pow(n, float64(free)/float64(len(f.Axes))), n/float64(max(4, len(f.Terms)-1))))
		}
	}
}

// Slots returns the values of all slots, given those of the annealed ones.
func (f *Formulation) Slots(dst, annealed []float64) []float64 {
	return append(append(dst[:0], annealed...), f.Factors...)
}
