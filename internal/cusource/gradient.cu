// Each task of a sweep leaves its own share of the gradient. They are added in a
// fixed order, so that the same input gives the same bits.

struct Shares {
  Long first, pitch, count;
};

struct Place {
  int program, at;
};

struct Gradient {
  const T *partials;
  const Shares *shares; // of each program
  const int *starts;    // in places, for each weight
  const Place *places;
  Long weights;
};

// A block takes 32 weights, and each of its warps some of the tasks.
#define REDUCED_WEIGHT (Long(BLOCK) * 32 + THREAD % 32)

// reduceWeight reports whether this thread is the one that gets the slope of its weight.
INLINE bool reduceWeight(const Gradient &g, double &slope) {
  constexpr int warps = THREADS / 32;
  double *sums = (double *)sharedMemory, sum = 0;
  if (REDUCED_WEIGHT < g.weights)
    for (int i = g.starts[REDUCED_WEIGHT], end = g.starts[REDUCED_WEIGHT + 1]; i < end; i++) {
      const Shares shares = g.shares[g.places[i].program];
      const T *first = g.partials + shares.first + g.places[i].at;
      for (int task = THREAD / 32; task < shares.count; task += 16 * warps) {
        T loaded[16]; // all at once, since each takes long
#pragma unroll
        for (int k = 0; k < 16; k++) loaded[k] = task + k * warps < shares.count ? first[(task + k * warps) * shares.pitch] : T(0);
#pragma unroll
        for (int k = 0; k < 16; k += 4) sum += (loaded[k] + loaded[k + 1]) + (loaded[k + 2] + loaded[k + 3]);
      }
    }
  sums[THREAD] = sum;
  __syncthreads();
  slope = 0;
  if (THREAD >= 32 || REDUCED_WEIGHT >= g.weights) return false;
  for (int warp = 0; warp < warps; warp++) slope += sums[warp * 32 + THREAD];
  return true;
}
