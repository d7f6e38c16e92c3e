// Package train solves a planned problem: it draws points, runs the optimizers,
// walks annealed constants to their values, widens the network, estimates the
// error and gives the verdict.
//
// All that a run has learned is in one State. The clock may stop a run but
// never steers it, so a seed gives the same weights after the same steps.
//
// Solve repeats a step of the default recipe (automatic.go, and remedies.go once
// that stalls) or of the file's own (stages.go). The other files come in families:
// points draws them, estimate measures the error, fit weighs data against equations,
// march divides time into windows, warm starts from another run, and verdict ends it.
package train
