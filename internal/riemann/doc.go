// Package riemann solves the Riemann problem of an ideal gas exactly, vacuum
// included. The method is that of Toro, Riemann Solvers and Numerical Methods
// for Fluid Dynamics, chapter 4.
package riemann
