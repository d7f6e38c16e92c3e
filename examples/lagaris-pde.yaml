# A nonlinear elliptic equation with values on three sides and a slope on the fourth.
# The trial form that Lagaris, Likas and Fotiadis would write for the values is derived.
#
# Source:   a manufactured solution
# Command:  gridless solve examples/lagaris-pde.yaml
# Expected: a relative L2 error below 1e-3
title: Nonlinear equation with mixed conditions
domain:
  x: [0, 1]
  y: [0, 1]
unknowns: [u]
equations:
  - lap(u) + u*u_y = sin(pi*x)*(2 - pi^2*y^2 + 2*y^3*sin(pi*x))
conditions:
  y = 1: u_y = 2*sin(pi*x)
  elsewhere: u = 0
reference:
  u: y^2*sin(pi*x)
