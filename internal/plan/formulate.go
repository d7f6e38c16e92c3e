package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/network"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Formulation is the least-squares problem for one setting: the loss is the sum
// over terms of the mean square of their rows.
//
// A point of a term is its coordinates, the root of its weight, and then two
// numbers for each of the term's targets, or its Relief, or its normal.
type Formulation struct {
	Setting
	Axes   []problem.Axis
	Ansatz *network.Ansatz
	Terms  []Term
	// Data follows Terms in the loss. It has a term for each of the problem's sets, and then one for any sources.
	Data []DataTerm
	// Annealed lists the problem's annealed constants, and then the plan's own.
	Annealed []problem.Annealed
	// Fields are the unknowns, as formulas to compile with the ansatz.
	Fields []*expr.Node
	// Regions has for each unknown a formula that is 1 where it exists, and 0 elsewhere.
	Regions []*expr.Node
	// Attention is the weight, from 0 to 1, of a point in the error estimate.
	Attention *expr.Node
	// Directions is the size of the normal equations in the automatic recipe and the error estimate: the weights, or the sketch.
	Directions int
	// Growth is nil unless all data lie at one end of an axis.
	Growth *Growth
	// Pasts are what the rows take from earlier windows.
	Pasts []Past
	// Exact names the places whose conditions are built into the ansatz.
	Exact []string

	// One of factors scales each equation in training, and one of balanced in judging.
	factors, balanced  []float64
	jumpSlot           int
	smoothing          []int
	groups             []group
	outlets            []outlet // of each unknown
	fourier            problem.Fourier
	xavier, hasContact bool
	activation         *expr.Node
	clips              map[int]problem.Unknown
	// linear marks the unknowns that are their size times an output, plus other terms.
	linear  []bool
	caveats []caveat
	// pieces counts the formulas that interfaces have added to the ansatz's unknowns.
	pieces int
}

// Term is the part of the loss on one place.
type Term struct {
	Name  string
	Place problem.Place
	// Rows are the scaled residuals, times the root of a point's weight.
	Rows []*expr.Node
	// Signs are formulas, none negative, that are large where points matter: the
	// squared residual, the squared slope, and the squared slope of the stretched coordinates.
	Signs []*expr.Node
	// Leaks, in a problem that can form shocks, are residuals scaled so that their mean over
	// part of the place is the mass that it creates, relative to the solution's size.
	Leaks []*expr.Node
	// ConservedSlopes has, for each leak in the interior, the squared slope of that mass, scaled as in Signs.
	ConservedSlopes []*expr.Node
	// Relieved is set where fronts grow thin during training, so that each point carries a Relief.
	Relieved bool
	// Normals is how many components of its normal each point carries, where the place has no formulas for them.
	Normals int
	// Foci are spots of the place's unit cube near which the data may change too sharply for points to notice.
	Foci [][]float64
	// Targets are formulas of the previous window's solution. A point carries the value and the estimated error of each.
	Targets []*expr.Node
	// Points is the count for a step, and JudgingPoints that for a careful error estimate.
	Points, JudgingPoints int
	Sampling              problem.Sampling
}

// Stride returns how many numbers a point of a term has.
func (f *Formulation) Stride(term Term) int {
	if term.Relieved {
		return len(f.Axes) + 2
	}
	return len(f.Axes) + 1 + term.Normals + 2*len(term.Targets)
}

// Rows returns about how many rows the loss has.
func (f *Formulation) Rows() int {
	rows := 0
	for _, term := range f.Terms {
		rows += term.Points * len(term.Rows)
	}
	for _, term := range f.Data {
		rows += term.Points * len(term.Rows)
	}
	return rows
}

// Slots returns the values of all slots for training, given those of the annealed ones.
func (f *Formulation) Slots(dst, annealed []float64) []float64 {
	return append(append(append(dst[:0], annealed...), 0), f.factors...)
}

// JudgingSlots returns them for judging a solution against the problem itself:
// constants are final, a window's targets are corrected by their estimated errors,
// and the file's weights, which could hide a term, are left out. Only the width
// of jumps stays as it is, since the solution's own features depend on it.
func (f *Formulation) JudgingSlots(dst, annealed []float64) []float64 {
	dst = dst[:0]
	for i, a := range f.Annealed {
		if dst = append(dst, a.Value); i == f.jumpSlot {
			dst[i] = annealed[i]
		}
	}
	return append(append(dst, 1), f.balanced...)
}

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
		f.caveats = append(f.caveats, caveat{"the jump in the data at " + f.Problem.Terms[f.fronts[jumps].term].Name + " is smoothed over {} of the domain's length", f.jumpSlot})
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

func (f *formulator) buildTerms() {
	g, s := f.g, f.survey
	equations := s.equations
	for _, source := range s.Terms {
		term := Term{Name: source.Name, Place: source.Place, Points: source.Points, Sampling: source.Sampling}
		var set rowSet
		for _, e := range equations[:len(source.Equations)] {
			if f.built[e] {
				if !slices.Contains(f.Exact, term.Name) {
					f.Exact = append(f.Exact, term.Name)
				}
				continue
			}
			size, weight := f.expectedResidual(e), cmp.Or(e.source.Weight, 1)
			if s.Train.EqualWeights {
				weight *= size * size
			}
			residual := f.withinTables(f.withinBounds(f.contact(e, f.residual(e), size)))
			f.addLeak(&term, e, residual)
			if e.term == 0 {
				residual = g.Product(f.layerWeight(), f.holeWeight(), f.junctionWeight(), f.frontWeight(), f.seamWeight(), f.edgeWeight(), f.weakened(e, residual))
			}
			residual = g.Mul(f.wedgeWeight(e), residual)
			f.addRow(&set, e.source, f.underLoss(e, f.scaled(residual, size, weight), size))
			for _, n := range f.narrow[e] {
				term.Foci = append(term.Foci, n.focus)
			}
		}
		residuals := set.rows
		if len(f.Terms) == 0 && len(residuals) == 0 {
			residuals = []*expr.Node{g.Const(0)} // a plain fit still needs points at which to be judged
		}
		if equations = equations[len(source.Equations):]; len(residuals) > 0 {
			f.addTerm(term, residuals)
		}
	}
	f.Terms[0].Foci = append(f.Terms[0].Foci, f.tinyFaces...)
	f.addInterfaces()
	f.addHandover()
	var excesses []*expr.Node
	for k, field := range f.Fields {
		if u, ok := f.clips[k]; ok {
			excesses = append(excesses, f.scaled(f.limitedTo(u.Region, g.Sub(field, f.clamp(field, u.Min, u.Max))), f.Scales.Sizes[k], 1))
		}
	}
	if len(excesses) > 0 {
		f.addTerm(Term{Name: "bounds"}, excesses)
	}
}

// residual returns an equation as training sees it.
func (f *formulator) residual(e *surveyed) *expr.Node {
	if e.term > 0 {
		return f.smooth(e)
	}
	residual := e.residual
	if f.shockWidth != nil {
		residual = f.g.Sub(residual, f.viscousTerm(e))
	}
	if f.easingFactor != nil {
		residual = f.eased(residual)
	}
	return residual
}

// scaled divides a residual by its size and gives its square a weight, through a slot.
func (f *formulator) scaled(residual *expr.Node, size, weight float64) *expr.Node {
	f.factors, f.balanced = append(f.factors, math.Sqrt(weight)/size), append(f.balanced, 1/size)
	return f.g.Mul(f.g.Slot(len(f.Annealed)+len(f.factors)), residual)
}

func (f *formulator) addTerm(term Term, residuals []*expr.Node) {
	g := f.g
	var squares, slopes, stretches []*expr.Node
	weight := g.Axis(len(f.Axes))
	if term.Relieved {
		weight = g.Mul(weight, g.Axis(len(f.Axes)+1))
	}
	for _, residual := range f.withPast(f.refined(residuals)) {
		residual = f.withCarriedNormal(&term, residual)
		term.Rows = append(term.Rows, g.Mul(weight, residual))
		squares = append(squares, g.Square(residual))
	}
	features := f.stretchedFeatures()
	for a, axis := range f.Axes {
		if axis.Role == problem.Parameter || len(f.Axes) > mostFocusedAxes || isPinned(term.Place, a) {
			continue
		}
		for k, field := range f.Fields {
			slopes = append(slopes, g.Square(g.Scale(1/(f.Scales.Sizes[k]*f.Scales.Waves[a]), g.Derivative(field, a))))
		}
		for _, feature := range features {
			stretches = append(stretches, g.Square(g.Scale(halfLength(axis), g.Derivative(feature, a))))
		}
	}
	term.Signs = []*expr.Node{g.Sum(squares...), g.Sum(slopes...), g.Sum(stretches...)}
	term.Sampling = f.samplingOf(term)
	f.Terms = append(f.Terms, term)
}

func (f *formulator) samplingOf(term Term) problem.Sampling {
	return cmp.Or(term.Sampling, f.Problem.Train.Sampling)
}

func (f *formulator) clamp(n *expr.Node, lo, hi float64) *expr.Node {
	return f.g.Call("min", f.g.Call("max", n, f.g.Const(lo)), f.g.Const(hi))
}

// withinBounds keeps an unknown that is free to cross its bound in training from doing so under a root or logarithm.
func (f *formulator) withinBounds(residual *expr.Node) *expr.Node {
	if len(f.clips) == 0 {
		return residual
	}
	return f.g.Rewrite([]*expr.Node{residual}, func(n *expr.Node) *expr.Node {
		if n.Kind != expr.Call || !slices.Contains([]string{"sqrt", "^", "log"}, n.Func.Name) {
			return nil
		}
		return substitute(f.g, n, expr.Field, func(leaf *expr.Node) *expr.Node {
			u, ok := f.clips[leaf.Index]
			if !ok || leaf.Order != "" {
				return nil
			}
			margin := 1e-12 * f.Scales.Sizes[leaf.Index]
			return f.clamp(leaf, u.Min+margin, u.Max-margin)
		})
	})[0]
}
