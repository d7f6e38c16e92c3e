package kernel

import (
	"fmt"
	"testing"
)

// eachBenchmark runs a benchmark for every instruction set, precision and size.
func eachBenchmark(b *testing.B, sizes []int, single, double func(b *testing.B, isa ISA, n int)) {
	for _, isa := range Supported() {
		for _, n := range sizes {
			if single != nil {
				b.Run(fmt.Sprintf("%s/float32/%d", isa, n), func(b *testing.B) { single(b, isa, n) })
			}
			b.Run(fmt.Sprintf("%s/float64/%d", isa, n), func(b *testing.B) { double(b, isa, n) })
		}
	}
}

func measure(b *testing.B, flops int, f func()) {
	for b.Loop() {
		f()
	}
	b.ReportMetric(float64(flops)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
}

var (
	layerWidths = []int{20, 32, 64, 128}
	matrixSizes = []int{300, 1000, 2000, 4000}
)

func BenchmarkProduct(b *testing.B) {
	eachBenchmark(b, layerWidths, benchmarkProduct[float32], benchmarkProduct[float64])
}

func benchmarkProduct[T Float](b *testing.B, isa ISA, n int) {
	s, size := For[T](isa), n*Lanes[T]()
	dst, src, w := Aligned[T](size), randomize(seeded(), Aligned[T](size)), randomize(seeded(), Aligned[T](n*n))
	measure(b, 2*n*size, func() { s.Product(dst, w, n, 1, src, n, n, nil, false) })
}

func BenchmarkCorrelate(b *testing.B) {
	eachBenchmark(b, layerWidths, benchmarkCorrelate[float32], benchmarkCorrelate[float64])
}

func benchmarkCorrelate[T Float](b *testing.B, isa ISA, n int) {
	s, size := For[T](isa), n*Lanes[T]()
	dst, arena := Aligned[T](n*n), randomize(seeded(), Aligned[T](8*size))
	left, right := []int{0, size, 2 * size, 3 * size}, []int{4 * size, 5 * size, 6 * size, 7 * size}
	measure(b, 2*n*size*len(left), func() { s.Correlate(dst, n, arena, left, right, n, n) })
}

func BenchmarkFormula(b *testing.B) {
	for _, op := range []Op{Mul, MulMulAdd, Exp, Log, Sin, Tanh} {
		b.Run(opNames[op], func(b *testing.B) {
			eachBenchmark(b, []int{1, 32}, benchmarkFormula[float32](op), benchmarkFormula[float64](op))
		})
	}
}

func benchmarkFormula[T Float](op Op) func(*testing.B, ISA, int) {
	return func(b *testing.B, isa ISA, rows int) {
		const length = 16
		size := rows * Lanes[T]()
		code := make([]Instruction, length)
		for i := range code {
			code[i] = Instruction{Op: op, Dst: Operand{Tensor, size}, Args: make([]Operand, arity[op]), Alpha: 1}
		}
		f, arena := For[T](isa).Compile(code, rows), randomize(seeded(), Aligned[T](2*size))
		for b.Loop() {
			f.Run(arena)
		}
		b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*length*rows), "ns/row")
	}
}

func BenchmarkAddGram(b *testing.B) {
	eachBenchmark(b, matrixSizes, benchmarkAddGram[float32], benchmarkAddGram[float64])
}

func benchmarkAddGram[T Float](b *testing.B, isa ISA, n int) {
	p, m := normalPanel[T](n, isa), NewSymmetric(n, isa, newTeam(b, 0))
	m.Zero()
	measure(b, n*(n+1)*p.Tiles()*Lanes[T](), func() { p.AddGram(m, p.Tiles()) })
}

// factored returns a matrix that has been factored with a shift of ones.
func factored(b *testing.B, isa ISA, n int) *Symmetric {
	m := NewSymmetric(n, isa, newTeam(b, 0))
	normalPanel[float64](n, isa).AddGram(m, 1)
	if !m.Factor(filled(n, 1)) {
		b.Fatal("not positive definite")
	}
	return m
}

func BenchmarkFactor(b *testing.B) {
	eachBenchmark(b, matrixSizes, nil, func(b *testing.B, isa ISA, n int) {
		m, shift := factored(b, isa, n), filled(n, 1)
		measure(b, n*n*n/3, func() { m.Factor(shift) })
	})
}

func BenchmarkSolve(b *testing.B) {
	eachBenchmark(b, matrixSizes, nil, func(b *testing.B, isa ISA, n int) {
		m, x := factored(b, isa, n), make([]float64, n)
		measure(b, 2*n*n, func() { fill(x, 1); m.Solve(x) })
	})
}
