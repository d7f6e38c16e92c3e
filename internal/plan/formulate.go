package plan

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/problem"
)

type formulator struct {
	*Plan
	*Formulation
	g      *expr.Graph
	survey *survey
	narrow map[*surveyed][]narrowing
	// built marks the conditions that hold by construction.
	built    map[*surveyed]bool
	trials   []trialForm
	refusals []refusal
	// volumeSides, once a weak loss needs it, has a length for each axis.
	volumeSides []float64
	// The plan's own annealed constants, or nil.
	frontWidth, shockWidth, easingFactor, contactWidth *expr.Node
	// diffused remembers diffusedSlopes, by axis.
	diffused map[int][]*expr.Node
}

// Formulate builds the least-squares problem for a setting.
func (pl *Plan) Formulate(setting Setting) *Formulation { return pl.formulate(setting).Formulation }

func (pl *Plan) formulate(setting Setting) *formulator {
	s := newSurvey(pl.within(setting.Window))
	setting.Scales = setting.Scales.clone()
	for a, axis := range s.Axes {
		setting.Scales.Waves[a] = max(setting.Scales.Waves[a], slowestWave/halfLength(axis))
	}
	f := &formulator{Plan: pl, survey: s, g: s.g, narrow: map[*surveyed][]narrowing{}}
	f.Formulation = &Formulation{Setting: setting, Axes: s.Axes, Annealed: slices.Clone(s.Annealed), jumpSlot: -1}
	for _, e := range s.equations {
		f.narrow[e] = s.narrowings(e, f.Scales)
	}
	f.declareAnnealed()
	f.buildAnsatz()
	f.Attention, f.Growth = f.attention(), s.growth(pl.Problem.Terms)
	f.buildTerms()
	f.countPoints()
	f.addData()
	return f
}

func (f *formulator) own(n *expr.Node) *expr.Node { return f.survey.own(n) }

// mayAddFeatures reports whether the network may get inputs that the user did not ask for.
func (f *formulator) mayAddFeatures() bool { return f.adapts() && !f.Problem.Network.FourierOff }

// caveat is something that the error estimate leaves out. Its text has {} for the value of an annealed width, if any.
type caveat struct {
	text     string
	annealed int
}

func (f *formulator) declareAnnealed() {
	declare := func(a problem.Annealed) *expr.Node {
		f.Annealed = append(f.Annealed, a)
		return f.g.Slot(len(f.Annealed) - 1)
	}
	// With an added viscosity the estimate counts the smoothing, and training lowers it as needed.
	smoothing := func(a problem.Annealed) *expr.Node {
		a.Value /= math.Pow(Thinning, float64(f.Thinnings))
		f.smoothing = append(f.smoothing, len(f.Annealed))
		return declare(a)
	}
	width := problem.Annealed{Name: "jump width", From: widestJump, Value: f.narrowestFront}
	switch jumps := slices.IndexFunc(f.fronts, func(front front) bool { return front.jumps }); {
	case jumps < 0:
		f.frontWidth = f.g.Const(f.narrowestFront)
	case f.Viscous:
		f.jumpSlot = len(f.Annealed)
		f.frontWidth = smoothing(width)
	default:
		f.jumpSlot = len(f.Annealed)
		f.frontWidth = declare(width)
		f.caveats = append(f.caveats,
			caveat{"the jump in the data at " + f.Problem.Terms[f.fronts[jumps].term].Name + " is smoothed over {} of the domain's length", f.jumpSlot})
	}
	if f.Viscous {
		f.shockWidth = smoothing(f.vanishingViscosity())
	}
	if f.easing > 1 {
		f.easingFactor = declare(problem.Annealed{Name: "easing", From: f.easing, Value: 1})
	}
	if f.hasContact = f.survey.holdsChoice(); f.hasContact && f.adapts() {
		f.contactWidth = declare(f.contactRounding())
	}
}
