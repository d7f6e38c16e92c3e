package plan

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/eigen"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

// surveyModes replaces an eigenproblem by the one that training solves.
func (pl *Plan) surveyModes() (p *problem.Problem, err error) {
	if pl.Problem.Eigen != nil {
		if pl.Modes, err = eigen.New(pl.Problem, pl.singularFunctions()); err != nil {
			return nil, err
		}
		pl.Problem = pl.Modes.Problem
	}
	return pl.Problem, nil
}

// singularFunctions returns the leading terms of a solution at its sharp corners: the
// powers that become the network's inputs, and their products with each other and with the axes.
func (pl *Plan) singularFunctions() (functions []*expr.Node) {
	s, oneMode := newSurvey(pl.Problem), &problem.Problem{Unknowns: pl.Problem.Unknowns[:pl.Problem.Eigen.Value]}
	for _, w := range s.findWedges(s.guessScales(), pl.Tolerance, false) {
		f := &formulator{Plan: &Plan{Problem: oneMode, wedges: []wedge{w}}, Formulation: &Formulation{Axes: s.Axes}, g: s.g}
		powers := f.wedgeFeatures()
		for i, power := range powers {
			functions = append(functions, power)
			for _, other := range powers[:i+1] {
				functions = append(functions, s.g.Mul(power, other))
			}
			for k, axis := range w.axes {
				functions = append(functions, s.g.Mul(power, s.g.Scale(1/f.reach(w), s.g.Sub(s.g.Axis(axis), s.g.Const(w.At[k])))))
			}
		}
	}
	return functions
}

// modeScales returns those that the survey of the modes has measured.
func (pl *Plan) modeScales() Scales {
	m := pl.Modes
	sc := Scales{Sizes: m.Sizes, Waves: m.Waves, Oscillations: m.Oscillations, Layers: m.Layers, AtBound: make([]bool, len(m.Sizes))}
	for _, u := range pl.Problem.Unknowns {
		sc.Offsets = append(sc.Offsets, 0)
		if u.Fitted {
			sc.Offsets[len(sc.Offsets)-1] = u.Guess.Value
		}
	}
	return sc.clone()
}

// stepFeatures have, at each step in a coefficient of an eigenproblem along one axis, the jump in the highest derivative that the modes have.
func (f *formulator) stepFeatures() (features []*expr.Node) {
	const rounding = 1e-9
	if f.Modes == nil || len(f.Axes) > 1 || f.Axes[0].Periodic || !f.mayAddFeatures() {
		return nil
	}
	g, order := f.g, f.survey.ordersAlong(0)
	var residuals []*expr.Node
	for _, e := range f.survey.interior() {
		residuals = append(residuals, e.residual)
	}
	var steps []float64
	for _, n := range expr.Sorted(residuals, nil) {
		level, on, _ := branches(g, n)
		if level == nil || !on.Is(1) {
			continue
		}
		for _, at := range f.survey.crossings(level, 0) {
			if len(steps) < mostFronts && !slices.ContainsFunc(steps, func(x float64) bool { return math.Abs(x-at[0]) < rounding*halfLength(f.Axes[0]) }) {
				steps = append(steps, at[0])
			}
		}
	}
	for _, x := range steps {
		across := g.Call("tanh", g.Scale(f.Scales.Waves[0]/2, g.Sub(g.Axis(0), g.Const(x))))
		features = append(features, g.Mul(g.Call("sign", across), g.Pow(across, g.Const(float64(slices.Max(order))))))
	}
	return features
}
