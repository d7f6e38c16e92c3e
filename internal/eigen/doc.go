// Package eigen turns an eigenproblem into one that training can solve, and its solution back into modes.
//
// A spectral collocation first finds the lowest eigenvalues roughly, and so their order. Modes whose eigenvalues lie close
// together form a block, whose span is well determined even where its members are not. Training then solves A U = B U Λ
// for each block, with a small matrix Λ of fitted numbers, and with the values of U fixed at as many points as it has modes.
package eigen
