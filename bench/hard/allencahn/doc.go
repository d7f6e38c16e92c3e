// Allencahn prints the solution of bench/hard/allen-cahn.yaml as CSV, on the grid of the
// published one. That has only 512 points across, and so is off by 8e-4 at the kink.
//
//	go run ./bench/hard/allencahn > allen_cahn.csv
//
// The solution is even, so it is a cosine series. Strang splitting alternates
// exact steps of the diffusion and of the reaction.
package main
