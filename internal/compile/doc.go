// Package compile turns formulas of a solution's unknowns into a program of
// matrix products, pointwise formulas, gathers and sums over a tile of points.
//
// Derivatives along the axes go forward through the networks as Taylor
// channels, only those that the formulas use. Derivatives by the weights go in
// reverse. Both sets of steps are derived by package expr, so that a program
// is the same for every device.
package compile
