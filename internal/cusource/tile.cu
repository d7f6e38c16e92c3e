// A tile is some groups of 8 points. A tensor holds one group after another,
// and within a group the 8 numbers of one row after another.

#define WARP (THREAD / 32)
#define WARPS (THREADS / 32)

// Task is a run of one program's points, which a block takes in tiles of some lanes.
struct Task {
  Long program, count, lanes;
  Long point, stride;  // in the inputs
  Long row, rowStride; // of its first formula, and from one formula to the next
  Long partial;        // where its share of the gradient goes
  Long formula;        // the one that a Jacobian is of
};

enum Mode { ROWS, GRADIENT, PULLBACK, JACOBIAN };

struct Sweep {
  Long mode, count;
  const Task *tasks;
  const double *inputs; // the slots, and then the points
  const T *packed;
  T *far;
  Long farPitch;
  double *rows; // stored unless null; for a pullback, its seeds
  double *squares;
  T *partials;
  double *jacobian; // a column for each weight; zero at first
  Long jacobianRow, jacobianPitch;
};

// Arena is where a tile's tensors lie: near ones in shared memory, and far ones in the device's.
struct Arena {
  T *base;
  int groups;

  __forceinline__ T *near(int at) const { return (T *)sharedMemory + at * groups; }
  __forceinline__ T *far(int at) const {
    __builtin_assume(__isGlobal(base));
    return base + at * groups;
  }
};

// Target is where a tile's sums go.
struct Target {
  void *to;
  Long pitch; // that of the Jacobian, or 0 for a gradient
  int count;
  bool fresh; // nothing has been added yet
};

struct Tile {
  Arena arena;
  Target target;
  const double *point; // this thread's
  Long row;            // likewise
  Long rowStride;
  int formula;
};

INLINE int lesser(int a, int b) { return a < b ? a : b; }

// No two threads add to one place between barriers. The atomic only spares them the wait for a load.
template <class R> INLINE void add(R &to, R x) { atomicAdd(&to, x); }

// Stages of points give each point a thread. Spare lanes repeat the last point, and have seeds of zero.

template <int ROWS> INLINE T &element(T *tensor, int row) { return tensor[(THREAD / 8 * ROWS + row) * 8 + THREAD % 8]; }

INLINE double &wide(T *tensor) { return ((double *)tensor)[THREAD]; }

// finishRow counts and stores the value of a formula, and returns its seed.
INLINE double finishRow(const Sweep &job, const Tile &tile, int formula, double value, double &squares) {
  if (THREAD >= tile.target.count) return 0;
  squares += value * value;
  Long row = tile.row + formula * tile.rowStride;
  if (job.mode == JACOBIAN) return formula == tile.formula;
  if (job.mode == PULLBACK) return job.rows[row];
  if (job.rows) job.rows[row] = value;
  return value;
}

// Stages of layers give a warp 16 rows of up to GROUPS groups at a time, so that it loads each weight once for all of them.

// passing reads far memory that will not be read again soon, and leaves the first cache to what will.
template <int N> INLINE Numbers<N> passing(const Numbers<N> *from) {
#ifdef __CUDACC__
  Numbers<N> x;
  if constexpr (sizeof x == 8)
    *(float2 *)&x = __ldcg((const float2 *)from);
  else
    EACH(i, sizeof x / 16) ((float4 *)&x)[i] = __ldcg((const float4 *)from + i);
  return x;
#else
  return *from;
#endif
}

template <int ROWS, int GROUPS> struct Patch {
  int index, groups;

  static constexpr int bands = (ROWS + 15) / 16;
  __forceinline__ int band() const { return index % bands; }
  __forceinline__ bool has(int i) const { return index / bands * GROUPS + i < groups; }
  // Past the tile's end, the last group is computed again and dropped.
  __forceinline__ int group(int i) const { return i == 0 ? index / bands * GROUPS : lesser(index / bands * GROUPS + i, groups - 1); }
  __forceinline__ int row(int half) const { return band() * 16 + half * 8 + LANE / 4; }

  template <int OWN_ROWS> __forceinline__ Pair *pair(T *tensor, int i, int half) const {
    return (Pair *)tensor + (group(i) * OWN_ROWS + (OWN_ROWS % 16 ? lesser(row(half), OWN_ROWS - 1) : row(half))) * 4 + LANE % 4;
  }
  // A tensor of one row serves all rows.
  template <int OWN_ROWS, bool PASSING> __forceinline__ void load(Quad (&x)[GROUPS], T *tensor) const {
    EACH(i, GROUPS) EACH(half, 2) {
      Pair p = PASSING ? passing(pair<OWN_ROWS>(tensor, i, half)) : *pair<OWN_ROWS>(tensor, i, half);
      x[i].at[2 * half] = p.at[0], x[i].at[2 * half + 1] = p.at[1];
    }
  }
  __forceinline__ void store(T *tensor, int i, const Quad &x) const {
    EACH(half, 2) if (ROWS % 16 == 0 || row(half) < ROWS) *pair<ROWS>(tensor, i, half) = {{x.at[2 * half], x.at[2 * half + 1]}};
  }
  __forceinline__ void addBias(Quad (&sums)[GROUPS], const T *bias) const {
    EACH(i, GROUPS) EACH(k, 4) sums[i].at[k] += __ldg(bias + row(k / 2));
  }
};

struct Channel {
  Quad *sums;
  const T *from;
};

// product adds a patch of one packed matrix times each channel. The weights come from afar, so they are loaded AHEAD steps early.
template <int COLUMNS, int AHEAD, int ROWS, int GROUPS, int N> INLINE void product(Patch<ROWS, GROUPS> patch, const T *packed, const Channel (&channels)[N]) {
  constexpr int steps = (COLUMNS + 7) / 8;
  __builtin_assume(__isGlobal(packed));
  auto weights = [=](int step) {
    const Quad *factor = (const Quad *)packed + (patch.band() * steps + step) * 32;
    return [=](int lane) { return GROUPS > 1 ? passing(factor + lane) : factor[lane]; };
  };
  auto inputs = [=](const T *from, int group, int step) {
    return [=](int lane) {
      Pair b;
      EACH(i, 2) {
        int k = step * 8 + i * 4 + lane % 4;
        b.at[i] = COLUMNS % 8 == 0 || k < COLUMNS ? from[(group * COLUMNS + k) * 8 + lane / 4] : T(0);
      }
      return b;
    };
  };
  decltype(fetch(weights(0))) early[AHEAD];
  EACH(i, AHEAD) early[i] = fetch(weights(i));
  if (steps > 1) __syncwarp(); // or else the compiler puts each load off until its use
#pragma unroll 1
  for (int first = 0; first < steps; first += AHEAD)
    EACH(i, AHEAD) if (steps % AHEAD == 0 || first + i < steps) {
      auto left = factor(early[i]);
      if (steps > AHEAD) early[i] = fetch(weights(lesser(first + i + AHEAD, steps - 1)));
      EACH(group, GROUPS) EACH(pass, PASSES) EACH(c, N)
        multiply(pass, channels[c].sums[group], left, factor(fetch(inputs(channels[c].from, patch.group(group), first + i))));
    }
}

// Unrolling many channels would take the compiler minutes.
#define EACH_CHANNEL(c, N) _Pragma("unroll (N <= 12 ? N : 2)") for (int c = 0; c < N; c++)

struct Factors {
  const T *left, *right;
};

// correlate adds up, over channels and points, the products of each left row with each right row. A warp
// takes 16 DOWN by 8 ACROSS of them at a time, and the first warp to work is the given one.
template <int ROWS, int COLUMNS, int DOWN, int ACROSS, int N> INLINE void correlate(int groups, T *partial, bool fresh, int firstWarp, const Factors (&channels)[N]) {
  constexpr int tall = 16 * DOWN, wide = 8 * ACROSS, across = (COLUMNS + wide - 1) / wide, pairs = (COLUMNS + 1) / 2;
  for (int patch = (WARP + WARPS - firstWarp) % WARPS; patch < (ROWS + tall - 1) / tall * across; patch += WARPS) {
    int top = patch / across * tall, first = patch % across * wide;
    // A sum may take the points in any order, so a lane's two are neighbours.
    auto lefts = [=](const T *tensor, int group, int i) {
      return [=](int lane) {
        const Pair *rows = (const Pair *)tensor + group * ROWS * 4 + lane % 4;
        int row = top + 16 * i + lane / 4;
        Pair upper = rows[(ROWS % tall ? lesser(row, ROWS - 1) : row) * 4], lower = rows[(ROWS % tall ? lesser(row + 8, ROWS - 1) : row + 8) * 4];
        return Quad{{upper.at[0], lower.at[0], upper.at[1], lower.at[1]}};
      };
    };
    auto rights = [=](const T *tensor, int group, int j) {
      return [=](int lane) {
        int row = first + 8 * j + lane / 4;
        return ((const Pair *)tensor)[(group * COLUMNS + (COLUMNS % wide ? lesser(row, COLUMNS - 1) : row)) * 4 + lane % 4];
      };
    };
    Quad sums[DOWN][ACROSS] = {};
#pragma unroll 1
    for (int group = 0; group < groups; group++)
      EACH_CHANNEL(c, N) EACH(pass, PASSES) EACH(j, ACROSS) EACH(i, DOWN)
        multiply(pass, sums[i][j], factor(fetch(lefts(channels[c].left, group, i))), factor(fetch(rights(channels[c].right, group, j))));

    auto deposit = [&](auto put) {
      EACH(i, DOWN) EACH(half, 2) EACH(j, ACROSS) {
        int row = top + 16 * i + 8 * half + LANE / 4, pair = first / 2 + 4 * j + LANE % 4;
        if ((ROWS % tall == 0 || row < ROWS) && (COLUMNS % wide == 0 || pair < pairs))
          put(((Pair *)partial)[row * pairs + pair], Pair{{sums[i][j].at[2 * half], sums[i][j].at[2 * half + 1]}});
      }
    };
    if (fresh)
      deposit([](Pair &to, Pair x) { to = x; });
    else
      deposit([](Pair &to, Pair x) { add(to.at[0], x.at[0]), add(to.at[1], x.at[1]); });
  }
}

// outer is correlate with the points kept apart.
template <int ROWS, int COLUMNS, int N> INLINE void outer(double *jacobian, Long pitch, int count, int rowStride, const Factors (&channels)[N]) {
  const int point = THREAD % count, together = THREADS / count;
  const int left = point / 8 * ROWS * 8 + point % 8, right = point / 8 * COLUMNS * 8 + point % 8;
  if (THREAD < together * count)
#pragma unroll 1
    for (int at = THREAD / count; at < ROWS * COLUMNS; at += together) {
      int i = at / COLUMNS, j = at % COLUMNS;
      T sum = 0;
      EACH_CHANNEL(c, N) sum += channels[c].left[left + 8 * i] * channels[c].right[right + 8 * j];
      add(jacobian[(i * rowStride + j) * pitch + point], double(sum));
    }
  __syncthreads(); // the next sum may be for the same weights
}

template <int ROWS, int COLUMNS, int DOWN, int ACROSS, int N>
INLINE void sum(Arena arena, Target target, int partial, int weight, int rowStride, int firstWarp, const Factors (&channels)[N]) {
  __builtin_assume(__isGlobal(target.to));
  if (target.pitch == 0)
    correlate<ROWS, COLUMNS, DOWN, ACROSS>(arena.groups, (T *)target.to + partial, target.fresh, firstWarp, channels);
  else
    outer<ROWS, COLUMNS>((double *)target.to + weight * target.pitch, target.pitch, target.count, rowStride, channels);
}

// runProgram returns the sum of the squared rows at this thread's point.
INLINE double runProgram(int program, const Sweep &job, const Tile &tile);

KERNEL(sweep, Sweep) {
  for (int index = BLOCK; index < job.count; index += gridDim.x) {
    const Task task = job.tasks[index];
    double squares = 0;
    for (Long done = 0; done < task.count; done += task.lanes) {
      int count = int(least(task.lanes, task.count - done));
      Tile tile = {
          {job.far + BLOCK * job.farPitch, (count + 7) / 8},
          {job.partials + task.partial, 0, count, done == 0},
          job.inputs + task.point + (done + lesser(THREAD, count - 1)) * task.stride,
          task.row + done + THREAD,
          task.rowStride,
          int(task.formula),
      };
      if (job.mode == JACOBIAN) {
        tile.target.to = job.jacobian + (task.row + task.formula * task.rowStride + done - job.jacobianRow);
        tile.target.pitch = job.jacobianPitch;
      }
      squares += runProgram(int(task.program), job, tile);
    }
    if (job.mode == JACOBIAN) continue;
    double *lanes = (double *)sharedMemory;
    if (THREAD < task.lanes) lanes[THREAD] = squares;
    __syncthreads();
    if (THREAD == 0) {
      double sums[8] = {};
      for (int i = 0; i < task.lanes; i += 8)
#pragma unroll
        for (int k = 0; k < 8; k++) sums[k] += lanes[i + k];
      job.squares[index] = sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7];
    }
    __syncthreads();
  }
}
