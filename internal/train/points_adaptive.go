package train

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/num"
	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/sample"
)

// drawAdaptively replaces the points by ones that gather where the residual is
// large or the solution steep, and more of them for judging. It
// returns the loss on all the candidates that it chose from.
func (t *trainer) drawAdaptively(judging bool) float64 {
	s, key := t.sampler, t.nextDraw()
	if s.scout == nil {
		var programs []*compile.Program
		for i, term := range s.terms {
			s.terms[i].fronts = t.newFrontFinder(&s.terms[i])
			programs = append(programs, compile.Forward(t.formulation.Ansatz, term.Signs))
		}
		s.scout = t.exact.NewSystem(len(t.Weights), programs...)
	}
	count := func(term *termSampler) int {
		if judging {
			return term.JudgingPoints
		}
		return term.Points
	}
	for i := range s.terms {
		term := &s.terms[i]
		term.propose(&t.Cells[i], count(term), key.Child(i), judging)
		s.scout.Bind(i, term.candidates, term.stride)
	}
	s.signs = num.Resized(s.signs, s.scout.Len())
	s.scout.Residuals(t.Weights, s.signs)

	loss, signs := 0.0, s.signs
	for i := range s.terms {
		term := &s.terms[i]
		if term.Relieved {
			term.relieve(signs)
		}
		loss += term.weigh(signs)
		signs = signs[len(term.Signs)*len(term.inside):]
		t.Points[i] = term.pick(t.Points[i], count(term), key.Child(i).Child(-1))
		s.refiner.Refine(&t.Cells[i], &term.cloud, term.density, term.Foci)
	}
	return loss
}

// propose draws candidates for some points, and more until some lie in the place: of a shape, as many as the points.
func (s *termSampler) propose(cells *sample.Cells, count int, key sample.Key, judging bool) {
	const mostRounds = 4
	wanted := 1
	if s.region.Dimension() > 0 {
		if s.region.IsShaped() {
			wanted = count
		}
		count *= plan.CandidatesPerPoint
	}
	hits, stretch := 0, 0.0
	for round := 0; hits == 0 || hits < wanted && round < mostRounds; round, count = round+1, 4*count {
		// Beyond two axes, lines are too few to train on, but still show a front that has drifted.
		if s.fronts != nil && (judging || s.region.Dimension() == 2) {
			s.fronts.draw(s, cells, count, key)
		} else {
			cells.Draw(&s.cloud, s.region.Dimension(), count, key)
		}
		n := len(s.cloud.Volumes)
		s.candidates, s.density, s.inside = num.Resized(s.candidates, n*s.stride), num.Resized(s.density, n), num.Resized(s.inside, n)
		hits, stretch = 0, 0
		for p := range s.inside {
			if s.inside[p] = s.place(s.candidates[p*s.stride:], s.cloud.Unit(p)); s.inside[p] {
				s.cloud.Volumes[p] *= s.region.Stretch
				hits, stretch = hits+1, stretch+s.region.Stretch
			}
		}
	}
	// Volumes follow the true measure, and on average stay those in the cube.
	for p, inside := range s.inside {
		if inside {
			s.cloud.Volumes[p] *= float64(hits) / stretch
		}
	}
	s.fillTargets(s.candidates)
}

// relieve gives each candidate its relief, and applies that to its squared residual.
func (s *termSampler) relieve(signs []float64) {
	for p, squaredSlope := range signs[len(s.inside):][:len(s.inside)] {
		relief := plan.Relief(squaredSlope)
		s.candidates[p*s.stride+s.axes+1] = relief
		signs[p] *= relief * relief
	}
}

// weigh sets the candidates' density to a mixture of a uniform part and each of
// the signs, and returns the mean of the first sign, which is the term's loss.
func (s *termSampler) weigh(signs []float64) (loss float64) {
	// Each sign counts by its root, which spreads points over a feature, and by itself, which resolves its core.
	shares := [...][2]float64{{0.6, 0.3}, {0.4, 0.2}, {0.3, 0.3}}
	if s.Relieved { // a thin front drifts wherever it has few points, and above all where it starts
		shares[1], shares[2] = [2]float64{2, 0.7}, [2]float64{1.5, 1}
	}
	const outside = 1e-3
	n, volume := len(s.inside), 0.0
	for p, inside := range s.inside {
		if s.density[p] = outside; inside {
			s.density[p] = 1
			volume += s.cloud.Volumes[p]
		}
	}
	s.steepest = math.Sqrt(slices.Max(signs[n : 2*n]))
	for k, share := range shares {
		sign := signs[k*n:][:n]
		var mean, meanRoot float64
		for p, inside := range s.inside {
			if inside {
				mean += s.cloud.Volumes[p] * sign[p]
				meanRoot += s.cloud.Volumes[p] * math.Sqrt(sign[p])
			}
		}
		if k == 0 {
			loss = mean / volume
		}
		if !(mean > 1e-200 && mean < math.MaxFloat64) {
			continue
		}
		byRoot, bySelf := share[0]*volume/meanRoot, share[1]*volume/mean
		for p, inside := range s.inside {
			if inside {
				s.density[p] += byRoot*math.Sqrt(sign[p]) + bySelf*sign[p]
			}
		}
	}
	return loss
}

// pick returns about count of the candidates, in the memory of the old points.
func (s *termSampler) pick(points []float64, count int, key sample.Key) []float64 {
	points = num.Resized(points, (count+1)*s.stride)[:0]
	total := 0.0
	for round := 0; total == 0; round++ {
		s.cloud.Thin(s.density, count, key.Child(round), func(p int, volume float64) {
			if s.inside[p] {
				points = append(points, s.candidates[p*s.stride:][:s.stride]...)
				points[len(points)-s.stride+s.axes] = volume
				total += volume
			}
		})
	}
	for at := s.axes; at < len(points); at += s.stride {
		points[at] = math.Sqrt(points[at] / total)
	}
	return points
}
