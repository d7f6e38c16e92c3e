package plan

import (
	"maps"
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/expr"
	"github.com/gridless-pde/gridless/internal/geometry"
	"github.com/gridless-pde/gridless/internal/problem"
)

// lineWalls makes a lining for each unknown that can have one, and returns the conditions on walls that they leave out.
func (pl *Plan) lineWalls(s *survey) (refusals []refusal) {
	pl.linings = map[int]*lining{}
	defer pl.lineEllipse(s)
	if !pl.exact || problem.BodyOf(s.Axes) == nil {
		return nil
	}
	asked := s.Train.Conditions == "exact" || s.Train.Conditions == "learned"
	for k, u := range s.Unknowns {
		var l *lining
		var refused []refusal
		if asked {
			l, refused = pl.line(s, k)
		} else {
			l = pl.lineIfItHelps(s, k)
		}
		if l != nil && (u.Form != nil || isBounded(u) && !pl.Start.Scales.AtBound[k]) {
			l, refused = nil, []refusal{{s.surveyedOf(slices.Concat(l.held, l.learned)[0]), takenByForm(u)}}
		}
		refusals = append(refusals, refused...)
		if l != nil || asked && refused != nil {
			pl.linings[k] = l
		}
	}
	return refusals
}

// mayUnline reports whether all linings are there only because they tend to help.
func (pl *Plan) mayUnline() bool {
	return all(slices.Collect(maps.Values(pl.linings)), func(l *lining) bool { return l != nil && l.optional })
}

// isStuckOnWalls reports whether a residual of the network's fields exceeds a limit, whatever they are, where a side meets a lined wall.
func (f *formulator) isStuckOnWalls(residual *expr.Node, side problem.Bound, limit float64) bool {
	s := f.survey
	if len(f.linings) == 0 || s.Axes[side.Axis].Shape != "" {
		return false
	}
	onSide := []*expr.Node{s.onSide(residual, side)}
	for e := range f.built {
		sizeWith := func(field float64) float64 {
			return rms(s.values(onSide, s.points[e.term], func(*expr.Node, int) float64 { return field })[0], 0)
		}
		if s.isOnWall(e) && sizeWith(0) > limit && math.Abs(sizeWith(1)-sizeWith(0)) < limit {
			return true
		}
	}
	return false
}

func (s *survey) surveyedOf(source *problem.Equation) *surveyed {
	return s.equations[slices.IndexFunc(s.equations, func(e *surveyed) bool { return e.source == source })]
}

// linedForm returns an unknown's trial form on the domain's shape, which also holds conditions on the sides of the other axes.
func (f *formulator) linedForm(unknown int, l *lining, sides []sideValue, sc Scales) (trialForm, *refusal) {
	s, g := f.survey, f.g
	data, gate := f.start(unknown), g.Const(1)
	if l.gate != nil {
		start := data
		data, gate = f.own(l.data), g.Mul(f.own(l.gate), f.wedgeRelief(l))
		if s.Unknowns[unknown].Guess != nil {
			data = g.Add(data, g.Mul(gate, g.Sub(start, data)))
		}
	}
	sloped := func(plain *expr.Node) *expr.Node {
		whole := plain
		for _, slope := range l.slopes {
			whole = g.Sub(whole, f.withUnknown(g.Mul(f.own(slope.factor), f.own(slope.residual)), plain))
		}
		return whole
	}
	form, refused := s.buildIn(sides, sloped(data), sc)
	if refused != nil {
		return form, refused
	}
	ofSides := g.Sub(form.data, sloped(data))
	form.gate = g.Mul(form.gate, gate)
	form.finish = func(gated *expr.Node) *expr.Node { return g.Add(ofSides, sloped(g.Add(data, gated))) }
	for _, source := range l.held {
		form.built = append(form.built, s.surveyedOf(source))
	}
	return form, f.verify(unknown, form, sc)
}

// withUnknown puts a formula in place of the one unknown of another.
func (f *formulator) withUnknown(n, unknown *expr.Node) *expr.Node {
	return f.g.Substitute(n, expr.Field, func(leaf *expr.Node) *expr.Node { return f.g.Derivatives(unknown, leaf.Order) })
}

// verify tries a form with some function in place of the network, and refuses the first condition that it misses.
func (f *formulator) verify(unknown int, form trialForm, sc Scales) *refusal {
	const rounding = 1e-10
	s, g, phase := f.survey, f.g, f.g.Const(1)
	for a, axis := range s.Axes {
		phase = g.Add(phase, g.Scale(surveyKey.Signed(a)/halfLength(axis), g.Axis(a)))
	}
	trial := form.finish(g.Scale(sc.Sizes[unknown], g.Mul(form.gate, g.Call("sin", phase))))
	for _, e := range form.built {
		size := s.residualSize(e, sc) * (1 + max(sc.Offsets[unknown], -sc.Offsets[unknown])/sc.Sizes[unknown])
		if defects := s.valuesOf(f.withUnknown(e.residual, trial), s.points[e.term], nil); len(defects) < len(s.points[e.term]) ||
			rms(defects, 0) > rounding*size {
			return &refusal{e, "it disagrees with another condition where they meet"}
		}
	}
	return nil
}

// seams returns the pairs of distances at whose common zeros a lining has no limit.
func (f *formulator) seams() (seams [][2]*expr.Node) {
	for k := range f.Problem.Unknowns {
		if l := f.linings[k]; l != nil {
			for _, pair := range l.seams {
				if own := [2]*expr.Node{f.own(pair[0]), f.own(pair[1])}; !slices.Contains(seams, own) {
					seams = append(seams, own)
				}
			}
		}
	}
	return seams
}

// seamFeatures stand for the angle around each seam, so that the network can make up for what the lining does there.
func (f *formulator) seamFeatures() (features []*expr.Node) {
	for _, seam := range f.seams() {
		if f.mayAddFeatures() && len(features) < mostWedges {
			share := geometry.Share(f.g, seam[0], seam[1], problem.BodyOf(f.Axes).Bounds().Size())
			features = append(features, f.g.Sub(f.g.Scale(2, share), f.g.Const(1)))
		}
	}
	return features
}

// seamWeight keeps the residual square integrable near a seam, where it goes as the inverse of the distance.
func (f *formulator) seamWeight() *expr.Node {
	g := f.g
	var nearest *expr.Node
	for _, seam := range f.seams() {
		sum := g.Add(seam[0], seam[1])
		switch {
		case slices.ContainsFunc(f.wedges, func(w wedge) bool { return w.jumps && f.isZeroAt(sum, w) }): // whose own weight is as strong as may be
		case nearest == nil:
			nearest = sum
		default:
			nearest = g.Call("min", nearest, sum)
		}
	}
	if nearest == nil || !f.adapts() {
		return g.Const(1)
	}
	return g.Call("sqrt", g.Call("tanh", g.Scale(8/problem.BodyOf(f.Axes).Bounds().Size(), nearest)))
}

func (f *formulator) isZeroAt(length *expr.Node, w wedge) bool {
	s := f.survey
	return s.sizeOf(s.atCorner(length, w.axes, w.At), s.points[0][:1], nil) < 1e-6*f.reach(w)
}

// learnedPlaces names the terms with a condition that small networks nearly meet.
func (pl *Plan) learnedPlaces() (names []string) {
	for _, term := range pl.Problem.Terms {
		for i := range term.Equations {
			for _, l := range pl.linings {
				if l != nil && slices.Contains(l.learned, &term.Equations[i]) && !slices.Contains(names, term.Name) {
					names = append(names, term.Name)
				}
			}
		}
	}
	return names
}

// checkLearned refuses conditions: learned if it leaves out a value on the domain's shape, or finds none.
func (pl *Plan) checkLearned(refusals []refusal) (mistakes problem.Mistakes) {
	const remedy = "use conditions: auto"
	p := pl.Problem
	if p.Train.Conditions != "learned" {
		return nil
	}
	for _, r := range refusals {
		if !r.equation.residual.HasDerivative() {
			mistakes = append(mistakes, p.MistakeAt(r.equation.source.Position, "this condition cannot be learned: "+r.cause, remedy))
		}
	}
	if mistakes == nil && pl.learnedPlaces() == nil {
		return problem.Mistakes{p.MistakeAt(p.Train.Keys["conditions"],
			"small networks learn values on a shape that is no plain box, and there are none", remedy)}
	}
	return mistakes
}
