// Makes the source of a kernel plain C++.
#include <math.h>
#include <string.h>

struct Index { int x; };
extern "C" Index threadIdx, blockIdx, gridDim;
extern "C" char sharedMemory[];
extern "C" void __syncthreads();

#define KERNEL(name, Job) \
  static void name##Body(const Job &job); \
  extern "C" void name(void *job) { name##Body(*(Job *)job); } \
  static void name##Body(const Job &job)
#define __forceinline__ inline
#define __noinline__
#define __builtin_assume(fact)
#define __syncwarp()
#define __ldg(address) (*(address))

template <class R> void atomicAdd(R *to, R x) { *to += x; }

inline double __longlong_as_double(long long bits) {
  double x;
  memcpy(&x, &bits, sizeof x);
  return x;
}
