package plan

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/problem"
)

// Scales says what sizes to expect, in the user's units.
type Scales struct {
	// Each unknown stays within about its size of its offset.
	Offsets, Sizes []float64
	// Waves holds a typical wave number for each axis: the factor by which a derivative scales a field.
	Waves []float64
	// Oscillations holds the wave number with which fields swing along each axis, and
	// Layers the rate at which they may decay from its ends. Both can be 0.
	Oscillations, Layers []float64
	// Period is the time after which the data repeat, or 0.
	Period float64
	// AtBound marks the unknowns whose data reach a bound of theirs.
	AtBound []bool
}

// slowestWave is the wave number of half a period across the domain, per half length.
const slowestWave = math.Pi / 2

// nearBound is the share of their range within which values count as reaching a bound.
const nearBound = 1e-4

// spreadOut is the share of its root mean square that the typical slope of a wave exceeds, and that of a pulse does not.
const spreadOut = 0.55

func (sc Scales) clone() Scales {
	for _, list := range []*[]float64{&sc.Offsets, &sc.Sizes, &sc.Waves, &sc.Oscillations, &sc.Layers} {
		*list = slices.Clone(*list)
	}
	return sc
}

// atOffsets gives the unknowns their offsets, and their derivatives 0.
func (sc Scales) atOffsets(leaf *expr.Node, _ int) float64 {
	if leaf.Order != "" {
		return 0
	}
	return sc.Offsets[leaf.Index]
}

// of returns the size of an unknown or of its derivative.
func (sc Scales) of(leaf *expr.Node) float64 { return sc.Sizes[leaf.Index] * sc.gain(leaf.Order) }

func (sc Scales) gain(order expr.Order) float64 {
	gain := 1.0
	for _, axis := range order.Axes() {
		gain *= sc.Waves[axis]
	}
	return gain
}

// guessScales reads the scales off the conditions, the sources, and the balance of each equation's terms.
func (s *survey) guessScales() Scales {
	n := len(s.Unknowns)
	sc := Scales{Offsets: make([]float64, n), Sizes: make([]float64, n), AtBound: make([]bool, n)}
	sc.Oscillations, sc.Layers = make([]float64, len(s.Axes)), make([]float64, len(s.Axes))
	for _, axis := range s.Axes {
		sc.Waves = append(sc.Waves, slowestWave/halfLength(axis))
	}
	s, gaps := s.withoutChoices()
	s.scaleFromValues(&sc)
	given := slices.Clone(sc.Sizes)
	s.scaleFromGaps(&sc, gaps, given)
	resolved := s.scaleFromData(&sc)
	forcing := make([]float64, len(s.equations))
	for i, e := range s.equations {
		forcing[i] = s.surveyForcing(e, &sc)
	}
	// Sizes and rates depend on each other, so the sizes are found again at the rates that the first ones give.
	first := sc.clone()
	s.sizeUnknowns(&first, forcing)
	s.scaleFromEquations(&first)
	dataWaves := sc.Waves
	first.deferToData(resolved, dataWaves)
	sc.Waves = first.Waves
	s.sizeUnknowns(&sc, forcing)
	s.scaleFromGaps(&sc, gaps, given)
	sc.Waves = dataWaves
	s.scaleFromEquations(&sc)
	sc.deferToData(resolved, dataWaves)
	s.sizeFitted(&sc)
	return sc
}

// sizeUnknowns gives a size to each unknown, and an offset within its bounds.
func (s *survey) sizeUnknowns(sc *Scales, forcing []float64) {
	s.scaleFromForcing(sc, forcing)
	s.scaleFromResponse(sc)
	// A guess can be far off, so it gives a size only where the problem itself gives none.
	for k, u := range s.Unknowns {
		if sc.Sizes[k] == 0 && u.Guess != nil {
			if size := rms(s.guessed(u), sc.Offsets[k]); !isRounding(size, sc.Offsets[k]) {
				sc.Sizes[k] = size
			}
		}
	}
	for s.shareSizes(sc); slices.Contains(sc.Sizes, 0) && s.scaleFromBalance(sc); s.shareSizes(sc) {
	}
	for k, u := range s.Unknowns {
		if !(sc.Sizes[k] > 0 && num.Finite(sc.Sizes[k])) {
			sc.Sizes[k] = cmp.Or(math.Abs(sc.Offsets[k]), 1)
		}
		sc.Sizes[k] = min(sc.Sizes[k], u.Max-u.Min)
		if !sc.AtBound[k] && (sc.Offsets[k] <= u.Min || sc.Offsets[k] >= u.Max) {
			sc.Offsets[k] = min(max(sc.Offsets[k], u.Min+sc.Sizes[k]/2), u.Max-sc.Sizes[k]/2)
		}
	}
}

// shareSizes gives both parts of a complex field the size of the larger, since a change of phase turns one into the other.
func (s *survey) shareSizes(sc *Scales) {
	for k, size := range sc.Sizes {
		sc.Sizes[k] = max(size, sc.Sizes[s.Partner(k)])
	}
}

// scaleFromValues spans the values that conditions give each unknown.
func (s *survey) scaleFromValues(sc *Scales) {
	given := make([][]float64, len(s.Unknowns))
	for _, e := range s.equations {
		if value := s.prescribed(e); value != nil && e.leaves[0].Order == "" {
			k := e.leaves[0].Index
			// Data that vanish on their own place, as sin(pi*x) does at x = 1, leave only rounding there.
			values := s.valuesOf(value, s.pointsOf(e), nil)
			if isRounding(0.01*rms(values, 0), s.sizeOf(value, s.points[0], nil)) {
				clear(values)
			}
			given[k] = append(given[k], values...)
		}
	}
	s.shareValues(given)
	for k, u := range s.Unknowns {
		sc.AtBound[k] = u.Reaches
		if len(given[k]) == 0 {
			sc.Offsets[k] = min(max(0, u.Min), u.Max)
			if u.Guess != nil {
				sc.Offsets[k] = stat.Mean(s.guessed(u), nil)
			}
			continue
		}

		lo, hi := slices.Min(given[k]), slices.Max(given[k])
		sc.Offsets[k] = lo
		if !isRounding(hi-lo, hi) {
			sc.Offsets[k], sc.Sizes[k] = stat.Mean(given[k], nil), (hi-lo)/2
		}
		sc.AtBound[k] = u.Reaches || min(lo-u.Min, u.Max-hi) <= nearBound*(hi-lo)
	}
}

func (s *survey) guessed(u problem.Unknown) []float64 {
	return s.valuesOf(u.Guess, s.points[0], nil)
}

// surveyForcing returns the size of an equation's residual when the unknowns
// sit at their offsets, and raises the wave numbers to those of that forcing.
func (s *survey) surveyForcing(e *surveyed, sc *Scales) float64 {
	forcing := s.g.Substitute(e.residual, expr.Field, func(leaf *expr.Node) *expr.Node { return s.g.Const(sc.atOffsets(leaf, 0)) })
	formulas, axes := []*expr.Node{forcing}, []int{}
	place := s.placeOf(e)
	for _, leaf := range expr.Leaves(expr.Axis, forcing) {
		if !isPinned(place, leaf.Index) && s.Axes[leaf.Index].Role != problem.Parameter {
			slope := s.g.Derivative(forcing, leaf.Index)
			formulas, axes = append(formulas, slope, s.g.Derivative(slope, leaf.Index)), append(axes, leaf.Index)
		}
	}
	values := s.values(formulas, s.pointsOf(e), nil)
	size := rms(values[0], 0)
	// A forcing that is only rounding, as sin(pi*x) at x = 1, says nothing about waves.
	const rounding = 1e-10

	sensitivity := 0.0
	for i, slope := range s.sensitivities(e, *sc) {
		sensitivity += slope * sc.of(e.leaves[i])
	}
	if variation := rms(values[0], stat.Mean(values[0], nil)); variation > rounding*max(size, sensitivity) {
		for i, axis := range axes {
			slopes := values[2*i+1]
			slope := rms(slopes, 0)
			if slope == 0 {
				continue
			}
			wave := min(slope/variation, rms(values[2*i+2], 0)/slope)
			sc.Waves[axis] = max(sc.Waves[axis], wave)
			if typicalSize(slopes) > spreadOut*slope {
				sc.Oscillations[axis] = max(sc.Oscillations[axis], wave)
			}
		}
	}
	// A source in a small material, or a flux through a small face, acts by its total, and not by its height.
	const concentration = 8
	return size / max(1, e.sparsity/concentration)
}

// responses returns, for each unknown of an equation, how much the residual changes with a typical wave of amplitude 1.
func (s *survey) responses(e *surveyed, sc Scales) map[int]float64 {
	responses := map[int]float64{}
	for i, slope := range s.sensitivities(e, sc) {
		if slope > 0 {
			responses[e.leaves[i].Index] += slope * sc.gain(e.leaves[i].Order)
		}
	}
	return responses
}

// scaleFromForcing makes each unknown large enough to answer the forcing of the equations that it leads.
// One without a size yet gets at least the smallest at which it could answer an equation that may be its own.
func (s *survey) scaleFromForcing(sc *Scales, forcing []float64) {
	sizes, shared := slices.Clone(sc.Sizes), make([]float64, len(sc.Sizes))
	leads := map[int]bool{}
	for _, e := range s.interior() {
		leads[e.leader()] = true
	}
	for i, e := range s.equations {
		responses, answered := s.responses(e, *sc), 0.0
		for k, response := range responses {
			answered = max(answered, response*sc.Sizes[k])
		}
		if answered > forcing[i] {
			continue
		}
		leader := e.leader()
		for k, response := range responses {
			size := forcing[i] / response
			if isRounding(size, sc.Offsets[k]) {
				continue
			}
			if len(responses) == 1 || k == leader {
				sizes[k] = max(sizes[k], size)
			} else if sc.Sizes[k] == 0 && (leader < 0 || !leads[k]) {
				shared[k] = min(cmp.Or(shared[k], size), size)
			}
		}
	}
	for k := range sizes {
		sc.Sizes[k] = max(sizes[k], shared[k])
	}
}

// leader returns the only unknown that has derivatives in an equation, or -1.
func (e *surveyed) leader() int {
	leader := -1
	for _, leaf := range e.leaves {
		if leaf.Order == "" || leaf.Index == leader {
			continue
		}
		if leader >= 0 {
			return -1
		}
		leader = leaf.Index
	}
	return leader
}

// scaleFromBalance sizes the unknowns that nothing forces so that their terms
// match those of the others. It reports whether it sized any.
func (s *survey) scaleFromBalance(sc *Scales) bool {
	least, most := map[int]float64{}, map[int]float64{}
	for _, e := range s.equations {
		responses, known := s.responses(e, *sc), 0.0
		for k, response := range responses {
			known = max(known, response*sc.Sizes[k])
		}
		for k, response := range responses {
			if size := known / response; sc.Sizes[k] == 0 && size > 0 {
				if most[k] == 0 {
					least[k] = size
				}
				least[k], most[k] = min(least[k], size), max(most[k], size)
			}
		}
	}
	for k := range most {
		sc.Sizes[k] = math.Sqrt(least[k]) * math.Sqrt(most[k])
	}
	return len(most) > 0
}

// residualSize returns how large an equation's residual is for an error of the size of the solution.
func (s *survey) residualSize(e *surveyed, sc Scales) float64 {
	if e.source.Size > 0 {
		return e.source.Size
	}
	size := 0.0
	for i, slope := range s.sensitivities(e, sc) {
		size += slope * sc.of(e.leaves[i])
	}
	if size > 0 && num.Finite(size) {
		return size
	}
	return 1
}
