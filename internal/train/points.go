package train

import (
	"math"
	"slices"

	"github.com/gridless-pde/gridless/internal/compile"
	"github.com/gridless-pde/gridless/internal/engine"
	"github.com/gridless-pde/gridless/internal/plan"
	"github.com/gridless-pde/gridless/internal/sample"
	"github.com/gridless-pde/gridless/internal/tune"
)

// sampler draws each term's points. A point is its coordinates and then the
// root of its weight; a term's weights add up to 1, and undo any bias of the draw.
type sampler struct {
	terms []termSampler
	// scout evaluates the terms' signs on the candidates of an adaptive draw.
	scout   engine.System
	signs   []float64
	refiner sample.Refiner
	stride  int
}

type termSampler struct {
	plan.Term
	region              *sample.Region
	cloud               sample.Cloud
	candidates, density []float64
	inside              []bool
}

func newSampler(f *plan.Formulation, final []float64) *sampler {
	s := &sampler{stride: len(f.Axes) + 1}
	for _, term := range f.Terms {
		s.terms = append(s.terms, termSampler{Term: term, region: sample.NewRegion(f.Axes, term.Place, final)})
	}
	return s
}

func resized[T any](slice []T, n int) []T { return slices.Grow(slice[:0], n)[:n] }

// drawEvenly replaces the points by uniform or Sobol ones.
func (s *sampler) drawEvenly(points [][]float64, key sample.Key, sobol bool) {
	for i := range s.terms {
		term, dimension := &s.terms[i], s.terms[i].region.Dimension()
		drawn, count := resized(points[i], term.Points*s.stride), 0
		root := 1 / math.Sqrt(float64(term.Points))
		term.cloud.Resize(dimension, term.Points)
		for round := 0; count < term.Points; round++ {
			if key := key.Child(i).Child(round); sobol {
				key.Sobol(term.cloud.Units, dimension)
			} else {
				key.Fill(term.cloud.Units)
			}
			for p := 0; p < term.Points && count < term.Points; p++ {
				if point := drawn[count*s.stride:][:s.stride]; term.region.Map(point, term.cloud.Unit(p)) {
					point[s.stride-1] = root
					count++
				}
			}
		}
		points[i] = drawn
	}
}

// drawAdaptively replaces the points by ones that gather where the residual is
// large or the solution steep, about plenty times as many as planned. It
// returns the loss on all the candidates that it chose from.
func (s *sampler) drawAdaptively(t *trainer, plenty int, key sample.Key) float64 {
	candidatesPerPoint := int(tune.Get("POOL", 4))
	if s.scout == nil {
		var programs []*compile.Program
		for _, term := range s.terms {
			programs = append(programs, compile.Forward(t.formulation.Ansatz, term.Signs))
		}
		s.scout = t.exact.NewSystem(len(t.Weights), programs...)
	}
	for i := range s.terms {
		s.terms[i].propose(&t.Cells[i], plenty*candidatesPerPoint, s.stride, key.Child(i))
		s.scout.Bind(i, s.terms[i].candidates, s.stride)
	}
	s.signs = resized(s.signs, s.scout.Len())
	s.scout.Residuals(t.Weights, s.signs)

	loss, signs := 0.0, s.signs
	for i := range s.terms {
		term := &s.terms[i]
		size := len(term.Signs) * len(term.inside)
		loss += term.weigh(signs[:size])
		signs = signs[size:]
		t.Points[i] = term.pick(t.Points[i][:0], plenty*term.Points, s.stride, key.Child(i).Child(-1))
		s.refiner.Refine(&t.Cells[i], &term.cloud, term.density)
	}
	return loss
}

// propose draws candidates, more of them until some lie in the place.
func (s *termSampler) propose(cells *sample.Cells, perPoint, stride int, key sample.Key) {
	count := perPoint * s.Points
	if s.region.Dimension() == 0 {
		count = 1
	}
	for ; ; count *= 4 {
		cells.Draw(&s.cloud, s.region.Dimension(), count, key)
		n := len(s.cloud.Volumes)
		s.candidates, s.density, s.inside = resized(s.candidates, n*stride), resized(s.density, n), resized(s.inside, n)
		for p := range s.inside {
			s.inside[p] = s.region.Map(s.candidates[p*stride:], s.cloud.Unit(p))
		}
		if slices.Contains(s.inside, true) {
			return
		}
	}
}

// weigh sets the candidates' density to a mixture of a uniform part and each of
// the signs, and returns the mean of the first sign, which is the term's loss.
func (s *termSampler) weigh(signs []float64) (loss float64) {
	// Each sign counts by its root, which spreads points over a feature, and by itself, which resolves its core.
	shares := [...][2]float64{{tune.Get("R1", 0.6), tune.Get("R2", 0.3)}, {tune.Get("G1", 0.4), tune.Get("G2", 0.2)}, {tune.Get("F1", 0.3), tune.Get("F2", 0.3)}}
	const outside = 1e-3
	n, volume := len(s.inside), 0.0
	for p, inside := range s.inside {
		if s.density[p] = outside; inside {
			s.density[p] = 1
			volume += s.cloud.Volumes[p]
		}
	}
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

// pick appends about count of the candidates to points.
func (s *termSampler) pick(points []float64, count, stride int, key sample.Key) []float64 {
	points = slices.Grow(points, (count+1)*stride)
	total := 0.0
 alpha := tune.Get("ALPHA", 0)
	for round := 0; total == 0; round++ {
		s.cloud.Thin(s.density, count, key.Child(round), func(p int, volume float64) {
			if s.inside[p] {
				if alpha != 0 {
 volume *= math.Pow(s.density[p], alpha)
}
				points = append(append(points, s.candidates[p*stride:][:stride-1]...), volume)
				total += volume
			}
		})
	}
	for at := stride - 1; at < len(points); at += stride {
		points[at] = math.Sqrt(points[at] / total)
	}
	return points
}
