package paths

import (
	"maps"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/diffusion"
	"github.com/gridless-pde/gridless/internal/engine/cpu"
	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/kernel"
	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/problem"
)

const (
	// manyAxes is the number of bounded axes of space from which Deep Galerkin is faster than collocation.
	manyAxes = 16
	// Up to so many noisy axes, exact second derivatives repay their cost: without and with mixed ones.
	mostCollapsed, mostCollapsedMixed = 16, 8
	// mostStrides bounds the time steps of a path.
	mostStrides = 1024
)

// Plan is what follows from a problem before any training.
type Plan struct {
	*diffusion.Equation
	// Problem has the range that the diffusion reaches on each unbounded axis.
	Problem            *problem.Problem
	tolerance, seconds float64
	isa                kernel.ISA

	// galerkin selects Deep Galerkin, for the reason why. Sampled takes its second derivatives along random directions.
	galerkin, sampled bool
	why               string
	goal              *pointFunction
	// origin is the point from which the diffusion spreads. Horizon is for how long, and memory how long an error lasts.
	origin          []float64
	horizon, memory float64
	// strides is the number of time steps that a path has at first, and warmUp the number that lead to its start.
	strides, warmUp int
	// richardson is the share of the difference between two time steps that is left at the finer one.
	richardson float64

	survey *survey
	rare   []rareEvent
	trial
	programs
	summary plan.Summary
}

// New plans a problem, or returns nil if collocation suits it better. Its error is a problem.Mistakes.
func New(p *problem.Problem) (*Plan, error) {
	method, space := p.Train.Method, 0
	for _, a := range p.Axes {
		if a.Role == problem.Space {
			space++
		}
	}
	switch {
	case method == "collocation" && slices.ContainsFunc(p.Axes, problem.Axis.IsUnbounded):
		return nil, problem.Mistakes{p.MistakeAt(p.Train.Keys["method"], "collocation cannot cover an unbounded axis", "remove method, or "+diffusion.FiniteRemedy)}
	case method == "collocation" || !isRequired(p) && space < manyAxes:
		return nil, nil
	}
	pl, err := build(p)
	if err != nil && !isRequired(p) {
		return nil, nil
	}
	return pl, err
}

func isRequired(p *problem.Problem) bool {
	return p.Train.Method != "" || slices.ContainsFunc(p.Axes, problem.Axis.IsUnbounded)
}

// IsRequired reports whether collocation cannot take the plan's place.
func (pl *Plan) IsRequired() bool { return isRequired(pl.Problem) }

func build(p *problem.Problem) (pl *Plan, err error) {
	copied := *p
	pl = &Plan{Problem: &copied}
	pl.tolerance, pl.seconds = plan.Budgets(p)
	if pl.isa, err = cpu.ChooseISA(); err != nil {
		return nil, err
	}
	if err := checkKeys(p); err != nil {
		return nil, err
	}
	if pl.Equation, err = diffusion.Read(p); err != nil {
		return nil, err
	}
	for _, step := range []func() error{pl.chooseMethod, pl.readGoal, pl.chooseTimes, pl.explore, pl.buildTrial} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	pl.compile()
	return pl, pl.summarize()
}

// checkKeys refuses the keys that these methods would have to ignore.
func checkKeys(p *problem.Problem) error {
	var mistakes problem.Mistakes
	allow := func(given map[string]problem.Position, keys ...string) {
		for _, key := range slices.Sorted(maps.Keys(given)) {
			if !slices.Contains(keys, key) {
				mistakes = append(mistakes, p.MistakeAt(given[key], "the key "+key+" is not supported by the backward SDE method or Deep Galerkin", "remove it, or "+diffusion.FiniteRemedy))
			}
		}
	}
	allow(p.Keys, "title", "domain", "constants", "parameters", "unknowns", "tables", "define", "equations", "conditions", "outputs", "reference", "network", "train")
	allow(p.Network.Keys, "kind", "layers", "width", "activation", "features")
	allow(p.Train.Keys, "tolerance", "seconds", "steps", "seed", "goal", "method")
	if len(mistakes) > 0 {
		return mistakes
	}
	return nil
}

func (pl *Plan) chooseMethod() error {
	switch {
	case pl.Driver == nil:
		pl.why = "the diffusion depends on the unknown"
	case pl.Time < 0:
		pl.why = "the problem is steady"
	case len(pl.Walls) > 0:
		pl.why = "paths reach the " + pl.Walls[0].Name
		if len(pl.Walls[0].Sides) == 1 {
			pl.why = "paths reach the side " + pl.Walls[0].Name
		}
	}
	few := len(pl.Noisy) <= mostCollapsedMixed || len(pl.Noisy) <= mostCollapsed && pl.Mixing == nil && pl.Root == nil
	switch method := pl.Problem.Train.Method; {
	case method == "bsde" && pl.why != "":
		return problem.Mistakes{pl.Problem.MistakeAt(pl.Problem.Train.Keys["method"], "the backward SDE method does not fit: "+pl.why, "remove method, or use galerkin")}
	case method == "galerkin" && pl.why == "":
		pl.why = "train.method asks for it"
	case method == "" && pl.why == "" && few && pl.Problem.Train.Goal == nil && pl.Obstacle == nil && pl.IsSmooth(pl.Data, diffusion.Switches...):
		pl.why = "a whole region is wanted, and few axes diffuse"
	}
	if pl.galerkin = pl.why != ""; !pl.galerkin {
		pl.why = "the equation is parabolic, its diffusion does not depend on the unknown, and no path meets a boundary"
	}
	pl.sampled = pl.galerkin && pl.Driver != nil && !few
	return nil
}

func (pl *Plan) chooseTimes() error {
	throughWalls, byItself := pl.Decay()
	if pl.Time >= 0 {
		pl.horizon = pl.remaining(pl.origin[pl.Time])
		pl.memory = 1 / (1/pl.horizon + throughWalls)
	} else if decay := throughWalls + byItself; decay > throughWalls/2 {
		pl.horizon, pl.memory = 2/decay, 1/decay
	} else {
		return pl.Refuse("neither the backward SDE method nor Deep Galerkin fits: nothing ends the paths of this steady problem soon enough",
			"it needs a bounded axis with conditions, or a term that discounts the unknown; or "+diffusion.FiniteRemedy)
	}
	const fewest, perRate = 16, 4
	needed := perRate * pl.Stiffness() * pl.horizon
	for pl.strides = fewest; pl.strides < mostStrides && float64(pl.strides) < needed; {
		pl.strides *= 2
	}
	if pl.warmUp = 1; !pl.movesEvenly() {
		pl.warmUp = pl.strides / 2
	}
	if pl.richardson = 1.0 / 3; pl.isOfFirstOrder() {
		pl.richardson = 1
	}
	return nil
}

// lifetime returns about how long a path from a random point lasts. Among many sides, such a point lies near one.
func (pl *Plan) lifetime() float64 {
	const fewSides = 8
	sides := 0
	for _, wall := range pl.Walls {
		sides += len(wall.Sides)
	}
	return pl.memory * fewSides / float64(max(sides, fewSides))
}

// movesEvenly reports whether the free motion has constant coefficients, so that one step of any length is exact.
func (pl *Plan) movesEvenly() bool {
	varies := func(n *expr.Node) bool { return n.Kind != expr.Const }
	return pl.Root == nil && !slices.ContainsFunc(slices.Concat(pl.AtRest(pl.Drifts...), pl.Variances), varies)
}

// remaining returns how long a path from a time has to go.
func (pl *Plan) remaining(t float64) float64 {
	_, end := pl.Ends()
	return math.Abs(end - t)
}

// strideFrom returns the length of a step for a path that starts at a time.
func (pl *Plan) strideFrom(t float64, strides int) float64 {
	const memories = 4
	length := memories * pl.memory
	if pl.Time >= 0 && len(pl.Walls) == 0 {
		length = pl.remaining(t)
	} else if pl.Time >= 0 {
		length = min(length, pl.remaining(t))
	}
	return length / float64(strides)
}

// isOfFirstOrder reports whether the time steps are so, as they are where paths stop or their noise varies from place to place.
func (pl *Plan) isOfFirstOrder() bool {
	inSpace := func(leaf *expr.Node) bool { return pl.Axes[leaf.Index].Role == problem.Space }
	return pl.galerkin || pl.Obstacle != nil || pl.Root != nil || slices.ContainsFunc(expr.Leaves(expr.Axis, pl.Variances...), inSpace)
}

func (pl *Plan) isUnbounded() bool { return slices.ContainsFunc(pl.Axes, problem.Axis.IsUnbounded) }
