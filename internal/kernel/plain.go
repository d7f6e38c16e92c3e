package kernel

func plainSet[T Float]() *Set[T] {
	return &Set[T]{
		product:    plainProduct[T],
		substitute: plainSubstitute[T],
		correlate:  plainCorrelate[T],
		outer:      plainOuter[T],
		widen:      plainConvert[float64, T],
		narrow:     plainConvert[T, float64],
		addTo:      plainAddTo[T],
		dot:        plainDot[T],
		interpret:  plainInterpret[T],
	}
}

// plainProduct keeps eight points in registers, enough independent sums to
// hide the latency of an addition.
func plainProduct[T Float](dst, w []T, rowStride, colStride int, src []T, m, k int, start []T, how combination) {
	lanes := Lanes[T]()
	src = src[:k*lanes]
	for i := range m {
		for p := 0; p < lanes; p += 8 {
			var s0, s1, s2, s3, s4, s5, s6, s7 T
			for at, weight := p, i*rowStride; at < len(src); at, weight = at+lanes, weight+colStride {
				x, factor := (*[8]T)(src[at:at+8]), w[weight]
				s0 += factor * x[0]
				s1 += factor * x[1]
				s2 += factor * x[2]
				s3 += factor * x[3]
				s4 += factor * x[4]
				s5 += factor * x[5]
				s6 += factor * x[6]
				s7 += factor * x[7]
			}
			sums := [8]T{s0, s1, s2, s3, s4, s5, s6, s7}
			combine(dst[i*lanes+p:][:8], &sums, start, i, i*lanes+p, how)
		}
	}
}

// combine finishes eight sums of a product, which lie in row i at the given offset.
func combine[T Float](dst []T, sums *[8]T, start []T, i, offset int, how combination) {
	switch how {
	case overwrite:
		copy(dst, sums[:])
	case addToBias:
		for p, sum := range sums {
			dst[p] = start[i] + sum
		}
	case addToTensor:
		for p, sum := range sums {
			dst[p] = start[offset+p] + sum
		}
	case subtractFromTensor:
		for p, sum := range sums {
			dst[p] = start[offset+p] - sum
		}
	}
}

func plainSubstitute[T Float](dst, w []T, colStride int, src []T, m, k int) {
	lanes := Lanes[T]()
	for i := range m {
		row := dst[i*lanes:][:lanes]
		plainProduct(row, w[i:], 1, colStride, src, 1, k+i, row, subtractFromTensor)
		scale(row, w[i+(k+i)*colStride])
	}
}

// plainCorrelate works on blocks of two by three sums. At an edge it repeats
// the last row and drops the surplus results.
func plainCorrelate[T Float](dst []T, stride int, left, right []T, a, b []int, m, k int) {
	lanes := Lanes[T]()
	row := func(tensor []T, i, rows int) []T { return tensor[min(i, rows-1)*lanes:][:lanes] }
	for i := 0; i < m; i += 2 {
		for j := 0; j < k; j += 3 {
			var s00, s01, s02, s10, s11, s12 T
			for c := range a {
				x, y := left[a[c]:], right[b[c]:]
				x0, x1 := row(x, i, m), row(x, i+1, m)
				y0, y1, y2 := row(y, j, k), row(y, j+1, k), row(y, j+2, k)
				for p := range lanes {
					s00 += x0[p] * y0[p]
					s01 += x0[p] * y1[p]
					s02 += x0[p] * y2[p]
					s10 += x1[p] * y0[p]
					s11 += x1[p] * y1[p]
					s12 += x1[p] * y2[p]
				}
			}
			sums := [2][3]T{{s00, s01, s02}, {s10, s11, s12}}
			for di := range min(2, m-i) {
				for dj := range min(3, k-j) {
					dst[(i+di)*stride+j+dj] += sums[di][dj]
				}
			}
		}
	}
}

func plainOuter[T Float](dst []T, stride int, arena []T, a, b []int, m, k int, accumulate bool) {
	lanes := Lanes[T]()
	for i := range m {
		rows := dst[i*stride*lanes:][:k*lanes]
		if !accumulate {
			clear(rows)
		}
		for c := range a {
			x := arena[a[c]+i*lanes:][:lanes]
			for j := range k {
				row, y := rows[j*lanes:][:lanes], arena[b[c]+j*lanes:][:lanes]
				for p := range row {
					row[p] += x[p] * y[p]
				}
			}
		}
	}
}

func plainConvert[To, From Float](dst []To, src []From) {
	for i, x := range src {
		dst[i] = To(x)
	}
}

func plainAddTo[T Float](dst []float64, src []T) {
	for i, x := range src {
		dst[i] += float64(x)
	}
}

func plainDot[T Float](a, b []T) float64 {
	var s0, s1, s2, s3 float64
	for ; len(a) >= 4; a, b = a[4:], b[4:] {
		s0 += float64(a[0]) * float64(b[0])
		s1 += float64(a[1]) * float64(b[1])
		s2 += float64(a[2]) * float64(b[2])
		s3 += float64(a[3]) * float64(b[3])
	}
	for i := range a {
		s0 += float64(a[i]) * float64(b[i])
	}
	return (s0 + s1) + (s2 + s3)
}

func fill[T Float](dst []T, value T) {
	for i := range dst {
		dst[i] = value
	}
}

func scale[T Float](x []T, factor T) {
	for i := range x {
		x[i] *= factor
	}
}
