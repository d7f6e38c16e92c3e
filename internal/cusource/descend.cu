// A step of a first-order optimizer, which leaves all that it knows on the device.

struct Descend {
  Gradient gradient;
  // The state holds vectors of the size of the weights: the rule's own, the best weights, and those before the last step.
  double *state;
  double *losses; // the lowest so far, and then that of each step
  Long *bestStep; // whether the last even and odd step had it; no block reads the one that another is writing
  const double *squares;
  Long tasks, step;
  double numbers[4];
};

INLINE void applyRule(double *state, Long pitch, double slope, const double *numbers);

// The last block adds up the loss, and the others move the weights.
KERNEL(descend, Descend) {
  if (BLOCK == gridDim.x - 1) {
    double *sums = (double *)sharedMemory, sum = 0;
    for (int task = THREAD; task < job.tasks; task += THREADS) sum += job.squares[task];
    sums[THREAD] = sum;
    for (int half = THREADS / 2; half > 0; half /= 2) {
      __syncthreads();
      if (THREAD < half) sums[THREAD] += sums[THREAD + half];
    }
    if (THREAD == 0) {
      bool best = job.step == 0 || sums[0] < job.losses[0];
      job.losses[1 + job.step] = sums[0];
      job.bestStep[job.step % 2] = best;
      if (best) job.losses[0] = sums[0];
    }
    return;
  }
  double slope;
  if (reduceWeight(job.gradient, slope)) {
    const Long pitch = job.gradient.weights;
    double *state = job.state + reducedWeight(job.gradient), &best = state[VECTORS * pitch], &before = state[(VECTORS + 1) * pitch];
    if (job.step > 0 && job.bestStep[(job.step - 1) % 2]) best = before;
    before = state[0];
    applyRule(state, pitch, slope, job.numbers);
  }
}
