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
  Long team; // the threads that share the tasks of one weight: a power of two, up to the warps of a block
};

INLINE Long reducedWeight(const Gradient &g) {
  const int each = THREADS / int(g.team);
  return Long(BLOCK) * each + (THREAD & (each - 1));
}

// reduceWeight reports whether this thread is the one that gets the slope of its weight.
INLINE bool reduceWeight(const Gradient &g, double &slope) {
  const int team = int(g.team), each = THREADS / team, member = THREAD / each;
  const Long weight = reducedWeight(g);
  double *sums = (double *)sharedMemory, sum = 0;
  if (weight < g.weights)
    for (int i = g.starts[weight], end = g.starts[weight + 1]; i < end; i++) {
      const Shares shares = g.shares[g.places[i].program];
      const T *first = g.partials + shares.first + g.places[i].at;
      // Programs of few tasks fall to different members.
      for (int task = (member + 3 * g.places[i].program) & (team - 1); task < shares.count; task += 16 * team) {
        T loaded[16]; // all at once, since each takes long
        EACH(k, 16) loaded[k] = task + k * team < shares.count ? first[(task + k * team) * shares.pitch] : T(0);
        EACH(k, 4) sum += (loaded[k] + loaded[k + 4]) + (loaded[k + 8] + loaded[k + 12]);
      }
    }
  sums[THREAD] = sum;
  __syncthreads();
  slope = 0;
  if (member > 0 || weight >= g.weights) return false;
  for (int i = 0; i < team; i++) slope += sums[i * each + THREAD];
  return true;
}
