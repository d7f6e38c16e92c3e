// Mpi times two MPI ranks of one thread beside one, on Burgers' equation in
// float64, and compares their solutions. It then measures the constants of the
// cost model in docs/methods/training.md, and prints what that predicts for up to 1,000 ranks.
//
//	go run ./bench/mpi [-latency SECONDS] [-bandwidth BYTES] MPIEXEC...
package main
