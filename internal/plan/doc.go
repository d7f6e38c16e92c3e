// Package plan reads from a problem's mathematics how to solve it: the scales
// of axes, unknowns and equations, the fronts that start at jumps in the data,
// the network, the points and the precision.
//
// A Plan is fixed for a run. A Formulation is the least-squares problem for one
// Setting, and training makes a new one whenever it changes the network.
//
// New takes the steps in order. Most other files come in families, by the first word of their names:
//
//   - survey: the problem's formulas at a few points, and what those show of it.
//   - scales: the sizes and rates to expect.
//   - sharp: fronts, corners, holes, pulses and layers, with the inputs and weights that each needs.
//   - shocks: the viscosity and the balance of mass for waves that break.
//   - ansatz: the networks, their inputs and their first weights.
//   - exact: the conditions that are built into the ansatz.
//   - loss: its terms, rows and points.
//   - window: time in stretches, one after another.
package plan
