// A warp multiplies a 16 x 8 matrix by an 8 x 8 one. With row = lane / 4 and
// part = lane % 4, a lane holds, as for the instruction mma.m16n8k8:
//   of the left factor   (row, part), (row + 8, part), (row, part + 4), (row + 8, part + 4)
//   of the right factor  (part, row), (part + 4, row)
//   of the product       (row, 2 part), (row, 2 part + 1), (row + 8, 2 part), (row + 8, 2 part + 1)
// A factor is made from a function that gives any lane's share of it.

#define LANE (THREAD % 32)

template <int N> struct alignas(N * sizeof(T) < 16 ? N * sizeof(T) : 16) Numbers { T at[N]; };
typedef Numbers<2> Pair;
typedef Numbers<4> Quad;

#if !(__CUDA_ARCH__ >= 800)

template <class Share> INLINE Share factor(Share share) { return share; }

template <class Left, class Right> INLINE void multiply(Quad &sum, Left left, Right right) {
  for (int part = 0; part < 4; part++) {
    Quad a = left(LANE / 4 * 4 + part);
    for (int column = 0; column < 2; column++) {
      Pair b = right((LANE % 4 * 2 + column) * 4 + part);
      sum.at[column] += a.at[0] * b.at[0] + a.at[2] * b.at[1];
      sum.at[2 + column] += a.at[1] * b.at[0] + a.at[3] * b.at[1];
    }
  }
}

#elif SINGLE

// The tensor cores read only 11 bits of a float. Three products of leading and
// trailing parts keep about 21 (Ootomo and Yokota, arXiv 2203.03341).
template <int N> struct Split { unsigned leading[N], trailing[N]; };

template <int N> INLINE Split<N> split(Numbers<N> x) {
  Split<N> s;
#pragma unroll
  for (int i = 0; i < N; i++) {
    s.leading[i] = __float_as_uint(x.at[i]) & 0xffffe000u;
    s.trailing[i] = __float_as_uint(x.at[i] - __uint_as_float(s.leading[i]));
  }
  return s;
}

template <class Share> INLINE auto factor(Share share) { return split(share(LANE)); }

INLINE void mma(Quad &c, const unsigned (&a)[4], const unsigned (&b)[2]) {
  asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(c.at[0]), "+f"(c.at[1]), "+f"(c.at[2]), "+f"(c.at[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}

INLINE void multiply(Quad &sum, const Split<4> &a, const Split<2> &b) {
  mma(sum, a.trailing, b.leading);
  mma(sum, a.leading, b.trailing);
  mma(sum, a.leading, b.leading);
}

#else

template <class Share> INLINE auto factor(Share share) { return share(LANE); }

INLINE void multiply(Quad &c, const Quad &a, const Pair &b) {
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
