package plan

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/problem"
)

// The sizes of the first weights.
const (
	steepestStart   = 2   // on an axis, under tanh
	stretchedSpread = 0.7 // on a stretched coordinate
	quietStart      = 0.1 // of the last layer, so that an unknown starts near its guess
)

// spread is the size of the first weights on an input.
type spread struct {
	size float64
	// perWave is the size that makes a sine of the input turn by a radian per half length, or 0 if the input is no axis.
	perWave float64
}

// input is a formula of the axes that a network may take.
type input struct {
	formula *expr.Node
	spread
	isTime bool
}

func (f *formulator) buildAnsatz() {
	g, p := f.g, f.Problem
	f.Ansatz, f.clips, f.xavier = &network.Ansatz{}, map[int]problem.Unknown{}, p.Network.Init == "xavier"
	for _, axis := range f.Axes {
		f.Ansatz.Lengths = append(f.Ansatz.Lengths, halfLength(axis))
	}
	f.addNetworks()
	f.trials, f.refusals = f.trialForms()
	f.built = map[*surveyed]bool{}
	for k, trial := range f.trials {
		f.Fields = append(f.Fields, g.Field(k, ""))
		f.Regions = append(f.Regions, f.regionOf(k))
		f.Ansatz.Unknowns = append(f.Ansatz.Unknowns, g.Mul(f.Regions[k], f.form(k, f.output(k), trial)))
		f.linear = append(f.linear, !f.isMapped(k) && p.Unknowns[k].Form == nil && f.Harmonics == 0)
		for _, e := range trial.built {
			f.built[e] = true
		}
	}
}

// Up to about a period in a half length, tanh does as well as sines; a periodic axis has its first waves as inputs already.
const fewRadians, fewPeriodicRadians = 4, 2 * math.Pi

// usesWaves reports whether the first layer of an unknown's network should be sines, which are Fourier features that train.
func (f *formulator) usesWaves(u problem.Unknown) bool {
	n := f.Problem.Network
	_, chosen := n.Keys["activation"]
	if f.Harmonics > 0 || n.FourierOff || n.Fourier.Count > 0 || chosen || f.xavier || f.hasJumps() {
		return false
	}
	for a, axis := range f.Axes {
		if f.Scales.Period > 0 && axis.Role == problem.Time {
			continue
		}
		if radians := f.Scales.Oscillations[a] * halfLength(axis); u.Varies(a) &&
			radians > fewRadians && (!axis.Periodic || radians > fewPeriodicRadians) {
			return true
		}
	}
	return false
}

// inputs maps each axis onto [-1, 1], or a periodic one onto the circle, and adds the other features.
func (f *formulator) inputs(waves bool) []input {
	g := f.g
	var inputs []input
	add := func(s spread, features ...*expr.Node) {
		for _, feature := range features {
			inputs = append(inputs, input{formula: feature, spread: s})
		}
	}
	for a, axis := range f.Axes {
		if axis.Values != nil {
			add(spread{size: 1}, axis.Values.Indicators(g, a)...)
			continue
		}
		x := axis.Centered(g, a)
		size := min(f.Scales.Waves[a]*halfLength(axis), steepestStart)
		if waves {
			size = max(size, f.Scales.Oscillations[a]*halfLength(axis))
		}
		if f.Scales.Period > 0 && axis.Role == problem.Time {
			size = driftSpread
		}
		if axis.Periodic {
			add(spread{max(1, size/math.Pi), 1 / math.Pi}, g.Call("cos", g.Scale(math.Pi, x)), g.Call("sin", g.Scale(math.Pi, x)))
		} else {
			inputs = append(inputs, input{x, spread{size, 1}, axis.Role == problem.Time})
		}
	}
	add(spread{size: 1}, g.Rewrite(f.Problem.Network.Features, nil)...)
	add(spread{size: 1}, f.phaseFeatures()...)
	add(spread{size: 1}, f.patternFeatures()...)
	add(spread{size: 1}, f.edgeFeatures()...)
	add(spread{size: 1}, f.delayFeatures()...)
	add(spread{size: stretchedSpread}, f.stretchedFeatures()...)
	return inputs
}

// stretchedFeatures are coordinates in which the sharp parts of the solution are broad.
func (f *formulator) stretchedFeatures() []*expr.Node {
	return slices.Concat(f.frontFeatures(), f.layerFeatures(), f.narrowFeatures(),
		f.holeFeatures(), f.poleFeatures(), f.junctionFeatures(), f.wedgeFeatures(), f.seamFeatures(), f.stepFeatures())
}

// start returns what an unknown is where its network gives 0.
func (f *formulator) start(k int) *expr.Node {
	switch u := f.Problem.Unknowns[k]; {
	case u.Guess != nil:
		return f.own(u.Guess)
	case f.Problem.Train.EqualWeights && !f.isMapped(k):
		return f.g.Const(0)
	}
	return f.g.Const(f.Scales.Offsets[k])
}

// isMapped reports whether a smooth map keeps an unknown within its bounds. None
// reaches the bound itself, so where the data do, the bound is a term of the loss, and the result is clipped.
func (f *formulator) isMapped(k int) bool {
	u := f.Problem.Unknowns[k]
	return isBounded(u) && u.Form == nil && !f.Scales.AtBound[k]
}

// form returns an unknown as a formula of its network's output, which is then of size 1 in any units.
func (f *formulator) form(k int, output *expr.Node, trial trialForm) *expr.Node {
	g, u := f.g, f.Problem.Unknowns[k]
	offset, size, start := f.Scales.Offsets[k], f.Scales.Sizes[k], trial.data
	if !f.isMapped(k) {
		if isBounded(u) {
			f.clips[k] = u
		}
		if u.Form != nil {
			return g.Substitute(u.Form, expr.Input, func(*expr.Node) *expr.Node { return output })
		}
		if f.Problem.Train.EqualWeights && !u.Fitted {
			size = 1
		}
		gated := g.Scale(size, g.Mul(trial.gate, output))
		if trial.finish != nil {
			return trial.finish(gated)
		}
		return g.Add(start, gated)
	}
	// growth multiplies the distance from a bound by a positive factor, which is 1 for an output of 0.
	growth := func(gaps ...float64) *expr.Node {
		return g.Call("exp", g.Scale(min(1, size/slices.Min(gaps)), output))
	}
	above, below := g.Sub(start, g.Const(u.Min)), g.Sub(g.Const(u.Max), start)
	switch {
	case !num.Finite(u.Max):
		return g.Add(g.Const(u.Min), g.Mul(above, growth(offset-u.Min)))
	case !num.Finite(u.Min):
		return g.Sub(g.Const(u.Max), g.Div(below, growth(u.Max-offset)))
	}
	grown := g.Mul(above, growth(offset-u.Min, u.Max-offset))
	return g.Add(g.Const(u.Min), g.Scale(u.Max-u.Min, g.Div(grown, g.Add(grown, below))))
}

// Resolved returns the ansatz as a model keeps it, with the annealed constants at the given values.
// Means, by unknown, are taken off the solution.
func (f *Formulation) Resolved(annealed []float64, means map[int]*expr.Node) *network.Ansatz {
	g := expr.NewGraph()
	fix := func(nodes []*expr.Node) []*expr.Node { return g.FixSlots(annealed, nodes...) }
	resolved := *f.Ansatz
	resolved.Unknowns, resolved.Calls = fix(resolved.Unknowns[:len(resolved.Unknowns)-f.pieces]), slices.Clone(resolved.Calls)
	for i := range resolved.Calls {
		resolved.Calls[i].Inputs = fix(resolved.Calls[i].Inputs)
	}
	for k := range resolved.Unknowns {
		if mean, ok := means[k]; ok {
			resolved.Unknowns[k] = g.Sub(resolved.Unknowns[k], g.Own(mean))
		}
		if u, ok := f.clips[k]; ok {
			resolved.Unknowns[k] = g.Call("clip", resolved.Unknowns[k], g.Const(u.Min), g.Const(u.Max))
		}
		if k < len(f.Regions) {
			resolved.Unknowns[k] = problem.OnlyIn(g, f.Regions[k], resolved.Unknowns[k])
		}
	}
	return &resolved
}
