package kernel

import (
	"math"
	"testing"

	"github.com/gridless-pde/gridless/internal/num"
)

// evaluate applies a function of one argument to each of xs.
func evaluate[T Float](s *Set[T], op Op, xs []float64) []T {
	rows := num.CeilDiv(len(xs), Lanes[T]())
	arena := Aligned[T](rows * Lanes[T]())
	plainConvert(arena, xs)
	s.Compile([]Instruction{{Op: op, Args: []Operand{{}}}}, rows).Run(arena)
	return arena[:len(xs)]
}

// references avoids the corners of package math's assembly, whose Exp overflows
// or underflows a little early and whose Log misreads subnormal numbers.
var references = map[Op]func(float64) float64{
	Exp: func(x float64) float64 {
		if x > 700 {
			return math.Exp(x-16) * math.Exp(16)
		}
		if x < -700 {
			return math.Exp(x+64) * math.Exp(-64)
		}
		return math.Exp(x)
	},
	Log: func(x float64) float64 {
		if x < 1e-300 {
			return math.Log(x*0x1p100) - 100*math.Ln2
		}
		return math.Log(x)
	},
	Sin: math.Sin, Cos: math.Cos, Tanh: math.Tanh,
}

var opNames = map[Op]string{Mul: "Mul", MulMulAdd: "MulMulAdd", Exp: "Exp", Log: "Log", Sin: "Sin", Cos: "Cos", Tanh: "Tanh"}

// errorInUlps measures got against want in units of the last place of T.
// Subnormal float32 results may be flushed to zero.
func errorInUlps[T Float](got T, want float64) float64 {
	if same(got, T(want)) || sizeOf[T]() == 4 && got == 0 && math.Abs(want) < 0x1p-126 {
		return 0
	}
	_, exponent := math.Frexp(want)
	ulp := max(math.Ldexp(epsilon[T](), exponent-1), pick(sizeOf[T]() == 4, 0x1p-149, 0x1p-1074))
	if distance := math.Abs(float64(got)-want) / ulp; want != 0 && !math.IsNaN(distance) {
		return distance
	}
	return math.Inf(1)
}

func TestElementaryFunctions(t *testing.T) { eachSet(t, testElementary, testElementary) }

func testElementary[T Float](t *testing.T, s *Set[T]) {
	const samples, tolerance = 8192, 4.5
	random := seeded()
	var xs []float64
	for _, limit := range []float64{0.01, 0.6, 2, 10, 110, 760, 9e4, 9e11} {
		for range samples {
			xs = append(xs, limit*(2*random.Float64()-1))
		}
	}
	// Every exponent, in order so that the huge ones have strips of their own.
	lowest, highest := pick(sizeOf[T]() == 4, -150.0, -1075), pick(sizeOf[T]() == 4, 128.0, 1024)
	for i := range samples {
		xs = append(xs, math.Exp2(lowest+(highest-lowest)*float64(i)/samples)*float64(1-i%2*2))
	}
	for range samples {
		xs = append(xs, 1+0.4*(2*random.Float64()-1))
	}
	// One strip has NaN but nothing huge; in the next, NaN must not hide what is.
	xs = append(xs, math.NaN(), 0, 1, -1, 88.72, 88.73, 709.78, 709.79, -745.1, -745.2)
	xs = append(xs, make([]float64, StripRows*Lanes[T]())...)
	xs = append(xs, math.Inf(1), math.Inf(-1), 1e30, math.NaN(), math.MaxFloat32)

	for op, reference := range references {
		worst, where := 0.0, 0.0
		for i, got := range evaluate(s, op, xs) {
			x := float64(T(xs[i]))
			want := reference(x)
			// Package math's float64 remainder is good only in absolute terms.
			if (op == Sin || op == Cos) && math.Abs(x) > 1 && math.Abs(float64(got)-want) < 0x1p-52 {
				continue
			}
			if e := errorInUlps(got, want); e > worst {
				worst, where = e, x
			}
		}
		t.Logf("%s: %.2f ulp at %v", opNames[op], worst, where)
		if worst > tolerance {
			t.Errorf("%s is off by %.3g ulp at %v", opNames[op], worst, where)
		}
	}
}

func TestExactValues(t *testing.T) { eachSet(t, testExactValues, testExactValues) }

// testExactValues covers the values that boundary conditions and saturated units rely on.
func testExactValues[T Float](t *testing.T, s *Set[T]) {
	for _, c := range []struct {
		op      Op
		x, want float64
	}{{Exp, 0, 1}, {Log, 1, 0}, {Sin, 0, 0}, {Cos, 0, 1}, {Cos, math.Pi, -1}, {Sin, math.Pi / 2, 1}, {Tanh, 0, 0}, {Tanh, 25, 1}, {Tanh, -1e30, -1}} {
		if got := evaluate(s, c.op, []float64{c.x})[0]; got != T(c.want) {
			t.Errorf("%s(%v) = %v, want %v", opNames[c.op], c.x, got, c.want)
		}
	}
}

// Near a multiple of π the remainder needs every part of the period.
func TestSineNearItsZeros(t *testing.T) {
	const missing = math.Pi - 0x1.921fb54442d18p1 // what float64 drops of π
	for _, isa := range Supported()[:len(Supported())-1] {
		for _, turns := range []float64{2, 0x1p10, 0x1p37} {
			got := evaluate(For[float64](isa), Sin, []float64{turns * math.Pi})[0]
			if e := errorInUlps(got, math.Sin(-turns*missing)); e > 2 {
				t.Errorf("%s: Sin(%v π) is off by %.3g ulp", isa, turns, e)
			}
		}
	}
}

func TestRunRestoresSubnormals(t *testing.T) {
	tiny := evaluate(For[float32](Supported()[0]), Abs, []float64{0x1p-126})[0]
	if tiny/2 == 0 {
		t.Error("Go code flushes subnormal numbers after a formula has run")
	}
}
