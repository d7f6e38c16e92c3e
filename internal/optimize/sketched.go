package optimize

import (
	"math"
	"math/rand/v2"

	"github.com/gridless-pde/gridless/internal/engine"
)

// sketched solves exactly within a random subspace, spanned by the columns of a
// count sketch (Clarkson and Woodruff, STOC 2013). The columns are orthonormal,
// so the damping means the same as in the other forms.
type sketched struct {
	refined
	sketch engine.Sketch
	random keyedRandom
	free   []int // the weights that may move, or nil for all

	reduced []float64
}

// NewSketched returns the form that looks along size random directions, or all
// if there are fewer weights. Each Linearize draws new ones from the seed that key returns.
func NewSketched(e engine.Engine, system engine.System, weights, size int, key func() uint64) Form {
	size = min(size, weights)
	s := &sketched{
		refined: refined{damped: newDamped(e, size)}, random: newKeyedRandom(key), reduced: make([]float64, size),
		sketch: engine.Sketch{Size: size, Buckets: make([]int32, weights), Factors: make([]float64, weights)},
	}
	s.by = &s.sketch
	s.conjugate = newConjugate(system, weights, func(vector []float64) {
		s.matrix.Solve(s.reduce(vector))
		s.expand(vector)
	})
	return s
}

// SketchedBytes returns about the memory that the result of NewSketched needs, with what the engine holds for it.
func SketchedBytes(weights, size int) int64 {
	const bytesPerWeight = 4 + 8*(conjugateVectors+2)
	return normalBytes(min(size, weights)) + bytesPerWeight*int64(weights)
}

func (s *sketched) Linearize(weights []float64) float64 {
	if s.weights = weights; s.free == nil {
		s.deal(len(weights))
	} else {
		s.dealFree()
	}
	s.system.SketchedNormal(weights, &s.sketch, s.matrix)
	return s.size()
}

// deal shuffles the first so many weights into buckets of equal size, which leaves none empty.
func (s *sketched) deal(count int) {
	s.random.reseed()
	buckets, size := s.sketch.Buckets[:count], s.sketch.Size
	for i := range buckets {
		j := s.random.IntN(i + 1)
		buckets[i] = buckets[j]
		buckets[j] = int32(i % size)
	}
	each, larger := len(buckets)/size, len(buckets)%size
	usual, smaller := 1/math.Sqrt(float64(each)), 1/math.Sqrt(float64(each+1))
	for i, bucket := range buckets {
		factor := usual
		if int(bucket) < larger {
			factor = smaller
		}
		s.sketch.Factors[i] = factor * s.random.sign()
	}
}

// reduce finds a vector's coordinates along the directions.
func (s *sketched) reduce(vector []float64) []float64 {
	clear(s.reduced)
	for i, bucket := range s.sketch.Buckets {
		s.reduced[bucket] += s.sketch.Factors[i] * vector[i]
	}
	return s.reduced
}

// expand stores the vector that has those coordinates.
func (s *sketched) expand(vector []float64) {
	for i, bucket := range s.sketch.Buckets {
		vector[i] = s.sketch.Factors[i] * s.reduced[bucket]
	}
}

// keyedRandom is a stream of random numbers that starts anew from each key.
type keyedRandom struct {
	*rand.Rand
	source *rand.PCG
	key    func() uint64
}

func newKeyedRandom(key func() uint64) keyedRandom {
	source := new(rand.PCG)
	return keyedRandom{rand.New(source), source, key}
}

func (r keyedRandom) reseed() { r.source.Seed(r.key(), 0) }

func (r keyedRandom) sign() float64 { return float64(int(r.source.Uint64()&2) - 1) }
