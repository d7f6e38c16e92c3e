package svcca

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

const points = 200

func random(rng *rand.Rand, rows, columns int) *mat.Dense {
	m := mat.NewDense(rows, columns, nil)
	m.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, m)
	return m
}

// mixed returns the functions times a matrix, each with a constant added.
func mixed(values, by mat.Matrix) *mat.Dense {
	var m mat.Dense
	m.Mul(values, by)
	m.Apply(func(_, j int, value float64) float64 { return value + float64(3*j) }, &m)
	return &m
}

// related returns two sets that share a part, and whose functions differ much in size.
func related(rng *rand.Rand) (a, b *mat.Dense) {
	a, b = random(rng, points, 6), random(rng, points, 4)
	b.Add(b, mixed(a, random(rng, 6, 4)))
	a.Apply(func(_, j int, value float64) float64 { return value * math.Pow(0.4, float64(j)) }, a)
	return a, b
}

func TestInvariances(t *testing.T) {
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 0))
		a, b := related(rng)
		var qr mat.QR
		var rotation mat.Dense
		qr.Factorize(random(rng, 6, 6))
		qr.QTo(&rotation)
		rotation.Scale(-7, &rotation)
		// Cutting is blind to rotations, scale and shifts; without it, any invertible mixture is the same.
		for share, by := range map[float64]mat.Matrix{0.99: &rotation, 1: random(rng, 6, 6)} {
			first, second, changed := Leading(a, share), Leading(b, share), Leading(mixed(a, by), share)
			want := Correlations(first, second)
			if !floats.EqualApprox(Correlations(changed, second), want, 1e-9) || !floats.EqualApprox(Correlations(second, first), want, 1e-12) {
				t.Errorf("seed %d, share %g: %v becomes %v", seed, share, want, Correlations(changed, second))
			}
			if self := Similarity(first, changed); math.Abs(self-1) > 1e-9 || (first.Count() == 6) != (share == 1) {
				t.Errorf("seed %d, share %g: %d directions are %g like their mixture", seed, share, first.Count(), self)
			}
		}
	}
}

// Gonum finds principal components and canonical correlations by other routes.
func TestAgreesWithGonum(t *testing.T) {
	const share = 0.95
	components := func(values *mat.Dense) *mat.Dense {
		var pc stat.PC
		var vectors, scores mat.Dense
		pc.PrincipalComponents(values, nil)
		pc.VectorsTo(&vectors)
		variances, count := pc.VarsTo(nil), 1
		for floats.Sum(variances[:count]) < share*floats.Sum(variances) {
			count++
		}
		scores.Mul(values, vectors.Slice(0, len(variances), 0, count))
		return &scores
	}
	for seed := range uint64(20) {
		a, b := related(rand.New(rand.NewPCG(seed, 1)))
		var cc stat.CC
		if err := cc.CanonicalCorrelations(components(b), components(a), nil); err != nil {
			t.Fatal(err)
		}
		if got, want := Correlations(Leading(a, share), Leading(b, share)), cc.CorrsTo(nil); !floats.EqualApprox(got, want, 1e-9) {
			t.Errorf("seed %d: %v, want %v", seed, got, want)
		}
	}
}

func TestKnownAngles(t *testing.T) {
	waves := func(functions ...func(x float64) float64) Directions {
		m := mat.NewDense(points, len(functions), nil)
		m.Apply(func(i, j int, _ float64) float64 { return functions[j](2 * math.Pi * float64(i) / points) }, m)
		return Leading(m, 1)
	}
	tilted := func(x float64) float64 { return 3*math.Cos(x) + 4*math.Cos(2*x) }
	constant := func(float64) float64 { return 0.1 }
	if got := Correlations(waves(math.Sin, math.Cos, math.Sin, constant), waves(tilted, math.Sin)); !floats.EqualApprox(got, []float64{1, 0.6}, 1e-12) {
		t.Errorf("the cosines are %v", got)
	}
	if flat := waves(constant); flat.Count() != 0 || Similarity(flat, waves(math.Sin)) != 0 {
		t.Errorf("a constant has %d directions", flat.Count())
	}
}
