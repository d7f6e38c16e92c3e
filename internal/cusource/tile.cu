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
};

INLINE int lesser(int a, int b) { return a < b ? a : b; }

// Stages of points give each point a thread. Spare lanes repeat the last point, and have seeds of zero.

template <int ROWS> INLINE T &element(T *tensor, int row) { return tensor[(THREAD / 8 * ROWS + row) * 8 + THREAD % 8]; }

INLINE double &wide(T *tensor) { return ((double *)tensor)[THREAD]; }

// finishRow counts and stores the value of a formula, and returns its seed.
INLINE double finishRow(const Sweep &job, const Task &task, const Tile &tile, int formula, double value, double &squares) {
  if (THREAD >= tile.target.count) return 0;
  squares += value * value;
  Long row = tile.row + formula * task.rowStride;
  if (job.mode == JACOBIAN) return formula == task.formula;
  if (job.mode == PULLBACK) return job.rows[row];
  if (job.rows) job.rows[row] = value;
  return value;
}

// Stages of layers give each warp 16 rows of one group at a time.

template <int ROWS> struct Patch {
  int index;

  static constexpr int bands = (ROWS + 15) / 16;
  __forceinline__ int band() const { return index % bands; }
  __forceinline__ int group() const { return index / bands; }
  __forceinline__ int row(int half) const { return band() * 16 + half * 8 + LANE / 4; }

  template <int OWN_ROWS> __forceinline__ Pair &pair(T *tensor, int half) const {
    return ((Pair *)tensor)[(group() * OWN_ROWS + lesser(row(half), OWN_ROWS - 1)) * 4 + LANE % 4];
  }
  // A tensor of one row serves all rows.
  template <int OWN_ROWS> __forceinline__ Quad load(T *tensor) const {
    Pair upper = pair<OWN_ROWS>(tensor, 0), lower = pair<OWN_ROWS>(tensor, 1);
    return {{upper.at[0], upper.at[1], lower.at[0], lower.at[1]}};
  }
  __forceinline__ void store(T *tensor, const Quad &x) const {
    if (ROWS % 16 == 0 || row(0) < ROWS) pair<ROWS>(tensor, 0) = {{x.at[0], x.at[1]}};
    if (ROWS % 16 == 0 || row(1) < ROWS) pair<ROWS>(tensor, 1) = {{x.at[2], x.at[3]}};
  }
  __forceinline__ void addBias(Quad &sum, const T *bias) const {
#pragma unroll
    for (int i = 0; i < 4; i++) sum.at[i] += __ldg(bias + row(i / 2));
  }
};

struct Channel {
  Quad &sum;
  const T *from;
};

// product adds a patch of one packed matrix times each channel.
template <int COLUMNS, int ROWS, class... Channels> INLINE void product(Patch<ROWS> patch, const T *packed, Channels... channels) {
  constexpr int steps = (COLUMNS + 7) / 8;
  __builtin_assume(__isGlobal(packed));
#pragma unroll UNROLL
  for (int step = 0; step < steps; step++) {
    auto left = factor([=](int lane) { return ((const Quad *)packed)[(patch.band() * steps + step) * 32 + lane]; });
    auto right = [=](const T *from) {
      return factor([=](int lane) {
        Pair b;
#pragma unroll
        for (int i = 0; i < 2; i++) {
          int k = step * 8 + i * 4 + lane % 4;
          b.at[i] = COLUMNS % 8 == 0 || k < COLUMNS ? from[(patch.group() * COLUMNS + k) * 8 + lane / 4] : T(0);
        }
        return b;
      });
    };
    (multiply(channels.sum, left, right(channels.from)), ...);
  }
}

struct Factors {
  const T *left, *right;
};

// correlate adds up, over channels and points, the products of each left row with each right row. A warp
// takes 16 by 8 SPAN of them at a time, and the first warp to work is the given one.
template <int ROWS, int COLUMNS, int SPAN, class... Channels> INLINE void correlate(int groups, T *partial, bool fresh, int firstWarp, Channels... channels) {
  constexpr int across = (COLUMNS + 8 * SPAN - 1) / (8 * SPAN), pairs = (COLUMNS + 1) / 2;
  for (int patch = (WARP + WARPS - firstWarp) % WARPS; patch < (ROWS + 15) / 16 * across; patch += WARPS) {
    int top = patch / across * 16, first = patch % across * 8 * SPAN;
    Quad sums[SPAN] = {};
    for (int group = 0; group < groups; group++) {
      // A sum may take the points in any order, so a lane's two are neighbours.
      auto add = [&](Factors channel) {
        auto left = factor([=](int lane) {
          const Pair *rows = (const Pair *)channel.left + group * ROWS * 4 + lane % 4;
          Pair upper = rows[lesser(top + lane / 4, ROWS - 1) * 4], lower = rows[lesser(top + 8 + lane / 4, ROWS - 1) * 4];
          return Quad{{upper.at[0], lower.at[0], upper.at[1], lower.at[1]}};
        });
#pragma unroll
        for (int i = 0; i < SPAN; i++)
          multiply(sums[i], left, factor([=](int lane) {
            return ((const Pair *)channel.right)[(group * COLUMNS + lesser(first + 8 * i + lane / 4, COLUMNS - 1)) * 4 + lane % 4];
          }));
      };
      (add(channels), ...);
    }
#pragma unroll
    for (int i = 0; i < 2 * SPAN; i++) {
      int row = top + i % 2 * 8 + LANE / 4, pair = first / 2 + i / 2 * 4 + LANE % 4;
      if (row < ROWS && pair < pairs) {
        Pair &to = ((Pair *)partial)[row * pairs + pair], old = fresh ? Pair{} : to;
        to = {{old.at[0] + sums[i / 2].at[i % 2 * 2], old.at[1] + sums[i / 2].at[i % 2 * 2 + 1]}};
      }
    }
  }
}

// outer is correlate with the points kept apart.
template <int ROWS, int COLUMNS, class... Channels> INLINE void outer(double *jacobian, Long pitch, int count, int rowStride, Channels... channels) {
  const int point = THREAD % count, together = THREADS / count;
  const int left = point / 8 * ROWS * 8 + point % 8, right = point / 8 * COLUMNS * 8 + point % 8;
  if (THREAD < together * count)
#pragma unroll 4
    for (int at = THREAD / count; at < ROWS * COLUMNS; at += together) {
      int i = at / COLUMNS, j = at % COLUMNS;
      // No other thread is at this place. The atomic only spares it the wait for a load.
      atomicAdd(jacobian + (i * rowStride + j) * pitch + point, double((... + (channels.left[left + 8 * i] * channels.right[right + 8 * j]))));
    }
  __syncthreads(); // the next sum may be for the same weights
}

template <int ROWS, int COLUMNS, int SPAN, class... Channels>
INLINE void sum(Arena arena, Target target, int partial, int weight, int rowStride, int firstWarp, Channels... channels) {
  __builtin_assume(__isGlobal(target.to));
  if (target.pitch == 0)
    correlate<ROWS, COLUMNS, SPAN>(arena.groups, (T *)target.to + partial, target.fresh, firstWarp, channels...);
  else
    outer<ROWS, COLUMNS>((double *)target.to + weight * target.pitch, target.pitch, target.count, rowStride, channels...);
}

INLINE void runProgram(const Sweep &job, const Task &task, const Tile &tile, double &squares);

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
      };
      if (job.mode == JACOBIAN) {
        tile.target.to = job.jacobian + (task.row + task.formula * task.rowStride + done - job.jacobianRow);
        tile.target.pitch = job.jacobianPitch;
      }
      runProgram(job, task, tile, squares);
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
