// Random solves seeded random problems whose solutions are known, each in a process of its own, and counts how the runs end.
//
//	go run ./bench/random [-first 0] [-count 300] [-- FLAGS OF SOLVE]
//	go run ./bench/random -print -first SEED
//
// The error is the worst unknown's L2 error relative to its variation, at 20,000 points that the benchmark draws.
// A run has converged falsely if it says converged and that error is above 3 times the tolerance, or is not a number.
// Every problem is well posed, so a refusal is a fault too. The exit status is 1 after any fault.
package main
