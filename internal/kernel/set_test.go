package kernel

import (
	"slices"
	"strings"
	"testing"
	"unsafe"
)

// awkward has every remainder of every register block.
var awkward = []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 13, 20, 33}

func TestProduct(t *testing.T) { eachSet(t, testProduct, testProduct) }

func testProduct[T Float](t *testing.T, s *Set[T]) {
	random, lanes := seeded(), Lanes[T]()
	for _, m := range awkward {
		for _, k := range []int{1, 2, 7, 20} {
			for variant := range 8 {
				transposed, biased, accumulate := variant&1 != 0, variant&2 != 0, variant&4 != 0
				rowStride, colStride := k+3, 1
				if transposed {
					rowStride, colStride = 1, m+3
				}
				w := guarded[T](t, random, (m-1)*rowStride+(k-1)*colStride+1)
				dst, src := guarded[T](t, random, m*lanes), guarded[T](t, random, k*lanes)
				var bias []T
				if biased {
					bias = guarded[T](t, random, m)
				}
				want := make([]T, len(dst))
				for at := range want {
					i, p := at/lanes, at%lanes
					if accumulate {
						want[at] = dst[at]
					} else if biased {
						want[at] = bias[i]
					}
					for j := range k {
						want[at] += w[i*rowStride+j*colStride] * src[j*lanes+p]
					}
				}
				s.Product(dst, w, rowStride, colStride, src, m, k, bias, accumulate)
				expectSame(t, dst, want, m, k, variant)
			}
		}
	}
}

func TestSubstitute(t *testing.T) { eachSet(t, testSubstitute, testSubstitute) }

func testSubstitute[T Float](t *testing.T, s *Set[T]) {
	random, lanes := seeded(), Lanes[T]()
	for _, m := range awkward {
		for _, k := range []int{0, 1, 9} {
			// Multiply a known solution by the triangle, whose diagonal is 2.
			want := randomize(random, make([]T, (k+m)*lanes))
			w, x := guarded[T](t, random, (k+m)*m), guarded[T](t, random, len(want))
			copy(x, want)
			for at := k * lanes; at < len(x); at++ {
				i := at/lanes - k
				w[i+(k+i)*m] = 0.5
				x[at] *= 2
				for j := range k + i {
					x[at] += w[i+j*m] * want[j*lanes+at%lanes]
				}
			}
			s.substitute(x[k*lanes:], w, m, x, m, k)
			expectSame(t, x, want, m, k)
		}
	}
}

func TestCorrelateAndOuter(t *testing.T) { eachSet(t, testPairs, testPairs) }

func testPairs[T Float](t *testing.T, s *Set[T]) {
	random, lanes := seeded(), Lanes[T]()
	for _, m := range awkward {
		for _, k := range []int{1, 3, 4, 9, 35} {
			channels, stride := random.IntN(6), k+2
			arena := guarded[T](t, random, channels*(m+k)*lanes)
			var a, b []int
			for _, c := range random.Perm(channels) {
				a, b = append(a, c*m*lanes), append(b, len(arena)-(c+1)*k*lanes)
			}
			cells := (m-1)*stride + k
			gradient, added, replaced := guarded[T](t, random, cells), guarded[T](t, random, cells*lanes), guarded[T](t, random, cells*lanes)
			wantGradient, wantAdded, wantReplaced := slices.Clone(gradient), slices.Clone(added), slices.Clone(replaced)
			for at := range cells * lanes {
				i, j, p := at/lanes/stride, at/lanes%stride, at%lanes
				if j >= k {
					continue
				}
				var sum T
				for c := range a {
					sum += arena[a[c]+i*lanes+p] * arena[b[c]+j*lanes+p]
				}
				wantGradient[at/lanes] += sum
				wantAdded[at] += sum
				wantReplaced[at] = sum
			}
			s.Correlate(gradient, stride, arena, a, b, m, k)
			s.Outer(added, stride, arena, a, b, m, k, true)
			s.Outer(replaced, stride, arena, a, b, m, k, false)
			expectSame(t, gradient, wantGradient, "Correlate", m, k, channels)
			expectSame(t, added, wantAdded, "Outer, adding", m, k, channels)
			expectSame(t, replaced, wantReplaced, "Outer", m, k, channels)
		}
	}
}

func TestVectors(t *testing.T) { eachSet(t, testVectors, testVectors) }

func testVectors[T Float](t *testing.T, s *Set[T]) {
	random := seeded()
	for _, n := range []int{0, 1, 5, 31, 32, 33, 64, 127, 1000} {
		x, y, wide := guarded[T](t, random, n), guarded[T](t, random, n), guarded[float64](t, random, n)
		wantDot, wantSum, wantWide, wantNarrow := 0.0, make([]float64, n), make([]float64, n), make([]T, n)
		for i := range n {
			wide[i] += 0.1 // not a float32, so rounding in the wrong place shows
			wantDot += float64(x[i]) * float64(y[i])
			wantSum[i], wantWide[i] = wide[i]+float64(x[i]), float64(x[i])
			wantNarrow[i] = T(wantSum[i])
		}
		if got := s.Dot(x, y); got != wantDot {
			t.Errorf("Dot of %d is %v, want %v", n, got, wantDot)
		}
		s.AddTo(wide, x)
		expectSame(t, wide, wantSum, "AddTo", n)
		s.Narrow(y, wide)
		expectSame(t, y, wantNarrow, "Narrow", n)
		s.Widen(wide, x)
		expectSame(t, wide, wantWide, "Widen", n)
	}
}

func TestSetAllocatesNothing(t *testing.T) { eachSet(t, testSetAllocation, testSetAllocation) }

func testSetAllocation[T Float](t *testing.T, s *Set[T]) {
	x, y, wide, offsets := Aligned[T](4096), Aligned[T](4096), make([]float64, 4096), []int{0, 64}
	expectNoAllocation(t, "Product", func() { s.Product(x, y, 7, 1, y, 7, 7, y, false) })
	expectNoAllocation(t, "Correlate", func() { s.Correlate(x, 7, y, offsets, offsets, 7, 7) })
	expectNoAllocation(t, "Outer", func() { s.Outer(x, 7, y, offsets, offsets, 7, 7, true) })
	expectNoAllocation(t, "Widen", func() { s.Widen(wide, x) })
	expectNoAllocation(t, "Narrow", func() { s.Narrow(x, wide) })
	expectNoAllocation(t, "AddTo", func() { s.AddTo(wide, x) })
	expectNoAllocation(t, "Dot", func() { s.Dot(x, y) })
}

func TestShortSlicesPanic(t *testing.T) {
	s := For[float64](Supported()[0])
	two, short, zero := make([]float64, 64), make([]float64, 63), []int{0}
	for name, f := range map[string]func(){
		"Product dst":      func() { s.Product(short, two, 2, 1, two, 2, 2, nil, false) },
		"Product w":        func() { s.Product(two, two[:3], 2, 1, two, 2, 2, nil, false) },
		"Product src":      func() { s.Product(two, two, 2, 1, short, 2, 2, nil, false) },
		"Product bias":     func() { s.Product(two, two, 2, 1, two, 2, 2, two[:1], false) },
		"Correlate dst":    func() { s.Correlate(two[:3], 2, two, zero, zero, 2, 2) },
		"Correlate arena":  func() { s.Correlate(two, 2, short, zero, zero, 1, 2) },
		"Correlate offset": func() { s.Correlate(two, 2, two, []int{-32}, zero, 1, 1) },
		"Correlate pairs":  func() { s.Correlate(two, 2, two, zero, nil, 1, 1) },
		"Outer dst":        func() { s.Outer(short, 2, two, zero, zero, 1, 2, false) },
		"Widen":            func() { s.Widen(short, two) },
		"Narrow":           func() { s.Narrow(short, two) },
		"AddTo":            func() { s.AddTo(short, two) },
		"Dot":              func() { s.Dot(two, short) },
	} {
		expectPanic(t, name, f)
	}
}

func TestChoose(t *testing.T) {
	supported := Supported()
	if last := supported[len(supported)-1]; last != Plain {
		t.Errorf("the last choice is %q", last)
	}
	for name, want := range map[string]ISA{"": supported[0], "go": Plain} {
		if got, err := Choose(name); got != want || err != nil {
			t.Errorf("Choose(%q) = %q, %v; want %q", name, got, err, want)
		}
	}
	_, err := Choose("mmx")
	if err == nil || !strings.Contains(err.Error(), `"mmx"`) || !strings.HasSuffix(err.Error(), " go") {
		t.Errorf("the error should give the name and the choices: %v", err)
	}
}

func TestAligned(t *testing.T) {
	for _, n := range []int{1, 3, 17, 1000, 1 << 21} {
		x := Aligned[float32](n)
		if len(x) != n || uintptr(unsafe.Pointer(&x[0]))%64 != 0 {
			t.Errorf("Aligned(%d) has %d elements at %p", n, len(x), x)
		}
	}
}
