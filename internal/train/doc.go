// Package train solves a planned problem: it draws points, runs the optimizers,
// walks annealed constants to their values, widens the network, estimates the
// error and gives the verdict.
//
// All that a run has learned is in one State. The clock may stop a run but
// never steers it, so a seed gives the same weights after the same steps.
package train
