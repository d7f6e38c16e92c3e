// What all kernels share. A kernel takes one struct of 64-bit fields, which has a twin in Go.

typedef long long Long;

#ifdef __CUDACC__
#define KERNEL(name, Job) extern "C" __global__ void __launch_bounds__(THREADS, BLOCKS) name(const __grid_constant__ Job job)
extern __shared__ __align__(16) char sharedMemory[];
#endif

#define THREAD int(threadIdx.x)
#define BLOCK int(blockIdx.x)
#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)
#define INLINE static __forceinline__

// The functions of formulas that C lacks. Unlike C's, least and greatest pass NaN on.
template <class R> INLINE R least(R a, R b) { return a < b || a != a ? a : b; }
template <class R> INLINE R greatest(R a, R b) { return a > b || a != a ? a : b; }
template <class R> INLINE R signOf(R a) { return a > 0 ? R(1) : a < 0 ? R(-1) : a; }
INLINE double notANumber() { return __longlong_as_double(0x7ff8000000000000ll); }
INLINE double infinity() { return __longlong_as_double(0x7ff0000000000000ll); }

// CUDA's Bessel functions take no negative order, and jn fails at 0.
template <bool FIRST_KIND> INLINE double bessel(double order, double x) {
  if (order != trunc(order)) return notANumber();
  int n = int(fabs(order));
  return (order < 0 && n % 2 ? -1 : 1) * (!FIRST_KIND ? yn(n, x) : x == 0 ? n == 0 : jn(n, x));
}
