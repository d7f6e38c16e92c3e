// Classic measures the classical methods. By default it times fv2 (MC limiter, HLLC flux, Heun's
// steps, float64) on Sod's problem without viscosity, beside the same scheme under jax.jit:
//
//	go run ./bench/classic -python PATH [-threads N] [CELLS...]
//
// Both times leave out compiling; what Gridless spends on deriving and compiling its formulas
// has a column of its own. Without -python only Gridless is timed.
//
//	go run ./bench/classic -mhd FILE [CELLS...]
//
// instead solves the example mhd, and prints the rms difference of each field from a CSV file
// that has the columns x, t, rho, rho1, rho2, u, v, w, p, T, E, By and Bz.
package main
