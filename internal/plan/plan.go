package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/tune"
)

const (
	defaultTolerance = 1e-3
	defaultSeconds   = 600
	// MostDenseWeights is the largest network for Gauss-Newton and the error estimate, which factor a dense matrix.
	MostDenseWeights = 5000
)

// Plan is what follows from a problem before any training.
type Plan struct {
	Problem   *problem.Problem
	Tolerance float64
	// Seconds is infinite where there is no limit.
	Seconds float64
	// Start is the setting that training begins with.
	Start Setting
	// Annealed lists the problem's annealed constants and then, if there are
	// fronts, the width to which their jumps are smoothed. They are the first slots.
	Annealed []problem.Annealed
	// Single selects float32 inside the networks.
	Single bool

	// exact builds conditions into the unknowns where that is possible.
	exact   bool
	fronts  []front
	summary Summary
}

// Setting holds the choices that training may revise.
type Setting struct {
	Layers, Width int
	Scales        Scales
}

// New plans a problem. Its error is a problem.Mistakes.
func New(p *problem.Problem) (*Plan, error) {
	pl := &Plan{
		Problem:   p,
		Tolerance: cmp.Or(p.Train.Tolerance, defaultTolerance),
		Seconds:   cmp.Or(p.Train.Seconds, defaultSeconds),
		Annealed:  slices.Clone(p.Annealed),
	}
	if !pl.Automatic() {
		pl.Seconds = cmp.Or(p.Train.Seconds, math.Inf(1))
	}
	s := newSurvey(p)
	pl.Start.Scales = s.guessScales()
	if pl.Automatic() && !p.Train.EqualWeights {
		pl.findFronts(s)
	}
	pl.chooseNetwork()
	pl.exact = p.Train.Conditions != "penalty" && tune.Get("EXACT", 1) > 0
	f := pl.formulate(pl.Start)
	if p.Train.Conditions == "exact" && len(f.refusals) > 0 {
		var mistakes problem.Mistakes
		for _, r := range f.refusals {
			mistakes = append(mistakes, p.MistakeAt(r.equation.source.Position, "this condition cannot be made exact: "+r.cause, "use conditions: auto, which builds in those that can be"))
		}
		return nil, mistakes
	}
	if p.Train.Conditions != "exact" && tune.Get("EXACT", 1) < 2 && f.hasSingularCorner() {
		pl.exact = false
		f = pl.formulate(pl.Start)
	}
	pl.Single = p.Train.Precision == "float32" ||
		p.Train.Precision == "" && !pl.UsesGaussNewton(f.Ansatz.Weights) && pl.Tolerance >= 1e-4
	return pl, pl.summarize(f.Formulation)
}

// Automatic reports whether the recipe is left to Gridless.
func (pl *Plan) Automatic() bool { return len(pl.Problem.Train.Stages) == 0 }

// UsesGaussNewton reports whether a network of the given size is trained by Gauss-Newton at some time.
func (pl *Plan) UsesGaussNewton(weights int) bool {
	if pl.Automatic() {
		return weights <= MostDenseWeights
	}
	return slices.ContainsFunc(pl.Problem.Train.Stages, func(s problem.Stage) bool { return s.Optimizer == "gauss-newton" })
}

// MayGrow reports whether training may widen the network.
func (pl *Plan) MayGrow() bool { return pl.Automatic() && pl.Problem.Network.Width == 0 }

// chooseNetwork starts small, since a Gauss-Newton step costs the cube of the weights and a network can be widened later.
func (pl *Plan) chooseNetwork() {
	p := pl.Problem
	layers, width := int(tune.Get("LAYERS", 3)), int(tune.Get("WIDTH", 12))
	if !pl.Automatic() {
		layers, width = 3, 24
	}
	if !p.Network.Separate {
		width += 2 * min(len(p.Unknowns)-1, 8)
	}
	pl.Start.Layers, pl.Start.Width = cmp.Or(p.Network.Layers, layers), cmp.Or(p.Network.Width, width)
}

func finalValues(annealed []problem.Annealed) []float64 {
	values := make([]float64, len(annealed))
	for i, a := range annealed {
		values[i] = a.Value
	}
	return values
}

func halfLength(axis problem.Axis) float64 { return (axis.Hi - axis.Lo) / 2 }
