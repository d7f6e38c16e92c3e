package train

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/problem"
	"github.com/gridless-pde/gridless/internal/sample"
	"github.com/gridless-pde/gridless/internal/team"
)

// sampler holds what drawing points needs. A term's weights add up to 1, and
// undo any bias of the draw, so that losses on different points compare.
type sampler struct {
	terms []termSampler
	// scout evaluates the terms' signs on the candidates of an adaptive draw.
	scout   engine.System
	signs   []float64
	refiner sample.Refiner
}

type termSampler struct {
	plan.Term
	axes, stride        int
	region              *sample.Region
	handover            *handover
	asked               *sample.Density // nil unless the file gives one
	fronts              *frontFinder    // nil unless they grow thin
	cloud               sample.Cloud
	candidates, density []float64
	inside              []bool
	// drawBlock fills a block of drawing from drawKey.
	drawBlock func(worker, block int)
	drawing   []float64
	drawKey   sample.Key
	// steepest is the largest scaled slope of the solution among the last candidates.
	steepest float64
}

func (t *trainer) newSampler() *sampler {
	s, f := &sampler{}, t.formulation
	for _, term := range f.Terms {
		made := termSampler{Term: term, axes: len(f.Axes), stride: f.Stride(term), region: sample.NewRegion(f.Axes, term.Place, t.final)}
		made.region.Grade(term.Gradings)
		if term.Relieved { // whose lines must run straight through a shape
			made.region, made.Foci = made.region.Boxed(f.Axes, term.Foci)
		}
		if len(term.Targets) > 0 {
			made.handover = t.newHandover(term)
		}
		if density := term.Sampling.Density; density != nil {
			made.asked = sample.NewDensity(made.region, density, plan.CandidatesPerPoint*term.Points)
		}
		s.terms = append(s.terms, made)
	}
	return s
}

func (t *trainer) nextDraw() sample.Key {
	t.Draws++
	return t.key(pointStream).Child(t.Draws)
}

// bind hands a system the points of the equations and conditions.
func (t *trainer) bind(system engine.System) {
	for i, points := range t.Points {
		system.Bind(i, points, t.sampler.terms[i].stride)
	}
}

// bindAll also hands it those of the data.
func (t *trainer) bindAll(system engine.System) {
	t.bind(system)
	t.bindData(system)
}

// place maps a point of the unit cube as the region does, and gives it the normal that it must carry.
func (s *termSampler) place(point, unit []float64) bool {
	inside := s.region.Map(point, unit)
	copy(point[s.axes+1:][:s.Normals], s.region.Normal)
	return inside
}

// drawEvenly returns uniform or Sobol points, in the memory of the old ones.
func (s *termSampler) drawEvenly(points []float64, key sample.Key, sobol bool) []float64 {
	dimension, total := s.region.Dimension(), 0.0
	points = num.Resized(points, s.Points*s.stride)
	s.cloud.Units, s.cloud.Dimension = num.Resized(s.cloud.Units, dimension*s.Points), dimension
	for round, count := 0, 0; count < s.Points; round++ {
		if sobol {
			key.Child(round).Sobol(s.cloud.Units, dimension)
		} else {
			key.Child(round).Fill(s.cloud.Units)
		}
		for p := 0; p < s.Points && count < s.Points; p++ {
			if point := points[count*s.stride:]; s.place(point, s.cloud.Unit(p)) {
				point[s.axes], total = s.region.Stretch, total+s.region.Stretch
				count++
			}
		}
	}
	for at, root := s.axes, 1/math.Sqrt(total); at < len(points); at += s.stride {
		points[at] = math.Sqrt(points[at]) * root
	}
	s.fillTargets(points)
	return points
}

// drawInBox is drawEvenly for uniform points in a box. They are drawn every step, so all workers share the job.
func (s *termSampler) drawInBox(points []float64, key sample.Key, workers *team.Team) []float64 {
	const blockNumbers = 1024
	blockPoints := 1 + blockNumbers/s.axes
	if s.drawBlock == nil {
		s.drawBlock = func(_, block int) {
			points := s.drawing[block*blockPoints*s.stride : min(s.Points, (block+1)*blockPoints)*s.stride]
			s.region.Uniform(points, s.stride, s.drawKey.Child(block))
			for at, root := s.axes, 1/math.Sqrt(float64(s.Points)); at < len(points); at += s.stride {
				points[at] = root
			}
		}
	}
	s.drawing, s.drawKey = num.Resized(points, s.Points*s.stride), key
	workers.Run(num.CeilDiv(s.Points, blockPoints), s.drawBlock)
	s.fillTargets(s.drawing)
	return s.drawing
}

func (s *termSampler) fillTargets(points []float64) {
	if s.handover != nil {
		s.handover.fill(points, s.stride, s.axes+1)
	}
}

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
	t.bindAll(t.system)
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
