// The kernels that work on vectors of the size of the weights, and on matrices.

#define INDEX (Long(BLOCK) * THREADS + THREAD)

struct Pack {
  const double *weights;
  const int *sources; // the weight at each place, or -1
  T *packed;
  Long count;
  const double *incoming; // in the host's memory
  double *inputs;
  Long inputCount;
};

// pack puts the weights in the order in which the tensor cores take them. It also
// fetches new points, since a separate copy between two kernels takes longer than both.
KERNEL(pack, Pack) {
  if (INDEX < job.inputCount) job.inputs[INDEX] = job.incoming[INDEX];
  if (INDEX < job.count) job.packed[INDEX] = job.sources[INDEX] < 0 ? T(0) : T(job.weights[job.sources[INDEX]]);
}

struct Reduce {
  Gradient gradient;
  double *result;
};

KERNEL(reduce, Reduce) {
  double slope;
  if (reduceWeight(job.gradient, slope)) job.result[reducedWeight(job.gradient)] = slope;
}

struct Fold {
  const double *jacobian;
  double *sketched;
  Long rows, pitch;
  const int *starts, *weights; // of each bucket
  const double *factors;
};

// fold multiplies a Jacobian by a sketch. A block makes one column.
KERNEL(fold, Fold) {
  for (int row = THREAD; row < job.rows; row += THREADS) {
    double sum = 0;
    for (int i = job.starts[BLOCK]; i < job.starts[BLOCK + 1]; i++)
      sum += job.factors[job.weights[i]] * job.jacobian[job.weights[i] * job.pitch + row];
    job.sketched[BLOCK * job.pitch + row] = sum;
  }
}

struct Square {
  const double *matrix;
  double *copy, *diagonal;
  Long size, pitch;
};

// shift copies the lower half of a matrix, and adds to its diagonal. A block takes one column.
KERNEL(shift, Square) {
  for (int row = BLOCK + THREAD; row < job.size; row += THREADS)
    job.copy[BLOCK * job.pitch + row] = job.matrix[BLOCK * job.pitch + row] + (row == BLOCK ? job.diagonal[row] : 0);
}

KERNEL(identity, Square) {
  for (int row = THREAD; row < job.size; row += THREADS) job.copy[BLOCK * job.pitch + row] = row == BLOCK;
}

KERNEL(diagonal, Square) {
  if (INDEX < job.size) job.diagonal[INDEX] = job.matrix[INDEX * (job.pitch + 1)];
}
