package kernel

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gridless-pde/gridless/internal/team"
)

func newTeam(t testing.TB, threads int) *team.Team {
	workers := team.New(threads)
	t.Cleanup(workers.Close)
	return workers
}

// normalPanel returns a panel of normal deviates.
func normalPanel[T Float](n int, isa ISA) *Panel[T] {
	random, p := seeded(), NewPanel[T](n, isa)
	for i := range p.Tiles() {
		tile := p.Tile(i)
		for at := range tile {
			tile[at] = T(random.NormFloat64())
		}
	}
	return p
}

func dense(m *Symmetric) *mat.SymDense {
	d := mat.NewSymDense(m.n, nil)
	for i := range m.n {
		for j := range i + 1 {
			d.SetSym(i, j, m.At(i, j))
		}
	}
	return d
}

func filled(n int, value float64) []float64 { return slices.Repeat([]float64{value}, n) }

func TestAddGram(t *testing.T) {
	for _, isa := range Supported() {
		t.Run(string(isa)+"/float32", func(t *testing.T) { testAddGram[float32](t, isa) })
		t.Run(string(isa)+"/float64", func(t *testing.T) { testAddGram[float64](t, isa) })
	}
}

func testAddGram[T Float](t *testing.T, isa ISA) {
	random, lanes, workers := seeded(), Lanes[T](), newTeam(t, 3)
	for _, n := range []int{1, 5, 32, 33, 97, 203} {
		p, m := NewPanel[T](n, isa), NewSymmetric(n, isa, workers)
		want := mat.NewSymDense(n, nil)
		for _, tiles := range []int{p.Tiles(), 0, 3} {
			for i := range tiles {
				tile := make([]float64, n*lanes)
				plainConvert(tile, randomize(random, p.Tile(i)))
				want.SymRankK(want, 1, mat.NewDense(n, lanes, tile))
			}
			p.AddGram(m, tiles)
		}
		if !mat.Equal(dense(m), want) {
			t.Errorf("n = %d: the Gram matrix is wrong", n)
		}
		diagonal := guarded[float64](t, random, n)
		m.Diagonal(diagonal)
		for i, got := range diagonal {
			if got != want.At(i, i) {
				t.Fatalf("n = %d: diagonal element %d is %v, want %v", n, i, got, want.At(i, i))
			}
		}
		if m.Zero(); mat.Norm(dense(m), 1) != 0 {
			t.Errorf("n = %d: Zero left something", n)
		}
	}
}

// backwardError solves a system with the last factor, and returns the residual
// relative to the sizes of the matrix and the solution.
func backwardError(t *testing.T, m *Symmetric, shift []float64) float64 {
	x := guarded[float64](t, seeded(), m.n)
	x[0] = 1
	residual := slices.Clone(x)
	m.Solve(x)
	size := 0.0
	for i := range m.n {
		residual[i] -= shift[i] * x[i]
		for j := range m.n {
			residual[i] -= m.At(i, j) * x[j]
		}
		size += m.At(i, i) + math.Abs(shift[i])
	}
	return floats.Norm(residual, 2) / (size * floats.Norm(x, 2))
}

func TestFactorAndSolve(t *testing.T) {
	workers := newTeam(t, 2)
	for _, isa := range Supported() {
		for _, n := range []int{1, 2, 31, 32, 33, 64, 65, 130, 257, 801} {
			m := NewSymmetric(n, isa, workers)
			normalPanel[float64](n, isa).AddGram(m, 2) // singular beyond n = 64
			for _, size := range []float64{1, 1e-8} {
				shift := make([]float64, n)
				for i := range shift {
					shift[i] = size * float64(1+i%3)
				}
				if !m.Factor(shift) {
					t.Fatalf("%s, n = %d, shift %v: not positive definite", isa, n, size)
				}
				if e := backwardError(t, m, shift); !(e < 1e-15) {
					t.Errorf("%s, n = %d, shift %v: backward error %v", isa, n, size, e)
				}
			}
		}
	}
}

// Neighbouring columns of a network's Jacobian are nearly parallel, as powers
// of x are. A factorization that inverts its diagonal blocks fails on these.
func TestFactorIsStable(t *testing.T) {
	const n = 150
	for _, isa := range Supported() {
		p, m := NewPanel[float64](n, isa), NewSymmetric(n, isa, newTeam(t, 1))
		for at := range p.Tile(0) {
			p.Tile(0)[at] = math.Pow(float64(at%side+1)/side, float64(at/side)/8)
		}
		p.AddGram(m, 1)
		if shift := filled(n, 1e-12); !m.Factor(shift) {
			t.Errorf("%s: not positive definite", isa)
		} else if e := backwardError(t, m, shift); !(e < 1e-15) {
			t.Errorf("%s: backward error %v", isa, e)
		}
	}
}

func TestFactorFailsAndRecovers(t *testing.T) {
	const n = 140
	for _, isa := range Supported() {
		p, m := normalPanel[float64](n, isa), NewSymmetric(n, isa, newTeam(t, 2))
		if m.Factor(filled(n, 0)) {
			t.Errorf("%s: factored a matrix of zeros", isa)
		}
		expectPanic(t, "Solve without a factor", func() { m.Solve(filled(n, 1)) })
		for _, at := range []int{0, 70, n - 1} {
			saved := p.Tile(0)[at*side]
			p.Tile(0)[at*side] = math.NaN()
			p.AddGram(m, 1)
			if m.Factor(filled(n, 1)) {
				t.Errorf("%s: factored a matrix with NaN in row %d", isa, at)
			}
			p.Tile(0)[at*side] = saved
			m.Zero()
			p.AddGram(m, 1)
			shift := filled(n, 1)
			for _, shift[at] = range []float64{-1e3, math.NaN(), math.Inf(1)} {
				if m.Factor(shift) {
					t.Errorf("%s: factored with a shift of %v in row %d", isa, shift[at], at)
				}
			}
			if shift[at] = 1; !m.Factor(shift) || !(backwardError(t, m, shift) < 1e-15) {
				t.Errorf("%s: a failure spoiled the next factorization", isa)
			}
		}
	}
}

func TestSameBitsOnAnyTeam(t *testing.T) {
	const n = 790
	isa := Supported()[0]
	single, double := normalPanel[float32](n, isa), normalPanel[float64](n, isa)
	var want []float64
	for _, threads := range []int{1, 2, 5} {
		m, x := NewSymmetric(n, isa, newTeam(t, threads)), filled(n, 1)
		single.AddGram(m, 2)
		double.AddGram(m, 3)
		if !m.Factor(filled(n, 0.1)) {
			t.Fatal("not positive definite")
		}
		if m.Solve(x); want == nil {
			want = x
		}
		expectSame(t, x, want, threads, "threads")
	}
}

func TestNormalEquationsAllocateNothing(t *testing.T) {
	const n = 300
	for _, isa := range Supported() {
		m, x, shift := NewSymmetric(n, isa, newTeam(t, 2)), filled(n, 1), filled(n, 1)
		single, double := normalPanel[float32](n, isa), normalPanel[float64](n, isa)
		expectNoAllocation(t, "Zero", m.Zero)
		expectNoAllocation(t, "AddGram", func() { single.AddGram(m, 1); double.AddGram(m, 1) })
		expectNoAllocation(t, "Factor", func() { m.Factor(shift) })
		expectNoAllocation(t, "Solve", func() { m.Solve(x) })
	}
}
