package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachSet runs a test on every instruction set, in both precisions.
func eachSet(t *testing.T, single func(*testing.T, *Set[float32]), double func(*testing.T, *Set[float64])) {
	for _, isa := range Supported() {
		t.Run(string(isa)+"/float32", func(t *testing.T) { single(t, For[float32](isa)) })
		t.Run(string(isa)+"/float64", func(t *testing.T) { double(t, For[float64](isa)) })
	}
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func epsilon[T Float]() float64 { return pick(sizeOf[T]() == 4, 0x1p-23, 0x1p-52) }

// randomize fills x with quarters between -2 and 2. Their sums of products are
// exact in either precision and any order, so results can be compared with ==.
func randomize[T Float](random *rand.Rand, x []T) []T {
	for i := range x {
		x[i] = T(random.IntN(17)-8) / 4
	}
	return x
}

// guarded returns random values between two runs of guard values, and checks at
// the end of the test that those are intact. A stray read of one spoils a result.
func guarded[T Float](t *testing.T, random *rand.Rand, n int) []T {
	const guard, width = 12345.5, 67 // odd, so that nothing is aligned
	whole := make([]T, n+2*width)
	fill(whole, guard)
	t.Cleanup(func() {
		for _, x := range slices.Concat(whole[:width], whole[width+n:]) {
			if x != guard {
				t.Errorf("a guard around %d elements was overwritten with %v", n, x)
				return
			}
		}
	})
	return randomize(random, whole[width:width+n:width+n])
}

// same is ==, except that NaN matches NaN.
func same[T Float](x, y T) bool { return x == y || math.IsNaN(float64(x)) && math.IsNaN(float64(y)) }

func expectSame[T Float](t *testing.T, got, want []T, context ...any) {
	t.Helper()
	for i := range want {
		if !same(got[i], want[i]) {
			t.Fatalf("%v: element %d is %v, want %v", context, i, got[i], want[i])
		}
	}
}

func expectPanic(t *testing.T, name string, f func()) {
	t.Helper()
	defer func() {
		if recover() == nil {
			t.Errorf("%s did not panic", name)
		}
	}()
	f()
}

func expectNoAllocation(t *testing.T, name string, f func()) {
	t.Helper()
	if count := testing.AllocsPerRun(10, f); count != 0 {
		t.Errorf("%s allocates %v times", name, count)
	}
}
