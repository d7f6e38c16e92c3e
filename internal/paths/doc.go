// Package paths solves one parabolic or elliptic equation in many dimensions, or on unbounded axes, where points must
// follow the equation's own diffusion. It trains by the backward SDE method (Han, Jentzen and E, PNAS 2018) or by
// Deep Galerkin (Sirignano and Spiliopoulos, JCP 2018), and estimates the error of both by Monte Carlo along paths.
package paths
