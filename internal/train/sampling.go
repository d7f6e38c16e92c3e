package train

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
)

func isAdaptive(term plan.Term) bool { return term.Sampling.IsAdaptive() }
func isUniform(term plan.Term) bool  { return term.Sampling.Method == problem.Uniform }

// redraw replaces each term's points as the problem asks. It returns the loss on the candidates if all terms are adaptive, or else NaN.
func (t *trainer) redraw() float64 {
	loss, terms := math.NaN(), t.formulation.Terms
	if slices.ContainsFunc(terms, isAdaptive) {
		loss = t.drawAdaptively(false)
	}
	if isGiven := func(term plan.Term) bool { return !isAdaptive(term) }; slices.ContainsFunc(terms, isGiven) {
		loss = math.NaN()
		t.drawAsGiven(isGiven)
	}
	t.drawData()
	t.bind(t.system)
	t.bindData(t.system)
	return loss
}

// refresh replaces the points that are due after so many steps of a first-order method.
func (t *trainer) refresh(steps int) {
	if steps%firstOrderLifetime == 0 {
		t.redraw()
	} else if slices.ContainsFunc(t.formulation.Terms, isUniform) {
		t.drawAsGiven(isUniform)
		t.bind(t.system)
	}
}

// isDrawDue reports whether the step after the given number needs new points, if they last for some steps.
func (t *trainer) isDrawDue(steps, lifetime int) bool {
	return steps%lifetime == 0 || slices.ContainsFunc(t.formulation.Terms, isUniform)
}

// drawAsGiven replaces the points of some terms whose sampling does not depend on the solution.
func (t *trainer) drawAsGiven(chosen func(plan.Term) bool) {
	key := t.nextDraw()
	for i := range t.Points {
		switch term := &t.sampler.terms[i]; {
		case !chosen(term.Term):
		case term.asked != nil:
			t.Points[i] = term.drawFromDensity(t.Points[i], key.Child(i))
		case isUniform(term.Term) && term.region.IsBox():
			t.Points[i] = term.drawInBox(t.Points[i], key.Child(i), t.workers)
		default:
			t.Points[i] = term.drawEvenly(t.Points[i], key.Child(i), !isUniform(term.Term))
		}
	}
}

// drawFromDensity falls back on Sobol points where the density is 0 throughout, as it can be in one window of time.
func (s *termSampler) drawFromDensity(points []float64, key sample.Key) []float64 {
	points = points[:0]
	if !s.asked.Draw(key, s.Points, func(point []float64, weight float64) {
		points = append(append(append(points, point...), math.Sqrt(weight)), s.region.Normal[:s.Normals]...)
	}) {
		return s.drawEvenly(points, key, true)
	}
	return points
}
