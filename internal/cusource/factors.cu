// A warp multiplies a 16 x 8 matrix by an 8 x 8 one. With row = lane / 4 and
// part = lane % 4, a lane holds, as for the instruction mma.m16n8k8:
//   of the left factor   (row, part), (row + 8, part), (row, part + 4), (row + 8, part + 4)
//   of the right factor  (part, row), (part + 4, row)
//   of the product       (row, 2 part), (row, 2 part + 1), (row + 8, 2 part), (row + 8, 2 part + 1)
// fetch loads a factor, given a function for any lane's share of it, and factor makes it ready to multiply.

#define LANE (THREAD % 32)

template <int N> struct alignas(N * sizeof(T) < 16 ? N * sizeof(T) : 16) Numbers { T at[N]; };
typedef Numbers<2> Pair;
typedef Numbers<4> Quad;

// A product takes some passes. Each waits for the one before, so callers put other products between them.
#if !(__CUDA_ARCH__ >= 800)

// Without tensor cores, a lane fetches the whole rows and columns that its part of the product needs.
constexpr int PASSES = 1;

template <int N> struct Lines { Numbers<N> shares[16 / N]; };

template <class Share> INLINE auto fetch(Share share) {
  constexpr int n = sizeof(share(0)) / sizeof(T);
  Lines<n> lines;
  EACH(i, 16 / n) lines.shares[i] = share((n == 4 ? LANE / 4 * 4 : LANE % 4 * 8) + i);
  return lines;
}

template <int N> INLINE Lines<N> factor(Lines<N> lines) { return lines; }

INLINE void multiply(int, Quad &sum, const Lines<4> &left, const Lines<2> &right) {
  for (int i = 0; i < 8; i++) {
    const Quad &a = left.shares[i % 4];
    const Pair &b = right.shares[i];
    sum.at[i / 4] += a.at[0] * b.at[0] + a.at[2] * b.at[1];
    sum.at[2 + i / 4] += a.at[1] * b.at[0] + a.at[3] * b.at[1];
  }
}

#elif SINGLE

// The tensor cores read only the 11 leading bits of a float. A second product, of twice the depth
// in bfloat16, adds each factor's trailing bits times the other factor, which makes about 20 bits.
constexpr int PASSES = 2;

template <int N> struct Split { unsigned whole[N], halves[N]; };

template <int N> INLINE Split<N> factor(Numbers<N> x) {
  Split<N> s;
#pragma unroll
  for (int i = 0; i < N; i++) {
    s.whole[i] = __float_as_uint(x.at[i]);
    float trailing = x.at[i] - __uint_as_float(s.whole[i] & 0xffffe000u);
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(s.halves[i]) : "f"(N == 4 ? x.at[i] : trailing), "f"(N == 4 ? trailing : x.at[i]));
  }
  return s;
}

template <class Share> INLINE auto fetch(Share share) { return share(LANE); }

#define MMA(shape, type, a, b)                                                                                        \
  asm("mma.sync.aligned." shape ".row.col.f32." type "." type ".f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
      : "+f"(c.at[0]), "+f"(c.at[1]), "+f"(c.at[2]), "+f"(c.at[3])                                                    \
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))

INLINE void multiply(int pass, Quad &c, const Split<4> &a, const Split<2> &b) {
  if (pass == 0)
    MMA("m16n8k8", "tf32", a.whole, b.whole);
  else
    MMA("m16n8k16", "bf16", a.halves, b.halves);
}

#else

constexpr int PASSES = 1;

template <class Share> INLINE auto fetch(Share share) { return share(LANE); }

template <int N> INLINE Numbers<N> factor(Numbers<N> x) { return x; }

INLINE void multiply(int, Quad &c, const Quad &a, const Pair &b) {
#if __CUDA_ARCH__ >= 900
  asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+d"(c.at[0]), "+d"(c.at[1]), "+d"(c.at[2]), "+d"(c.at[3])
      : "d"(a.at[0]), "d"(a.at[1]), "d"(a.at[2]), "d"(a.at[3]), "d"(b.at[0]), "d"(b.at[1]));
#else
#pragma unroll
  for (int i = 0; i < 4; i++)
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
        : "+d"(c.at[i % 2 * 2]), "+d"(c.at[i % 2 * 2 + 1])
        : "d"(a.at[i]), "d"(b.at[i / 2]));
#endif
}

#endif
