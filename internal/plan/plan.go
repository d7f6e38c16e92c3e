package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/eigen"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/problem"
)

const (
	usualLayers    = 4
	defaultSeconds = 600
	// MostDenseWeights is the largest network whose JᵀJ is factored whole, and the most directions in a sketch of a larger one.
	MostDenseWeights = 5000
)

// Plan is what follows from a problem before any training.
type Plan struct {
	Problem *problem.Problem
	// Modes is nil unless the file states an eigenproblem. Problem is then its subspace's.
	Modes     *eigen.Subspace
	Tolerance float64
	// Seconds is infinite where there is no limit.
	Seconds float64
	// Start is the setting that training begins with.
	Start Setting
	// Single selects float32 inside the networks.
	Single bool
	// Horizon is all of time if training may divide it into windows, and else zero.
	Horizon Window
	// Warnings say what the problem leaves undetermined. Floating has the unknowns that are fixed only up to a
	// constant, with the axes along which that may change. Centered lists those of them whose mean is set to zero.
	Warnings []string
	Floating map[int][]int
	Centered []int
	// Varying lists the unknowns that cannot be constant.
	Varying []int
	// Bending has, for the unknowns that bend with a slender body, about how far they lie from their offsets.
	Bending map[int]float64
	// WantsGuess marks a steady, nonlinear problem that has neither a guess nor data to lead it to a solution.
	WantsGuess bool
	// Collapses has the equations that a solve would take to 0 = 0. A diagnosis can still test them.
	Collapses problem.Mistakes

	// held is set by Holding.
	held bool
	// exact builds conditions into the unknowns where that is possible.
	exact  bool
	fronts []front
	wedges []wedge
	// linings has the unknowns whose conditions on the domain's shape are not left to the sides of its bounds. One that holds none is nil.
	linings            map[int]*lining
	contrasts          map[*problem.Equation]float64
	holes              []hole
	junctions          []junction
	tinyFaces          [][]float64
	narrowestFront     float64
	shockSpeed, easing float64
	summary            Summary
}

// Setting holds the choices that training may revise.
type Setting struct {
	Layers, Width int
	// Sketch is the number of random directions that stand for the weights of a much larger network.
	Sketch int
	// Harmonics, unless 0, makes each unknown a Fourier series, whose coefficients the network gives.
	Harmonics int
	Scales    Scales
	Window    Window
	// Fineness counts the steps by which the rules of integrals have been refined.
	Fineness int
	// Viscous adds a vanishing viscosity to the equations.
	Viscous bool
	// Thinnings counts how often that viscosity's final value has been divided by Thinning.
	Thinnings int
}

// Thinning is the factor by which an added viscosity falls when it proves too large.
const Thinning = 1.5

// New plans a problem. Its error is a problem.Mistakes.
func New(p *problem.Problem) (*Plan, error) {
	if err := checkSize(p); err != nil {
		return nil, err
	}
	pl := &Plan{Problem: p}
	pl.Tolerance, pl.Seconds = Budgets(p)
	if !pl.Automatic() {
		pl.Seconds = cmp.Or(p.Train.Seconds, math.Inf(1))
	}
	p, err := pl.surveyModes()
	if err != nil {
		return nil, err
	}
	s := newSurvey(p)
	if pl.Modes != nil {
		pl.Start.Scales = pl.modeScales()
	} else {
		pl.Start.Scales = s.guessScales()
		pl.Bending = s.scaleFromBending(&pl.Start.Scales)
	}
	if mistakes := s.checkPeriodicity(pl.Start.Scales); len(mistakes) > 0 {
		return nil, mistakes
	}
	if mistakes := s.checkCompatible(pl.Start.Scales); len(mistakes) > 0 {
		return nil, mistakes
	}
	pl.contrasts = s.contrasts(pl.Start.Scales)
	pl.findUndetermined(s)
	pl.warnOfWeakProducts(s)
	if pl.adapts() {
		pl.studyDifficulties(s)
	}
	pl.chooseNetwork()
	f, err := pl.chooseConditions(s)
	if err != nil {
		return nil, err
	}
	pl.Single = p.Train.Precision == "float32" || p.Train.Precision == "" && pl.isFirstOrder() && pl.Tolerance >= 1e-4 && len(p.Fractions) == 0
	return pl, pl.summarize(f)
}

// Budgets returns the tolerance and the seconds that a problem names, or else the defaults.
func Budgets(p *problem.Problem) (tolerance, seconds float64) {
	return p.Train.Target(), cmp.Or(p.Train.Seconds, defaultSeconds)
}

// Holding returns the plan for a run that keeps the network of a setting throughout:
// it never widens, and time is not divided into windows.
func (pl *Plan) Holding(setting Setting) *Plan {
	held := *pl
	held.held, held.Horizon = true, Window{}
	held.Start.Layers, held.Start.Width, held.Start.Scales.Oscillations = setting.Layers, setting.Width, setting.Scales.Oscillations
	return &held
}

// Automatic reports whether the recipe is left to Gridless.
func (pl *Plan) Automatic() bool { return len(pl.Problem.Train.Stages) == 0 }

// adapts reports whether the plan may reshape the loss. A file that gives its own stages or equal weights gets the loss as typed.
func (pl *Plan) adapts() bool { return pl.Automatic() && !pl.Problem.Train.EqualWeights }

// directions returns the size of the normal equations in the automatic recipe and the error estimate.
func (pl *Plan) directions(weights, sketch int) int {
	const leastSaving = 3
	if weights <= MostDenseWeights && (pl.MayGrow() || weights <= leastSaving*sketch) {
		return weights
	}
	return sketch
}

func (pl *Plan) hasStage(optimizer string) bool {
	return slices.ContainsFunc(pl.Problem.Train.Stages, func(s problem.Stage) bool { return s.Optimizer == optimizer })
}

func (pl *Plan) hasJumps() bool {
	return slices.ContainsFunc(pl.fronts, func(f front) bool { return f.jumps })
}

// isFirstOrder reports whether training uses gradients alone, which float32 is exact enough for.
func (pl *Plan) isFirstOrder() bool {
	return !pl.Automatic() && !slices.ContainsFunc(pl.Problem.Train.Stages, func(s problem.Stage) bool { return !s.HasRate() })
}

// MayGrow reports whether training may widen the network.
func (pl *Plan) MayGrow() bool { return pl.Automatic() && pl.Problem.Network.Width == 0 && !pl.held }

// MayRescale reports whether training may correct the sizes of the unknowns.
func (pl *Plan) MayRescale() bool { return pl.adapts() && pl.Modes == nil }

// MayBreak reports whether the solution can form shocks that need an added viscosity.
func (pl *Plan) MayBreak() bool { return pl.shockSpeed > 0 }

// studyDifficulties looks for flaws in the data, shocks, strong convection, and a direction of time.
func (pl *Plan) studyDifficulties(s *survey) {
	scales := pl.Start.Scales
	pl.WantsGuess = problem.TimeAxis(s.Axes) < 0 && len(s.Data) == 0 && pl.Modes == nil &&
		slices.ContainsFunc(s.interior(), (*surveyed).isNonlinear) &&
		!slices.ContainsFunc(s.Unknowns, func(u problem.Unknown) bool { return u.Guess != nil && !u.Fitted })
	pl.fronts, pl.narrowestFront = s.findFronts(scales, pl.Tolerance), widestJump
	for _, front := range pl.fronts {
		pl.narrowestFront = min(pl.narrowestFront, s.harmlessWidth(front, scales, pl.Tolerance))
	}
	jumps := pl.hasJumps()
	if !s.Network.FourierOff {
		pl.Start.Scales.Period = s.periodOfData()
		pl.wedges = s.findWedges(scales, pl.Tolerance, !jumps)
	}
	// Data that fill the gaps of an incomplete problem also select its weak solution.
	if len(pl.Sources()) > 0 || s.Incomplete {
		return
	}
	if !s.Train.ViscosityOff && !s.HasMaterials() {
		pl.shockSpeed = s.shockSpeed(scales)
		pl.Start.Viscous = jumps && pl.MayBreak()
	}
	pl.easing = s.easing(scales)
	pl.holes, pl.tinyFaces = s.studySmallFaces()
	pl.junctions = s.findJunctions()
	// Like a jump, the start of a flow from a pole is as sharp in any short window.
	if !jumps && len(s.poles) == 0 {
		pl.Horizon = s.findHorizon()
	}
}

// chooseNetwork starts small, since a Gauss-Newton step costs the cube of the weights and a network can be widened later.
func (pl *Plan) chooseNetwork() {
	p := pl.Problem
	layers, width := usualLayers, 12
	pl.Start.Sketch = 512
	if !pl.Automatic() {
		layers, width, pl.Start.Sketch, pl.Start.Fineness = 3, 24, 2048, 1
	}
	if p.Network.Kind == network.Gated {
		layers, width = 3, width/2 // a block has four times the weights of a layer
	}
	if !p.Network.Separate {
		width += min(len(groupUnknowns(p)[0].unknowns)-1, 4)
		if pl.Modes != nil { // which are independent, and so need a unit each
			width = max(width, len(pl.Modes.Start)*3/2+4)
		}
	}
	pl.Start.Layers, pl.Start.Width = cmp.Or(p.Network.Layers, layers), cmp.Or(p.Network.Width, width)
}

// chooseConditions decides whether conditions are built in, and returns the first formulation.
func (pl *Plan) chooseConditions(s *survey) (*Formulation, error) {
	p := pl.Problem
	pl.exact = p.Train.Conditions != "penalty"
	refusals := pl.lineWalls(s)
	if mistakes := pl.checkLearned(refusals); mistakes != nil {
		return nil, mistakes
	}
	f := pl.formulate(pl.Start)
	if p.Train.Conditions == "exact" {
		var mistakes problem.Mistakes
		for _, r := range append(refusals, f.refusals...) {
			at := r.equation.source.Position
			mistakes = append(mistakes,
				p.MistakeAt(at, "this condition cannot be made exact: "+r.cause, "use conditions: auto, which builds in those that can be"))
		}
		if len(mistakes) > 0 {
			return nil, append(mistakes, p.Warnings...) // they name the corners where conditions disagree
		}
	} else if len(f.built) > 0 && pl.mayUnline() &&
		(len(pl.fronts)+len(pl.wedges)+len(s.poles) > 0 || pl.hasContrast() || s.hasMultiplier() || f.hasSingularCorner()) {
		pl.exact, pl.linings = false, nil
		f = pl.formulate(pl.Start)
	}
	return f.Formulation, nil
}

// TimeAxis returns the index of t, or -1.
func (pl *Plan) TimeAxis() int { return problem.TimeAxis(pl.Problem.Axes) }
