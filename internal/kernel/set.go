package kernel

// A Set is the routines of one instruction set in one precision. It is
// immutable and safe for concurrent use.
//
// The methods check bounds. The fields, which may be assembly, do not.
type Set[T Float] struct {
	// product is Product with a wider choice of starting values, and k may be 0.
	product func(dst, w []T, rowStride, colStride int, src []T, m, k int, start []T, how combination)
	// substitute solves a triangular system for m rows, given k rows of src that
	// are already solved. Dst must be the rows that follow those in src:
	//
	//	dst[i] = (dst[i] - Σ_{j < k+i} w[i + j*colStride] * src[j]) * w[i + (k+i)*colStride]
	substitute func(dst, w []T, colStride int, src []T, m, k int)
	// correlate is Correlate with an arena for each side. It and outer need at
	// least one pair of tensors.
	correlate func(dst []T, stride int, left, right []T, a, b []int, m, k int)
	outer     func(dst []T, stride int, arena []T, a, b []int, m, k int, accumulate bool)

	// These four need a length that is a multiple of chunk.
	widen  func(dst []float64, src []T)
	narrow func(dst []T, src []float64)
	addTo  func(dst []float64, src []T)
	dot    func(a, b []T) float64

	// interpret runs steps up to the first that it cannot, and returns that one:
	// a Call, or a Sin or Cos of a huge argument.
	interpret func(steps []step, arena []T) *step
}

// A combination says what product does with its sums and its start argument.
type combination int

const (
	overwrite combination = iota
	addToBias
	addToTensor
	subtractFromTensor
)

const chunk = 32

// Product multiplies a tensor of k rows by an m by k matrix:
//
//	dst[i][p] = start + Σ_j w[i*rowStride + j*colStride] * src[j][p]
//
// where start is dst[i][p] if accumulate is set, else bias[i] if bias is not
// nil, else 0. The two tensors must not overlap.
func (s *Set[T]) Product(dst, w []T, rowStride, colStride int, src []T, m, k int, bias []T, accumulate bool) {
	lanes := Lanes[T]()
	require(m >= 1 && k >= 1 && rowStride >= 0 && colStride >= 0 &&
		m*lanes <= len(dst) && k*lanes <= len(src) &&
		(m-1)*rowStride+(k-1)*colStride < len(w) && (bias == nil || m <= len(bias)))
	start, how := bias, overwrite
	if accumulate {
		start, how = dst, addToTensor
	} else if bias != nil {
		how = addToBias
	}
	s.product(dst, w, rowStride, colStride, src, m, k, start, how)
}

// Correlate adds a weight gradient to the m by k matrix dst:
//
//	dst[i*stride + j] += Σ_c Σ_p arena[a[c]][i][p] * arena[b[c]][j][p]
//
// where a and b hold the offsets in arena of tensors of m and of k rows.
func (s *Set[T]) Correlate(dst []T, stride int, arena []T, a, b []int, m, k int) {
	requirePairs(arena, a, b, m, k)
	require(stride >= 0 && (m-1)*stride+k <= len(dst))
	if len(a) == 0 {
		return
	}
	columns := residentColumns(k, len(a))
	for j := 0; j < k; j += columns {
		s.correlate(dst[j:], stride, arena, arena[j*Lanes[T]():], a, b, m, min(columns, k-j))
	}
}

// residentColumns returns how many of a correlation's k columns to take at once.
// Their rows are read again for every few rows of the result, so they should
// stay in the L1 cache, unless that leaves too few to share each left row.
func residentColumns(k, channels int) int {
	const rows, fewest = 16 << 10 / RowBytes, 12
	if columns := rows / channels &^ 3; columns >= fewest && k > 2*columns {
		return columns
	}
	return k
}

// Outer is Correlate without the sum over points, which gives Jacobian rows:
//
//	dst[i*stride + j][p] += Σ_c arena[a[c]][i][p] * arena[b[c]][j][p]
//
// Unless accumulate is set, those rows of dst are overwritten.
func (s *Set[T]) Outer(dst []T, stride int, arena []T, a, b []int, m, k int, accumulate bool) {
	requirePairs(arena, a, b, m, k)
	require(stride >= 0 && ((m-1)*stride+k)*Lanes[T]() <= len(dst))
	if len(a) == 0 {
		plainOuter(dst, stride, arena, a, b, m, k, accumulate)
		return
	}
	s.outer(dst, stride, arena, a, b, m, k, accumulate)
}

// Scatter adds each row of src, times a factor, to a row of dst:
//
//	dst[rows[i]][p] += factors[i] * src[i][p]
func (s *Set[T]) Scatter(dst, src []T, rows []int32, factors []T) {
	lanes := Lanes[T]()
	for i, row := range rows {
		to := dst[int(row)*lanes:][:lanes]
		s.product(to, factors[i:i+1], 0, 0, src[i*lanes:][:lanes], 1, 1, to, addToTensor)
	}
}

// Widen copies src to the start of dst.
func (s *Set[T]) Widen(dst []float64, src []T) {
	require(len(src) <= len(dst))
	whole := len(src) / chunk * chunk
	s.widen(dst, src[:whole])
	plainConvert(dst[whole:], src[whole:])
}

// Narrow rounds src into the start of dst.
func (s *Set[T]) Narrow(dst []T, src []float64) {
	require(len(src) <= len(dst))
	whole := len(src) / chunk * chunk
	s.narrow(dst, src[:whole])
	plainConvert(dst[whole:], src[whole:])
}

// AddTo adds src to the start of dst.
func (s *Set[T]) AddTo(dst []float64, src []T) {
	require(len(src) <= len(dst))
	whole := len(src) / chunk * chunk
	s.addTo(dst, src[:whole])
	plainAddTo(dst[whole:], src[whole:])
}

// Dot returns the product of a with the start of b, formed in float64.
func (s *Set[T]) Dot(a, b []T) float64 {
	require(len(a) <= len(b))
	whole := len(a) / chunk * chunk
	return s.dot(a[:whole], b) + plainDot(a[whole:], b[whole:])
}

func requirePairs[T Float](arena []T, a, b []int, m, k int) {
	require(m >= 1 && k >= 1 && len(a) == len(b))
	lastA, lastB := len(arena)-m*Lanes[T](), len(arena)-k*Lanes[T]()
	for c := range a {
		require(0 <= a[c] && a[c] <= lastA && 0 <= b[c] && b[c] <= lastB)
	}
}

func require(inRange bool) {
	if !inRange {
		panic("kernel: argument out of range")
	}
}
