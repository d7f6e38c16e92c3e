// Package plan reads from a problem's mathematics how to solve it: the scales
// of axes, unknowns and equations, the fronts that start at jumps in the data,
// the network, the points and the precision.
//
// A Plan is fixed for a run. A Formulation is the least-squares problem for one
// Setting, and training makes a new one whenever it changes the network.
package plan
